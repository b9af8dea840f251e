#' Fit one model, or take a study's
#'
#' `fit_model()` fits a learner on all the rows. If it has settings to tune or scores to calibrate,
#' that is done on inner folds first. It gives no estimate of performance: use [run_study()] for
#' that. `final_model()` takes a model that a study fitted in the same way.
#'
#' A model is plain R data, which can be saved with [saveRDS()] and sent elsewhere. It holds no
#' patients' rows unless its learner needs them (nearest neighbours, and the SVM with the `"rbf"`
#' kernel), and then its `print()` says so. It does hold each predictor's levels, median and range.
#'
#' @inheritParams run_study
#' @param learner For `fit_model()`, a learner such as [learner_glm()]. For `final_model()`, a
#'   string: the name of one of the study's learners, or `"selected"` for the one with the best
#'   inner score on all the rows.
#' @param inner Whole number: the inner folds.
#' @param study A `prognos_study`.
#' @param x A `prognos_model`.
#' @param ... Must be empty.
#' @returns A `prognos_model` object, for [predict()][predict.prognos_model]. `tidy()` gives a data
#'   frame of its candidates: `candidate`, the inner `score`, `chosen`, and the settings.
#' @examples
#' model <- fit_model(type ~ ., MASS::Pima.tr, learner_knn(), seed = 1)
#' model
#' tidy(model)
#' predict(model, MASS::Pima.te[1:3, ])
#' @export
fit_model <- function(formula, data, learner, prep = list(), inner = 4, event = NULL, group = NULL,
                      metric = NULL, search = search_grid(), seed = NULL, threads = NULL) {
  check_class(learner, "prognos_learner", "a learner such as `learner_glm()`")
  plan <- new_plan(formula, data, learner, prep, event, group, metric, search, seed, threads)
  design <- list(
    inner = check_count(inner, 2, 100),
    inner_repeats = as.integer(needs_inner_folds(plan$pipelines[[1]]))
  )
  result <- run_tasks(plan, list(final_split(plan, design)), selects = FALSE)[[1]][[1]]
  new_model(plan, learner$kind, design, result) %||% stop_no_model(learner$kind)
}

#' @rdname fit_model
#' @export
final_model <- function(study, learner = "selected") {
  check_study(study)
  check_choice(learner, learner_labels(study))
  label <- if (learner == "selected") study$selected else learner
  study$models[[label]] %||% stop_no_model(learner)
}

#' @param label String: a learner.
#' @returns Never returns.
#' @noRd
stop_no_model <- function(label) {
  stop_prognos(c(
    "Fitting {.val {label}} on all the rows gave no finite answer.",
    i = "Look for extreme values among the predictors."
  ))
}

#' @param plan A list, from `new_plan()`.
#' @param label String: the learner.
#' @param design A list with `inner` and `inner_repeats`.
#' @param result A list: the learner's result in the final task.
#' @returns A `prognos_model`, a list; or `NULL` if the fit failed.
#' @noRd
new_model <- function(plan, label, design, result) {
  if (result$failed == 1) {
    return(NULL)
  }
  pipeline <- plan$pipelines[[label]]
  cohort <- plan$cohort
  flow <- cohort$flow
  flow$incomplete <- count_incomplete(cohort$columns[pipeline$variables])
  structure(
    list(
      format = format_version, outcome = cohort$outcome,
      variables = cohort$variables[pipeline$variables], flow = flow, group = cohort$group,
      learner = pipeline$learner, steps = pipeline$steps, candidates = pipeline$candidates,
      inner_scores = result$inner_scores, chosen = result$chosen + 1,
      design = design[c("inner", "inner_repeats")], metric = plan$metric, seed = plan$seed,
      fit = result$model
    ),
    class = "prognos_model"
  )
}

#' @rdname fit_model
#' @export
tidy.prognos_model <- function(x, ...) {
  check_no_dots(...)
  candidate <- seq_len(nrow(x$candidates))
  score <- replace(x$inner_scores, is.nan(x$inner_scores), NA)
  new_frame(c(list(candidate = candidate, score = score, chosen = candidate == x$chosen), x$candidates))
}

#' @export
print.prognos_model <- function(x, ...) {
  writeLines(sprintf("Prediction model of %s: %s", as_plain_text(x$outcome$name), x$learner$title))
  chosen <- lapply(x$candidates, `[[`, x$chosen)
  is_penalised <- any(vapply(x$fit$members, function(m) identical(m$fit$penalised, 1), NA))
  print_fields(c(
    describe_cohort_fields(x$outcome, x$variables, x$flow, x$group),
    Steps = format_steps(x$steps),
    Settings = format_settings(Filter(Negate(is.na), chosen)),
    Tuning = if (nrow(x$candidates) > 1) {
      sprintf(
        "best of %s on %s, by %s", count_of(nrow(x$candidates), "candidate"),
        describe_inner(x$design), metric_titles[[x$metric]]
      )
    },
    Risks = if (!is.null(x$fit$calibrator)) "calibrated on inner held-out rows",
    Note = if (is_penalised) "the likelihood has no maximum, so a weak prior keeps the fit finite",
    Privacy = if (eval(x$learner$keeps_rows, chosen, baseenv())) {
      "this model holds patients' rows; share it as you would the data"
    }
  ))
  invisible(x)
}
