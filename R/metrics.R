#' Metrics
#'
#' What [assess()] and `tidy()` report. Those marked (T) can be a study's tuning `metric`; the rest
#' are won by a model that says the same of everyone.
#'
#' @section Classes:
#' * `auc` (T): the chance that an event outscores a non-event, a tie counting half. Never flipped,
#'   so it can be under 0.5. With more classes, Hand and Till's mean over pairs of them.
#' * `brier` (T), `brier_null`, `brier_scaled` (T): mean squared error of the risks (with more
#'   classes, summed over them); that of predicting the prevalence; and 1 less their ratio.
#' * `log_loss` (T): minus the mean log of the risk given to what happened.
#' * `accuracy` (T), `balanced_accuracy` (T), `f1` (T): of the predicted class. With more classes,
#'   F1 is the mean over them. Tuning uses a threshold of 0.5.
#'
#' @section Two classes:
#' * `cal_intercept`: `a` in `logit P = a + logit(risk)`. Above 0, the risks are too low.
#' * `cal_slope`: `b` in `logit P = a + b logit(risk)`. Below 1, the risks are too extreme.
#' * `oe_ratio`: observed over expected events.
#' * `ici`, `e50`, `e90`: mean, median and 90th centile of the distance from a risk to the
#'   [calibration curve][calibration_curve]. Noise adds to them, so they are too large in small
#'   samples.
#' * `sensitivity`, `specificity`, `precision`: at the `threshold`.
#' * `op_tpr`, `op_fpr`: true and false positive rates at the AITIA operating point: the threshold
#'   `"aitia"` of [assess()].
#'
#' Risks of exactly 0 or 1 are kept, and moved 1e-8 inwards only where a logarithm is needed.
#'
#' @section More classes:
#' `recall_<class>` and `precision_<class>`, for each.
#'
#' @section Numbers:
#' * `mse` (T), `rmse` (T), `mae` (T): mean squared, root mean squared and mean absolute error.
#' * `r2` (T), `r2_adjusted`: 1 less the squared error over the outcome's variance, which can be
#'   negative; and that adjusted for the number of parameters.
#' * `explained_variance` (T): as `r2`, but blind to a constant bias.
#' * `cal_intercept`, `cal_slope`: the mean of outcome less prediction, and the slope of outcome on
#'   prediction.
#'
#' @name metrics
NULL

# `measure` and `index` say where src/metrics/ gives it. `types` are the initials of the outcomes
# that it suits. `scale` is where a study's interval is symmetric.
metric_table <- utils::read.table(
  header = TRUE,
  text = '
  metric             measure        index types scale      better  title
  auc                auc            1     bm    logit      higher  AUC
  brier              brier          1     bm    log        lower   "Brier score"
  brier_null         brier          2     bm    positive   -       "null Brier score"
  brier_scaled       brier          3     bm    below_one  higher  "scaled Brier score"
  log_loss           log_loss       1     bm    log        lower   "log loss"
  rmse               error          2     n     log        lower   RMSE
  mse                error          1     n     log        lower   MSE
  mae                error          3     n     log        lower   MAE
  r2                 error          4     n     below_one  higher  R2
  r2_adjusted        error          4     n     below_one  -       "adjusted R2"
  explained_variance error          5     n     below_one  higher  "explained variance"
  cal_intercept      calibration    1     bn    plain      -       "calibration intercept"
  cal_slope          calibration    2     bn    plain      -       "calibration slope"
  oe_ratio           calibration    3     b     log        -       "observed:expected"
  ici                smooth_error   1     b     positive   -       ICI
  e50                smooth_error   2     b     positive   -       E50
  e90                smooth_error   3     b     positive   -       E90
  accuracy           classification 1     bm    proportion higher  accuracy
  balanced_accuracy  classification 2     bm    proportion higher  "balanced accuracy"
  sensitivity        classification 4     b     proportion -       sensitivity
  specificity        classification 5     b     proportion -       specificity
  precision          classification 6     b     proportion -       precision
  f1                 classification 3     bm    proportion higher  F1
  op_tpr             classification 4     b     proportion -       "operating point TPR"
  op_fpr             classification 5     b     proportion -       "operating point FPR"
'
)

headline_metrics <- list(
  binary = c("auc", "brier", "cal_intercept", "cal_slope"),
  multiclass = c("auc", "brier", "log_loss", "accuracy"),
  numeric = c("rmse", "r2", "cal_intercept", "cal_slope")
)

#' @param metric Character vector.
#' @returns A data frame: their rows of `metric_table`.
#' @noRd
metric_row <- function(metric) {
  metric_table[match(metric, metric_table$metric), ]
}

#' @param metric Character vector.
#' @returns Character vector: their names in words.
#' @noRd
metric_titles <- function(metric) {
  upper_first(first_known(metric_row(metric)$title, as_plain_text(sub("_", " of ", metric))))
}

#' @param outcome An outcome, a list.
#' @returns A data frame: the metrics that suit it, with the `class` (from 0) of those for one.
#' @noRd
metrics_for <- function(outcome) {
  metrics <- metric_table[grepl(substr(outcome$type, 1, 1), metric_table$types), ]
  metrics$class <- NA
  if (outcome$type != "multiclass") {
    return(metrics)
  }
  by_class <- metric_row(rep(c("sensitivity", "precision"), each = length(outcome$levels)))
  by_class$metric <- paste0(sub("sensitivity", "recall", by_class$metric), "_", outcome$levels)
  by_class$class <- seq_along(outcome$levels) - 1
  rbind(metrics, by_class)
}

#' @param metrics `NULL` for all, or a character vector.
#' @inheritParams metrics_for
#' @param threshold A number, or the name of a rule.
#' @param arg String: the argument that `metrics` was given as.
#' @returns A data frame: their rows of `metrics_for()`, each with its `threshold` in a list.
#' @noRd
check_metrics <- function(metrics, outcome, threshold = 0.5, arg = "metrics") {
  table <- metrics_for(outcome)
  if (!is.null(metrics)) {
    table <- table[
      match(check_choice(metrics, table$metric, several = TRUE, arg = arg), table$metric),
    ]
  }
  table$threshold <- lapply(seq_len(nrow(table)), function(i) {
    if (takes_threshold(table)[i]) {
      threshold
    } else if (startsWith(table$metric[i], "op_")) {
      "aitia"
    }
  })
  table
}

#' @param metrics A data frame: rows of `metric_table`.
#' @returns Logical vector: does each depend on the user's threshold?
#' @noRd
takes_threshold <- function(metrics) {
  metrics$measure == "classification" & !startsWith(metrics$metric, "op_")
}

#' @param metric `NULL`, or what the user gave as the tuning metric.
#' @inheritParams metrics_for
#' @returns A string.
#' @noRd
check_tuning_metric <- function(metric, outcome) {
  if (is.null(metric)) {
    return(if (outcome$type == "numeric") "rmse" else "log_loss")
  }
  table <- metrics_for(outcome)
  tunable <- table$metric[table$better != "-"]
  if (rlang::is_string(metric, setdiff(table$metric, tunable))) {
    stop_prognos(c(
      "Tuning on {.arg metric} {.val {metric}} alone would reward a useless model.",
      i = "Use one of {.val {tunable}}."
    ))
  }
  check_choice(metric, tunable)
}
