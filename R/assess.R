#' Judge predictions
#'
#' Discrimination, calibration and classification, each with an interval: of a study's held-out
#' predictions, or of risks from any source. `tidy(study)` is `tidy(assess(study))`. See [metrics].
#'
#' @section Estimates in a study:
#' The AUC is the mean over the outer splits, as pooling would compare patients whom different
#' models scored; a split with one class is skipped. Other metrics are pooled within a repeat, and
#' then averaged over repeats. A learner that failed in any split has no estimate.
#'
#' @section Intervals:
#' The variance from sampling patients is DeLong's for the AUC, Wald's for calibration, and that of
#' a mean for losses. Where there is no such formula, or patients have several rows, patients are
#' resampled or their rows summed. The AUC's interval is symmetric in its logit, and a proportion's
#' is Wilson's. An AUC of 1 has no variance, so it gets Wilson's interval on the smaller class.
#'
#' A study's interval is for the performance of its final model in new patients, and allows for
#' refitting. Its variance is multiplied by up to 2 for one repeat, and by up to 1.5 for many,
#' according to how much each patient's prediction changes between inner fits. A loss's is
#' multiplied by at least 1.25 in cross-validation, and its interval is on a log scale. Repeats add
#' no patients, so no number of them narrows it further.
#'
#' @param truth A `prognos_study` or an earlier assessment. Or a vector of outcomes, read as in
#'   [prognos-data]; rows without one are left out and counted.
#' @param risk With a vector of outcomes: a numeric vector of the event's risks, or of predicted
#'   numbers; or a matrix or data frame with a column for each class, as
#'   [predict()][predict.prognos_model] gives. A named list or data frame of those is several
#'   models.
#' @param event With a vector of outcomes, as in [run_study()]. With a multiclass study, a class to
#'   judge against the rest.
#' @param ... Must be empty.
#' @param metrics `NULL` for all that suit the outcome, or a character vector of [metrics].
#' @param threshold Number: the least risk that counts as the event. Or a rule that chooses one:
#'   `"aitia"`, where sensitivity equals specificity, or `"youden"`, where their sum is largest. A
#'   study chooses on each training part's inner folds, and bare risks on the other nine tenths of
#'   the patients, so the choice does not flatter the result. An earlier assessment's is kept unless
#'   you give one.
#' @param by `NULL`, or subgroups: a vector with one for each row, or in a study a column's name.
#' @param learners `NULL` for all, or a character vector.
#' @param group With a vector of outcomes: `NULL`, or a vector of patient ids.
#' @param summary String. `"held_out"` is the estimate to report. The other two are as the source
#'   papers give them, for a study, and have no interval. `"mean_sd"` is the mean and `sd` over the
#'   outer splits; the splits overlap, so that is no standard error. `"apparent"` scores the final
#'   models on their own training rows, which flatters them.
#' @param interval String. `"default"` is as above. `"wald"` is symmetric on the metric's own scale,
#'   as pROC's for the AUC. `"bootstrap"` takes percentiles of so many `resamples`, for bare risks.
#' @param level Number from 0.5 to 0.9999: the intervals' confidence.
#' @param resamples Whole number, for `interval = "bootstrap"`.
#' @param seed Whole number, for resampling bare risks. A study uses its own.
#' @inheritParams run_study
#' @param x A `prognos_assessment` or a `prognos_study`.
#' @returns A `prognos_assessment` object, which the curves and [compare_learners()] take in place
#'   of a study. `tidy()` gives a data frame: `learner`, any `subgroup`, `metric`, `estimate`,
#'   `conf.low`, `conf.high`, `std.error`, and a `note` that says why an estimate is `NA`.
#' @examplesIf rlang::is_installed("MASS")
#' study <- run_study(type ~ ., MASS::Pima.tr, list(learner_glm(), learner_knn()), seed = 1)
#' assess(study, threshold = "youden")
#' tidy(assess(study, metrics = "auc", by = MASS::Pima.tr$age > 30))
#'
#' new <- MASS::Pima.te
#' assess(new$type, plogis(-6 + 0.04 * new$glu))
#' @export
assess <- function(
  truth,
  risk = NULL,
  event = NULL,
  ...,
  metrics = NULL,
  threshold = 0.5,
  by = NULL,
  learners = NULL,
  group = NULL,
  summary = "held_out",
  interval = "default",
  level = 0.95,
  resamples = 2000,
  seed = 1,
  threads = NULL
) {
  check_no_dots(...)
  scored <- keep_learners(as_scored(truth, risk, event, group, seed, threads), learners)
  summary <- check_choice(
    summary,
    c("held_out", if (!is.null(scored$study)) c("mean_sd", "apparent"))
  )
  interval <- check_choice(interval, c("default", "wald", if (is.null(scored$study)) "bootstrap"))
  check_applies(c("interval", "level"), summary == "held_out", "on the {.val held_out} summary")
  check_applies("resamples", interval == "bootstrap", "with {.code interval = \"bootstrap\"}")
  check_for_all(threshold, names(scored$predictions), "learner")
  if (missing(level) && inherits(truth, "prognos_assessment")) {
    level <- truth$level %||% level
  }
  level <- check_level(level)
  if (missing(threshold)) {
    threshold <- stored_threshold(truth)
  }
  threshold <- check_threshold(threshold, scored$outcome)
  metrics <- check_metrics(metrics, scored$outcome, threshold)
  if (summary == "apparent") {
    fitted <- intersect(names(scored$predictions), names(scored$study$final$result))
    if (length(fitted) == 0) {
      stop_prognos(
        "Predictions from elsewhere have no final model, and so no apparent performance."
      )
    }
    scored <- scored_apparent(scored$study, fitted, threads)
    if (!is.null(event)) scored <- one_against_rest(scored, event)
  }
  if (summary == "held_out") {
    scored <- with_optimism(scored)
  }
  scored <- with_subgroups(scored, read_subgroups(scored, by))
  table <- switch(
    summary,
    held_out = estimate_table(scored, metrics, interval, level, check_count(resamples, 50, 1e6)),
    apparent = estimate_table(scored, metrics, "none"),
    mean_sd = tabulate_scored(scored, function(own, label) {
      values <- split_estimates(own, label, metrics) + 0 * sum(own$predictions[[label]])
      list(
        metric = metrics$metric,
        estimate = rowMeans(values, na.rm = TRUE),
        sd = apply(values, 1, stats::sd, na.rm = TRUE)
      )
    })
  )
  structure(
    list(
      table = without_nan(table),
      scored = scored,
      threshold = threshold,
      summary = summary,
      level = level
    ),
    class = "prognos_assessment"
  )
}

