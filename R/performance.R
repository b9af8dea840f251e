metric_titles <- c(auc = "AUC", brier = "Brier score", log_loss = "log loss")

#' Held-out performance of a study's learners
#'
#' The AUC is the mean over the outer splits, as pooling would compare patients who were scored by
#' different models; a held-out part with one class is skipped, and `print()` counts it. The Brier
#' score and the log loss are means over held-out rows. The log loss takes a risk to be at least
#' 1e-8. A learner that failed in any split has no estimate.
#'
#' Intervals are approximate. With several splits they use the corrected resampled variance of
#' Nadeau and Bengio (2003), which allows for the overlap of the training parts. With one they use
#' the variation between its rows, by DeLong's method for the AUC.
#'
#' @param x A `prognos_study`.
#' @param ... Must be empty.
#' @returns A data frame with `learner`, `metric` (`"auc"`, `"brier"` or `"log_loss"`), `estimate`,
#'   and the 95% interval `conf.low` to `conf.high`.
#' @examples
#' tidy(run_study(type ~ ., MASS::Pima.tr, list(learner_glm(), learner_knn()), seed = 1))
#' @export
tidy.prognos_study <- function(x, ...) {
  check_no_dots(...)
  x$performance
}

#' @param study A `prognos_study`.
#' @param label String: a learner.
#' @returns Double vector: its held-out risks, split after split.
#' @noRd
held_out_risks <- function(study, label) {
  unlist(lapply(study$results, function(result) result[[label]]$predictions))
}

#' @inheritParams held_out_risks
#' @returns List with an integer vector for each split: its held-out positions.
#' @noRd
held_out_rows <- function(study) {
  lapply(study$splits, `[[`, "test")
}

#' @inheritParams held_out_risks
#' @param metric String.
#' @returns A list: the metric's `value` and its `variance` for each split.
#' @noRd
score_splits <- function(study, label, metric) {
  rows <- held_out_rows(study)
  call_core(pg_r_evaluate, list(
    metric = metric, y = core_outcome(study$cohort$values[unlist(rows)]),
    predictions = held_out_risks(study, label), size = lengths(rows)
  ))
}

#' @inheritParams held_out_risks
#' @returns A data frame, as `tidy()` gives.
#' @noRd
summarise_performance <- function(study) {
  n_test <- lengths(held_out_rows(study))
  overlap <- sum(n_test) / sum(lengths(lapply(study$splits, `[[`, "train")))
  grid <- settings_grid(list(metric = names(metric_titles), learner = learner_labels(study)))
  estimates <- mapply(USE.NAMES = FALSE, grid$learner, grid$metric, FUN = function(label, metric) {
    scores <- score_splits(study, label, metric)
    kept <- which(!is.na(scores$value))
    if (length(kept) == 0 || anyNA(held_out_risks(study, label))) {
      return(rep(NA_real_, 3))
    }
    weight <- if (metric == "auc") rep(1, length(kept)) else n_test[kept]
    estimate <- stats::weighted.mean(scores$value[kept], weight)
    margin <- if (length(kept) == 1) {
      stats::qnorm(0.975) * sqrt(scores$variance[kept])
    } else {
      variance <- (1 / length(kept) + overlap) * stats::var(scores$value[kept])
      stats::qt(0.975, length(kept) - 1) * sqrt(variance)
    }
    highest <- if (metric == "log_loss") Inf else 1
    c(estimate, max(estimate - margin, 0), min(estimate + margin, highest))
  })
  new_frame(list(
    learner = grid$learner, metric = grid$metric,
    estimate = estimates[1, ], conf.low = estimates[2, ], conf.high = estimates[3, ]
  ))
}
