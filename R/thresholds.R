threshold_rules <- c("aitia", "youden")

#' @param threshold What the user gave as one.
#' @param outcome An outcome, a list.
#' @returns A number, or the name of a rule.
#' @noRd
check_threshold <- function(threshold, outcome) {
  if (outcome$type != "binary" && !identical(threshold, 0.5)) {
    stop_prognos("{.arg threshold} is for an outcome with two values.")
  }
  if (is.character(threshold)) {
    check_choice(threshold, threshold_rules)
  } else {
    check_numbers(threshold, 0, 1, several = FALSE)
  }
}

#' @param x What the user gave to be judged.
#' @returns A number or a string: an assessment's own threshold, else 0.5.
#' @noRd
stored_threshold <- function(x) {
  (if (inherits(x, "prognos_assessment")) x$threshold) %||% 0.5
}

#' @param truth,risk Double vectors.
#' @param rule String.
#' @returns A number: the threshold that the rule takes on these rows, or `NA`.
#' @noRd
choose_threshold <- function(truth, risk, rule) {
  if (length(truth) == 0) {
    return(NA_real_)
  }
  view <- list(
    y = core_outcome(list(type = "binary", levels = 1:2), truth),
    predictions = risk,
    measure = "operating_point"
  )
  evaluate_runs(view, integer(length(truth)), 1L)$value[match(rule, threshold_rules)]
}

#' @param scored A scored list of a study, with a binary outcome.
#' @param label String: a learner.
#' @param split Integer: an outer split, or 0 for the final task.
#' @inheritParams choose_threshold
#' @returns A number: the threshold chosen on that training part's inner held-out predictions.
#' @noRd
inner_threshold <- function(scored, label, split, rule) {
  inner <- inner_predictions(scored, label, split)
  choose_threshold(inner$truth, inner$predicted, rule)
}

#' @inheritParams inner_threshold
#' @returns A list: the inner held-out `position`s with their `truth` and matrix of what was
#'   `predicted`; or `NULL` if these predictions were made elsewhere.
#' @noRd
inner_predictions <- function(scored, label, split) {
  study <- scored$study
  task <- if (split == 0) {
    study$final
  } else {
    list(split = study$splits[[split]], result = study$results[[split]])
  }
  predicted <- task$result[[label]]$inner_predictions
  if (is.null(predicted)) {
    return(NULL)
  }
  position <- inner_rows(task$split)
  truth <- study$cohort$values[position]
  predicted <- matrix(predicted, ncol = length(position))
  if (!is.null(scored$class)) {
    truth <- as.double(truth == scored$class - 1)
    predicted <- predicted[scored$class, , drop = FALSE]
  }
  list(position = position, truth = truth, predicted = predicted)
}

#' A threshold that is chosen from data never sees the outcome of a patient whom it classifies
#'
#' @param scored A scored list with a binary outcome.
#' @param threshold A number, or the name of a rule.
#' @inheritParams inner_threshold
#' @returns Numeric vector: one threshold, or one for each scored row.
#' @noRd
row_thresholds <- function(scored, label, threshold) {
  if (is.numeric(threshold)) {
    return(threshold)
  }
  if (!is.null(scored$study$final$result[[label]])) {
    splits <- unique(scored$split)
    chosen <- vapply(splits, function(split) inner_threshold(scored, label, split, threshold), 0)
    return(chosen[match(scored$split, splits)])
  }
  # Without inner folds, patients are dealt into ten by their mean risk, which balances those.
  risk <- c(scored$predictions[[label]])
  patient <- match(scored$patient, unique(scored$patient))
  fold <- (rank(c(rowsum(risk, patient)) / tabulate(patient), ties.method = "first") %% 10L)[
    patient
  ]
  sorted <- order(risk)
  vapply(
    0:9,
    function(k) {
      others <- sorted[fold[sorted] != k]
      choose_threshold(scored$truth[others], risk[others], threshold)
    },
    0
  )[fold + 1L]
}