#' @inheritParams assess
#' @returns `level`, a number.
#' @noRd
check_level <- function(level) {
  check_numbers(level, 0.5, 0.9999, several = FALSE)
}

#' @param scored A scored list.
#' @param metrics A data frame, from `check_metrics()`.
#' @inheritParams assess
#' @returns A data frame, as `tidy()` gives.
#' @noRd
estimate_table <- function(scored, metrics, interval = "default", level = 0.95, resamples = NULL) {
  requests <- metric_requests(metrics)
  factors <- lapply(rlang::set_names(names(scored$predictions)), refit_factors, scored = scored)

  scale <- metrics$scale
  if (is.null(scored$study)) {
    scale[metrics$metric %in% c("brier", "log_loss")] <- "positive"
  }
  if (interval == "wald") {
    scale <- first_known(c(logit = "unit", proportion = "unit", log = "positive")[scale], scale)
  }
  is_loss <- metrics$measure %in% c("brier", "log_loss", "error") & metrics$scale == "log"

  tabulate_scored(scored, function(own, label) {
    found <- matrix(
      NA_real_,
      nrow(metrics),
      5,
      dimnames = list(NULL, c("estimate", "variance", "support", "low", "high"))
    )
    for (request in requests) {
      index <- metrics$index[request$rows]
      wanted <- if (interval %in% c("default", "wald")) index else integer()
      found[request$rows, 1:3] <- do.call(cbind, estimate_request(own, label, request, wanted))[
        index,
      ]
      if (interval == "bootstrap") {
        found[request$rows, c(2, 4, 5)] <- percentiles(own, label, request, index, level, resamples)
      }
    }
    line <- metric_lines(own, label, metrics, length(own$truth) / sum(tabulate(own$repetition) > 0))
    estimate <- line$shift + line$factor * unname(found[, "estimate"])
    estimate <- pmax(estimate, ifelse(scale %in% c("plain", "below_one"), -Inf, 0))
    error <- abs(line$factor) *
      sqrt(unname(found[, "variance"] * factors[[label]][1 + is_loss])) +
      0 * estimate
    if (interval == "none") {
      error[] <- NA
    }
    ends <- interval_around(estimate, error, scale, level, found[, "support"])
    if (interval == "bootstrap") {
      mapped <- line$shift + line$factor * found[, c("low", "high"), drop = FALSE] + 0 * estimate
      ends <- list(conf.low = apply(mapped, 1, min), conf.high = apply(mapped, 1, max))
    }
    numbers <- lapply(c(list(estimate = estimate), ends, list(std.error = error)), function(x) {
      replace(x, !is.finite(x) | is.na(estimate), NA)
    })
    if (interval == "none") {
      numbers[c("conf.low", "conf.high")] <- NA_real_
    }
    c(
      list(metric = metrics$metric),
      numbers,
      list(note = explain_gaps(own, label, metrics, numbers, interval))
    )
  })
}

