smoother_title <- "lowess, local linear with a span of 2/3, as in rms"

#' ROC points, calibration curves and confusion matrices
#'
#' * `roc_points()` gives a point for each distinct risk, a patient being positive at that risk or
#'   more. For a study with several splits it gives their mean sensitivity at specificities 0.005
#'   apart, with no thresholds, so that the area is the study's AUC.
#' * `calibration_curve()` smooths the outcomes against the predictions by lowess, without
#'   robustness steps, as `rms::val.prob()` does. Its band is pointwise, from resampling patients,
#'   and is widened for refitting as in [assess()]. It spans the middle 98% of the predictions. A
#'   study's is the mean of its repeats' curves.
#' * `confusion_matrix()` counts patients by outcome and predicted class; in a study, the mean count
#'   for a repeat.
#'
#' With more than two classes, the curves are of each class against the rest.
#'
#' @inheritParams assess
#' @param x,object A result of one of these functions.
#' @returns An object with `print()`, `autoplot()`, `plot()` and `tidy()` methods. The last gives a
#'   data frame with `learner`, any `subgroup` and `class`, and
#'
#' * for `roc_points()`, `threshold`, `sensitivity` and `specificity`;
#' * for `calibration_curve()`, `predicted`, `observed`, `conf.low` and `conf.high`;
#' * for `confusion_matrix()`, `truth`, `predicted` and `n`.
#' @examplesIf rlang::is_installed("MASS")
#' study <- run_study(type ~ ., MASS::Pima.tr, list(learner_glm(), learner_knn()), seed = 1)
#' autoplot(calibration_curve(study))
#' confusion_matrix(study, threshold = 0.3)
#'
#' new <- MASS::Pima.te
#' autoplot(roc_points(new$type, predict(study, new)))
#' @name curves
NULL

#' @inheritParams assess
#' @returns A scored list.
#' @noRd
scored_for_curve <- function(truth, risk, event, by, learners, group, seed, threads) {
  scored <- keep_learners(as_scored(truth, risk, event, group, seed, threads), learners)
  scored$optimism <- NULL
  scored$predictions <- Filter(Negate(anyNA), scored$predictions)
  if (length(scored$predictions) == 0) {
    stop_prognos("Each of these learners failed in some split.")
  }
  with_subgroups(scored, read_subgroups(scored, by))
}

#' As `tabulate_scored()`, but more than two classes are taken one by one, in a column `class`
#'
#' @inheritParams tabulate_scored
#' @returns A data frame.
#' @noRd
tabulate_classes <- function(scored, make) {
  if (scored$outcome$type != "multiclass") {
    return(tabulate_scored(scored, make))
  }
  stack_frames(lapply(scored$outcome$levels, function(level) {
    tabulate_scored(one_against_rest(scored, level), function(own, label) {
      c(list(class = level), make(own, label))
    })
  }))
}

#' @param scored A scored list.
#' @param what String: a function's name.
#' @returns `NULL`, invisibly.
#' @noRd
check_has_classes <- function(scored, what) {
  if (scored$outcome$type == "numeric") {
    stop_prognos("{.fn {what}} is for classes, and {.var {scored$outcome$name}} is numeric.")
  }
}

#' @rdname curves
#' @export
roc_points <- function(
  truth,
  risk = NULL,
  event = NULL,
  ...,
  by = NULL,
  learners = NULL,
  threads = NULL
) {
  check_no_dots(...)
  scored <- scored_for_curve(truth, risk, event, by, learners, NULL, 1, threads)
  check_has_classes(scored, "roc_points")
  if (all(scored$truth == scored$truth[1])) {
    stop_prognos("The ROC curve is not estimable: every patient has the same outcome.")
  }
  areas <- tabulate_classes(scored, function(own, label) {
    list(auc = point_estimates(own, view_for(own, label, list(measure = "auc"))))
  })
  if (all(is.na(areas$auc))) {
    stop_prognos("The ROC curve is not estimable: no held-out part has two classes.")
  }
  new_result(tabulate_classes(scored, trace_roc), "roc", "Area under the ROC curve", shown = areas)
}

