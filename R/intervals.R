#' How a study's variance grows because each held-out patient also trained the other folds' models
#'
#' If predictions were all noise from fitting, that would double the variance of one repeat's
#' assessment; if they never changed, it would add nothing. About half of the addition comes from
#' the split, and averages out over repeats: bench/coverage.R is the evidence. The share that is
#' noise is read from the inner folds, where each patient is predicted by several models. Two models
#' that are fitted to a share `f` of the same patients show only `1 - f` of it.
#'
#' @param scored A scored list.
#' @param label String: a learner.
#' @returns Named numbers: the factor for metrics of the `predictions`, and for mean `losses`.
#' @noRd
refit_factors <- function(scored, label) {
  study <- scored$study
  if (is.null(study) || scored$split[1] == 0) {
    return(c(predictions = 1, losses = 1))
  }
  times_held_out <- tabulate(unlist(held_out_rows(study)), study$cohort$flow$rows)
  repeats <- mean(times_held_out[times_held_out > 0])
  # Steady models leave a loss's interval about a tenth too narrow in the simulation, hence a floor.
  added <- pmax(refit_noise(scored, label) * (1 + 1 / repeats) / 2, c(0, 0.25))
  1 + added * mean(times_held_out > 0)
}

#' @inheritParams refit_factors
#' @returns Named numbers: the share of the `predictions`' and the `losses`' variance that is noise
#'   from fitting; 1 where that cannot be told.
#' @noRd
refit_noise <- function(scored, label) {
  study <- scored$study
  splits <- utils::head(seq_along(study$splits), 10)
  inner <- lapply(splits, inner_predictions, scored = scored, label = label)
  noise <- c(predictions = 1, losses = 1)
  if (is.null(inner[[1]])) {
    return(noise)
  }
  position <- unlist(lapply(inner, `[[`, "position"))
  trained <- mean(count_trained(study$splits[splits])) *
    (1 - 1 / study$design$inner)
  within <- call_core(
    "share_within",
    list(
      y = core_outcome(scored$outcome, unlist(lapply(inner, `[[`, "truth"))),
      predictions = unlist(lapply(inner, `[[`, "predicted")),
      unit = position - 1L,
      n_units = max(position)
    )
  )$shares
  replace(noise, 1:2, pmin(within / (1 - trained / sum(tabulate(position) > 0)), 1, na.rm = TRUE))
}

#' @param splits List of splits.
#' @returns Integer vector: the distinct rows in each one's training part.
#' @noRd
count_trained <- function(splits) {
  vapply(splits, function(split) sum(tabulate(split$train) > 0), 0L)
}

#' @param estimate,error,support Double vectors: estimates, their standard errors, and the rows
#'   behind those that are proportions.
#' @param scale Character vector: see `metric_table`.
#' @param level Number: the confidence level.
#' @returns A list of double vectors: `conf.low` and `conf.high`.
#' @noRd
interval_around <- function(estimate, error, scale, level, support = NA) {
  multiplier <- stats::qnorm((1 + level) / 2)
  reach <- multiplier * cbind(-error, error)
  ends <- estimate + reach
  at <- which(scale == "log" & estimate > 0)
  ends[at, ] <- (estimate * exp(reach / estimate))[at, ]
  at <- which(scale == "logit" & estimate > 0 & estimate < 1)
  ends[at, ] <- stats::plogis(
    stats::qlogis(estimate[at]) + reach[at, ] / (estimate * (1 - estimate))[at]
  )

  # Wilson's interval, for as many independent rows as would give this error. At 0 and 1 there is
  # no error to go by, and the rows themselves are used.
  is_extreme <- estimate <= 0 | estimate >= 1 | error == 0
  rows <- ifelse(is_extreme, support, estimate * (1 - estimate) / error^2)
  # The logit's interval fails where the error reaches the end of the scale.
  is_near_end <- scale == "logit" &
    estimate != 0.5 &
    (is_extreme | error > pmin(estimate, 1 - estimate))
  rows <- ifelse(is_near_end, pmax(rows, support, na.rm = TRUE), rows)
  at <- which(scale == "proportion" | is_near_end)
  pull <- multiplier^2 / rows[at]
  half <- sqrt(pull * pmax(estimate * (1 - estimate), 0)[at] + pull^2 / 4)
  ends[at, ] <- (pmin(estimate[at], 1) + pull / 2 + cbind(-half, half)) / (1 + pull)

  low <- ifelse(scale %in% c("plain", "below_one"), -Inf, 0)
  high <- ifelse(scale %in% c("logit", "proportion", "below_one", "unit"), 1, Inf)
  list(conf.low = pmax(ends[, 1], low), conf.high = pmin(ends[, 2], high))
}
