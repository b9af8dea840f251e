# With fewer patients in the smallest class for each column, a regression nearly memorises too.
patients_for_optimism <- 5

#' Bootstrap validation
#'
#' Repeats the whole procedure, tuning included, on resamples of the patients. Copies of a patient
#' stay in one inner fold. A resample that has too few of a class for the inner folds is drawn
#' again.
#'
#' For a regression the estimate is the final model's apparent performance less the mean optimism:
#' each resample's model on its own rows, less the same model on the original rows. That correction
#' is too small for a model that has mostly fitted noise (a forest on noise gets an AUC of 0.93), so
#' it is used only if both of these hold:
#'
#' * The smallest class has 5 patients for each parameter that the procedure could choose from;
#'   for a numeric outcome, the cohort has. Those include the variables that a selector drops, the
#'   most knots and bins that are tried, and indicators of gaps.
#' * Out of bag, its squared error is less than that of predicting the same for everyone.
#'
#' `"selected"` is corrected if every learner is, and it passes both with all their parameters. All
#' else is scored out of bag, which errs towards pessimism. On pure noise the AUC then averages
#' within 0.02 of 0.5. `print()` says which is which. [augment()][augment.prognos_study], the curves
#' and comparisons always use out-of-bag rows.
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
  units <- resampling_units(cohort)
  lapply(seq_len(design$resamples), function(b) {
    for (key in (b - 1L) * attempts + seq_len(attempts)) {
      arguments <- list(n_patients = max(units), seed = seed, key = key)
      times <- call_core("draw_patients", arguments)$times[units]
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
  passes <- function(label, learners) {
    terms <- lapply(study$pipelines[learners], `[[`, "correction")
    offered <- sum(Reduce(pmax, lapply(terms, `[[`, "parameters")))
    fitted <- vapply(study$models[learners], count_parameters, 0)
    least_skill <- unlist(lapply(terms, `[[`, "least_skill"))
    patients >= patients_for_optimism * max(offered, fitted) &&
      !any(out_of_bag_skill(study, label) <= least_skill, na.rm = TRUE)
  }
  labels <- names(study$models)
  is_safe <- vapply(labels, FUN.VALUE = NA, function(label) {
    isTRUE(study$models[[label]]$learner$is_regression) && passes(label, label)
  })
  c(labels[is_safe], if (all(is_safe) && passes("selected", labels)) "selected")
}

#' The terms on which a regression is corrected for optimism
#'
#' They stay in its pipeline, so that a saved study is always read by the terms that scored it.
#'
#' @inheritParams new_pipeline
#' @param steps List of its steps, one for each stage of the core.
#' @returns A list: the most `parameters` that each of the cohort's variables could be given, an
#'   interaction counting under its first; and the `least_skill` to exceed out of bag.
#' @noRd
correction_terms <- function(learner, steps, terms, cohort) {
  variables <- cohort$variables
  n_levels <- pmax(lengths(lapply(variables, `[[`, "levels")), bins_by_variable(steps, variables))
  width <- pmax(n_levels - 1, 1)
  curves <- pmax(largest_by_variable(learner, "splines", variables) - 2, 0) * (n_levels == 0)
  # Only a number with ten or more values is curved.
  curves[curves > 0] <- curves[curves > 0] *
    (lengths(lapply(cohort$columns[curves > 0], unique)) >= 10)
  members <- lapply(terms, `[[`, "variables")
  parameters <- numeric(length(variables))
  for (own in members) {
    first <- own[1]
    parameters[first] <- parameters[first] + prod(width[own]) + (length(own) == 1) * curves[first]
  }
  if ("flag_missing" %in% vapply(steps, `[[`, "", "kind")) {
    used <- unique(unlist(members))
    parameters[used] <- parameters[used] + vapply(cohort$columns[used], anyNA, NA)
  }
  list(parameters = parameters, least_skill = 0)
}

#' @inheritParams optimism_corrected
#' @param label String: a learner.
#' @returns A number: 1 less its held-out squared error over that of predicting the cohort's mean;
#'   `NA` if a fit failed.
#' @noRd
out_of_bag_skill <- function(study, label) {
  outcome <- study$cohort$outcome
  values <- study$cohort$values
  width <- prediction_width(outcome)
  targets <- if (width == 1) t(values) else outer(seq_len(width) - 1, values, "==")
  held_out <- targets[, unlist(held_out_rows(study)), drop = FALSE]
  1 - sum((held_out - held_out_predictions(study, label))^2) / sum((held_out - rowMeans(targets))^2)
}

#' @export
count_splits.prognos_bootstrap <- function(design, cohort) {
  design$resamples
}
