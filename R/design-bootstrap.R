# With fewer patients in the smallest class for each column, a regression nearly memorises too.
patients_for_optimism <- 5

#' Bootstrap validation
#'
#' Repeats the whole procedure, tuning included, on resamples of the patients. Copies of a patient
#' stay in one inner fold. A resample that has too few of a class for the inner folds is drawn
#' again.
#'
#' For a regression learner the estimate is the final model's apparent performance less the mean
#' optimism: each resample's model on its own rows, less the same model on the original rows. That
#' correction fails for a model that can memorise (a forest on noise gets an AUC of 0.93). So other
#' learners, regressions with under 5 events for each column, and a `"selected"` that can choose
#' any of those are scored out of bag, which errs towards pessimism. Even for a regression the
#' correction leaves an AUC on noise a few hundredths above 0.5, which [design_nested()] does not.
#' `print()` says which is which. [augment()][augment.prognos_study], the curves and comparisons
#' always use out-of-bag rows.
#'
#' @param resamples Whole number.
#' @inheritParams designs
#' @inherit designs return
#' @examplesIf rlang::is_installed("MASS")
#' run_study(type ~ ., MASS::Pima.tr, learner_glm(), design = design_bootstrap(50), seed = 1)
#' @export
design_bootstrap <- function(resamples = 200, inner = 4, inner_repeats = 1) {
  new_design("bootstrap", inner, inner_repeats, resamples = check_count(resamples, 2, 5000))
}

#' @export
outer_splits.prognos_bootstrap <- function(design, cohort, seed) {
  attempts <- 50L
  lapply(seq_len(design$resamples), function(b) {
    for (key in (b - 1L) * attempts + seq_len(attempts)) {
      arguments <- list(n_patients = max(cohort$patient), seed = seed, key = key)
      times <- call_core("draw_patients", arguments)$times[cohort$patient]
      split <- new_split(
        b,
        1L,
        rep(seq_along(times), times),
        which(times == 0),
        also = which(times > 0)
      )
      if (length(split$test) > 0 && scarcest_class(cohort, split$also)$n >= design$inner) {
        return(split)
      }
    }
    stop_too_few(
      cohort,
      sprintf("%d inner folds in a resample", design$inner),
      "Try {.code inner = 2}."
    )
  })
}

#' @export
describe_outer.prognos_bootstrap <- function(design, splits) {
  count_of(design$resamples, "bootstrap resample")
}

#' @param study A `prognos_study`.
#' @returns Character vector: the learners whose estimates are corrected for optimism.
#' @noRd
optimism_corrected <- function(study) {
  if (!inherits(study$design, "prognos_bootstrap")) {
    return(character())
  }
  patients <- scarcest_class(study$cohort)$n
  is_safe <- vapply(
    study$models,
    function(model) {
      isTRUE(model$learner$is_regression) &&
        patients >= patients_for_optimism * count_parameters(model)
    },
    NA
  )
  c(names(which(is_safe)), if (all(is_safe)) "selected")
}

#' @export
count_splits.prognos_bootstrap <- function(design, cohort) {
  design$resamples
}