#' @param scored A scored list with a binary outcome.
#' @param label String: a learner.
#' @returns Named list of columns.
#' @noRd
trace_roc <- function(scored, label) {
  curves <- lapply(split(seq_along(scored$truth), scored$split), function(rows) {
    y <- core_outcome(scored$outcome, scored$truth[rows])
    points <- call_core("roc", list(y = y, predictions = scored$predictions[[label]][rows]))
    Map(function(values, end) rev(c(values, end)), points, c(Inf, 0, 1))
  })
  if (length(curves) == 1) {
    return(curves[[1]])
  }
  false_rate <- 0:200 / 200
  heights <- vapply(curves, FUN.VALUE = false_rate, function(curve) {
    if (anyNA(curve, recursive = TRUE)) {
      return(false_rate * NA)
    }
    # From the top of each vertical step to the foot of the next.
    x <- 1 - curve$specificity
    from <- pmin(findInterval(false_rate + 1e-12, x), length(x) - 1)
    along <- pmin((false_rate - x[from]) / (x[from + 1] - x[from]), 1, na.rm = TRUE)
    curve$sensitivity[from] + pmax(along, 0) * diff(curve$sensitivity)[from]
  })
  by_split <- evaluate_runs(
    view_for(scored, label, list(measure = "auc")),
    scored$split,
    scored$threads
  )
  list(
    threshold = NA_real_,
    sensitivity = c(0, mean_of_columns(heights, split_weights(scored, by_split))),
    specificity = 1 - c(0, false_rate)
  )
}

#' @rdname curves
#' @export
calibration_curve <- function(
  truth,
  risk = NULL,
  event = NULL,
  ...,
  by = NULL,
  learners = NULL,
  group = NULL,
  level = 0.95,
  seed = 1,
  threads = NULL
) {
  check_no_dots(...)
  scored <- scored_for_curve(truth, risk, event, by, learners, group, seed, threads)
  level <- check_level(level)
  is_risk <- scored$outcome$type != "numeric"
  table <- tabulate_classes(scored, function(own, label) {
    ends <- stats::quantile(own$predictions[[label]], c(0.01, 0.99), names = FALSE, type = 1)
    grid <- unique(seq(ends[1], ends[2], length.out = 101))
    found <- estimate_request(own, label, list(measure = "smooth_curve", grid = grid))
    error <- sqrt(found$variance * refit_factors(own, label)[["predictions"]])
    band <- interval_around(
      found$estimate,
      error,
      rep(if (is_risk) "unit" else "plain", length(grid)),
      level
    )
    observed <- if (is_risk) pmin(pmax(found$estimate, 0), 1) else found$estimate
    c(list(predicted = grid, observed = observed), band)
  })
  spread <- tabulate_classes(scored, function(own, label) {
    predicted <- own$predictions[[label]]
    edges <- if (is_risk) 0:100 / 100 else seq(min(predicted), max(predicted), length.out = 101)
    bin <- findInterval(predicted, edges, all.inside = TRUE)
    list(predicted = (edges[-1] + edges[-101]) / 2, share = tabulate(bin, 100) / length(bin))
  })
  along <- stats::ave(
    seq_len(nrow(table)),
    table[seq_len(match("predicted", names(table)) - 1)],
    FUN = seq_along
  )
  new_result(
    table,
    "calibration",
    paste0("Calibration curve (", smoother_title, ")"),
    shown = table[along %% 25 == 1, ],
    spread = spread,
    outcome = scored$outcome,
    level = level
  )
}

#' @rdname curves
#' @export
confusion_matrix <- function(
  truth,
  risk = NULL,
  event = NULL,
  ...,
  threshold = 0.5,
  by = NULL,
  learners = NULL,
  threads = NULL
) {
  check_no_dots(...)
  scored <- scored_for_curve(truth, risk, event, by, learners, NULL, 1, threads)
  check_has_classes(scored, "confusion_matrix")
  check_for_all(threshold, names(scored$predictions), "learner")
  outcome <- scored$outcome
  threshold <- check_threshold(
    if (missing(threshold)) stored_threshold(truth) else threshold,
    outcome
  )
  table <- tabulate_scored(scored, function(own, label) {
    called <- predicted_classes(
      outcome,
      own$predictions[[label]],
      row_thresholds(own, label, threshold)
    )
    counts <- table(
      truth = restore_outcome(outcome, own$truth),
      predicted = restore_outcome(outcome, called)
    )
    as.list(as.data.frame(counts / length(unique(own$repetition)), responseName = "n"))
  })
  at <- if (outcome$type == "binary") paste(" at the threshold", threshold)
  new_result(table, "confusion", paste0("Patients by outcome and predicted class", at))
}