#' @inheritParams view_for
#' @param index Integer vector: the findings wanted.
#' @inheritParams assess
#' @returns Matrix with a row for each: its bootstrap variance, and lower and upper percentiles.
#' @noRd
percentiles <- function(scored, label, request, index, level, resamples) {
  values <- bootstrap_findings(scored, view_for(scored, label, request), resamples)[[1]]
  t(apply(values[index, , drop = FALSE], 1, function(x) {
    c(stats::var(x, na.rm = TRUE), stats::quantile(x, (1 + c(-1, 1) * level) / 2, na.rm = TRUE))
  }))
}

#' @inheritParams estimate_table
#' @param label String: a learner.
#' @param numbers A list with the metrics' `estimate`, `conf.low` and `std.error`.
#' @returns Character vector: why each lacks an estimate or an interval, or `NA`.
#' @noRd
explain_gaps <- function(scored, label, metrics, numbers, interval) {
  note <- rep(NA_character_, nrow(metrics))
  if (interval != "none") {
    note[is.na(numbers$conf.low)] <- "no interval: too few patients"
    note[metrics$metric == "auc" & numbers$std.error %in% 0] <- "its standard error is 0"
  }
  gaps <- is.na(numbers$estimate)
  if (!any(gaps)) {
    return(note)
  }
  predicted <- scored$predictions[[label]]
  own_reason <- ifelse(
    startsWith(metrics$metric, "precision"),
    "no patient is predicted to have it",
    c(
      auc = "no held-out part has two classes",
      r2_adjusted = "it needs a number of parameters below the rows",
      cal_slope = if (isTRUE(stats::sd(predicted) <= 1e-6 * max(abs(predicted)))) {
        "the predictions are all the same, or nearly"
      } else {
        "the predictions separate the outcomes"
      },
      oe_ratio = "no events are expected"
    )[metrics$metric]
  )
  reason <- if (anyNA(predicted)) {
    "a fit failed"
  } else if (all(scored$truth == scored$truth[1])) {
    "every patient has the same outcome"
  } else {
    first_known(own_reason, "too few patients")
  }
  replace(note, gaps, paste("not estimable:", rep_len(reason, length(note)))[gaps])
}

#' @rdname assess
#' @export
tidy.prognos_assessment <- function(x, ...) {
  check_no_dots(...)
  x$table
}

#' @rdname assess
#' @export
tidy.prognos_study <- function(x, ...) {
  if (...length() == 0) check_saved(x)$performance else tidy(assess(x, ...))
}
