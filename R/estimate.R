# A request is a list: the core's `measure`, and any `grid`, `threshold` and `class`.

# Draws for a standard error, shared among at most this many repeats.
variance_draws <- 200
repeats_drawn_on <- 10

#' @param run Integer vector from 0, in order: each row's split or repeat.
#' @returns Integer vector: the rows in each run that has any.
#' @noRd
run_sizes <- function(run) {
  if (run[1] == run[length(run)]) {
    return(length(run))
  }
  size <- tabulate(run + 1L)
  size[size > 0]
}

#' @inheritParams run_sizes
#' @returns An integer.
#' @noRd
count_runs <- function(run) {
  length(run_sizes(run))
}

#' @param scored A scored list.
#' @param label String: a learner.
#' @param request A list.
#' @returns A list: the core's `y` and `predictions` for that request.
#' @noRd
view_for <- function(scored, label, request) {
  outcome <- scored$outcome
  predicted <- scored$predictions[[label]]
  truth <- scored$truth
  if (!is.null(request$class) && !is.na(request$class)) {
    predicted <- as.double(predicted_classes(outcome, predicted) == request$class)
    truth <- as.double(truth == request$class)
    outcome <- list(type = "binary", levels = 1:2)
  } else if (!is.null(request$threshold) && outcome$type == "binary") {
    predicted <- predicted_classes(
      outcome,
      predicted,
      row_thresholds(scored, label, request$threshold)
    )
  }
  list(
    y = core_outcome(outcome, truth),
    predictions = predicted,
    measure = request$measure,
    grid = request$grid
  )
}

#' @param view A list, from `view_for()`.
#' @param run Integer vector, rising: rows of one value are evaluated together.
#' @param threads Integer.
#' @param influence Flag: is each row's wanted?
#' @returns A list: `value`, `variance` and `support`, matrices with a column for each run; the
#'   runs' `size`; and any `influence`.
#' @noRd
evaluate_runs <- function(view, run, threads, influence = FALSE) {
  size <- run_sizes(run)
  found <- call_core(
    "evaluate",
    c(view, list(size = size, influence = influence, threads = threads))
  )
  tables <- c("value", "variance", "support")
  found[tables] <- lapply(found[tables], matrix, ncol = length(size))
  c(found, list(size = size))
}

#' @param values Numeric matrix.
#' @param weights Numeric vector, by column.
#' @returns Double vector: each row's weighted mean, without its missing values.
#' @noRd
mean_of_columns <- function(values, weights) {
  known <- is.finite(values)
  c(replace(values, !known, 0) %*% weights / known %*% weights)
}

#' How much each split's AUC counts: equally, unless the splits are as uneven as sites and subgroups
#'
#' @inheritParams view_for
#' @param found A list, from `evaluate_runs()` on the splits.
#' @returns Numeric vector.
#' @noRd
split_weights <- function(scored, found) {
  if (!inherits(scored$study$design, "prognos_by_site") && is.null(scored$is_subset)) {
    return(rep(1, length(found$size)))
  }
  fewer <- replace(found$support[1, ], is.na(found$support[1, ]), 0)
  fewer * (found$size - fewer) / found$size
}

#' The AUC is a mean over splits, as pooling would compare patients whom different models scored.
#' All else is pooled within a repeat. Repeats are averaged, never stacked.
#'
#' @inheritParams view_for
#' @param view A list, from `view_for()`.
#' @param by_repeat A list, from `evaluate_runs()` on the repeats.
#' @returns Double vector: the measure's findings.
#' @noRd
point_estimates <- function(
  scored,
  view,
  by_repeat = evaluate_runs(view, scored$repetition, scored$threads)
) {
  if (view$measure != "auc" || scored$split[1] == scored$split[length(scored$split)]) {
    return(mean_of_columns(by_repeat$value, by_repeat$size))
  }
  by_split <- evaluate_runs(view, scored$split, scored$threads)
  mean_of_columns(by_split$value, split_weights(scored, by_split))
}

#' @inheritParams point_estimates
#' @param draws Integer.
#' @returns List with a matrix for each of the first repeats: findings by draw. The same scored rows
#'   get the same draws, so learners' are paired.
#' @noRd
bootstrap_findings <- function(scored, view, draws = variance_draws) {
  repeats <- utils::head(unique(scored$repetition), repeats_drawn_on)
  width <- length(view$predictions) / length(scored$truth)
  lapply(repeats, function(r) {
    rows <- which(scored$repetition == r)
    patient <- match(scored$patient[rows], unique(scored$patient[rows]))
    view$y$values <- view$y$values[rows]
    view$predictions <- matrix(view$predictions, width)[, rows]
    each <- ceiling(draws / length(repeats))
    matrix(
      ncol = each,
      call_core(
        "bootstrap",
        c(
          view,
          list(
            patient = patient - 1L,
            n_patients = max(patient),
            draws = each,
            key = r,
            seed = scored$seed,
            threads = scored$threads
          )
        )
      )$values
    )
  })
}

#' @param draws List of matrices, from `bootstrap_findings()`.
#' @returns Double vector: each finding's variance within a repeat.
#' @noRd
variance_of_draws <- function(draws) {
  squares <- lapply(draws, function(values) {
    rowSums((values - rowMeans(values, na.rm = TRUE))^2, na.rm = TRUE)
  })
  freedom <- lapply(draws, function(values) pmax(rowSums(!is.na(values)) - 1, 0))
  Reduce(`+`, squares) / Reduce(`+`, freedom)
}

#' @inheritParams view_for
#' @param influence Double vector, by scored row.
#' @returns A number: the variance within a repeat, a patient's rows being one draw.
#' @noRd
variance_of_influence <- function(scored, influence) {
  if (!is.null(scored$group)) {
    influence <- rowsum(
      influence,
      scored$patient + scored$repetition * as.double(max(scored$patient))
    )
  }
  repeats <- count_runs(scored$repetition)
  patients <- length(influence) / repeats
  sum(influence^2) / repeats * if (is.null(scored$group)) 1 else patients / (patients - 1)
}

#' @inheritParams view_for
#' @param wanted Integer vector: the findings whose variance is needed.
#' @param draws Integer: how many to resample for a variance that has no closed form.
#' @returns A list of double vectors by finding: the `estimate`, its `variance` from the sampling of
#'   patients, and its `support`. They are `NA` if any fit failed.
#' @noRd
estimate_request <- function(scored, label, request, wanted = TRUE, draws = variance_draws) {
  view <- view_for(scored, label, request)
  by_repeat <- evaluate_runs(
    view,
    scored$repetition,
    scored$threads,
    influence = !is.null(scored$group)
  )
  estimate <- point_estimates(scored, view, by_repeat)
  if (anyNA(view$predictions)) {
    estimate[] <- NA
  }
  variance <- mean_of_columns(by_repeat$variance, by_repeat$size)
  if (!is.null(scored$group)) {
    variance <- replace(variance * NA, 1, variance_of_influence(scored, by_repeat$influence))
  }
  is_open <- is.na(variance) & !is.na(estimate)
  if (any(is_open[wanted])) {
    variance[is_open] <- variance_of_draws(bootstrap_findings(scored, view, draws))[is_open]
  }

  support <- mean_of_columns(by_repeat$support, by_repeat$size)
  if (request$measure == "auc" && has_splits_in_repeat(scored)) {
    within <- auc_within_splits(scored, view, estimate, variance, by_repeat)
    variance <- within$variance
    support <- within$support
  }

  if (label %in% names(scored$optimism$apparent$predictions)) {
    on <- lapply(scored$optimism, function(set) point_estimates(set, view_for(set, label, request)))
    estimate <- on$apparent - (on$resampled - on$original) + 0 * estimate
  }
  list(
    estimate = estimate,
    variance = variance * repeat_share(scored),
    support = support
  )
}

#' @inheritParams view_for
#' @returns A flag.
#' @noRd
has_splits_in_repeat <- function(scored) {
  count_runs(scored$split) > count_runs(scored$repetition)
}

#' The variance of a mean of AUCs within splits
#'
#' Random folds are alike, so the pooled variance serves, scaled by the pairs of patients that lie
#' within a split. Sites and the user's own splits may differ, so there each split's own variance is
#' used, or where it has none, the most that it could be.
#'
#' @inheritParams point_estimates
#' @param estimate,pooled Numbers: the AUC, and the variance of a repeat's pooled one.
#' @returns A list: a repeat's `variance` and `support`.
#' @noRd
auc_within_splits <- function(scored, view, estimate, pooled, by_repeat) {
  by_split <- evaluate_runs(view, scored$split, scored$threads)
  information <- function(found) {
    fewer <- found$support[1, ] * !is.na(found$value[1, ])
    sum(fewer * (found$size - fewer) / found$size, na.rm = TRUE)
  }
  repeats <- length(by_repeat$size)
  is_scored <- !is.na(by_split$value[1, ])
  support <- sum(by_split$support[1, is_scored]) / repeats
  if (!inherits(scored$study$design, c("prognos_by_site", "prognos_custom"))) {
    return(list(
      variance = pooled * max(1, information(by_repeat) / information(by_split)),
      support = support
    ))
  }
  own <- first_known(by_split$variance[1, ], estimate * (1 - estimate) / by_split$support[1, ])[
    is_scored
  ]
  weights <- split_weights(scored, by_split)[is_scored]
  clustering <- if (is.null(scored$group)) {
    1
  } else {
    max(1, pooled / mean_of_columns(by_repeat$variance, by_repeat$size), na.rm = TRUE)
  }
  variance <- repeats * sum(weights^2 * own) / sum(weights)^2 * clustering
  list(variance = if (scored$outcome$type == "binary") variance else pooled, support = support)
}

#' @inheritParams view_for
#' @returns A number: the share of all the scored rows that one repeat has.
#' @noRd
repeat_share <- function(scored) {
  repeats <- count_runs(scored$repetition)
  if (repeats == 1) 1 else length(scored$position) / repeats / length(unique(scored$position))
}

#' @param metrics A data frame, from `check_metrics()`.
#' @returns List of requests, each with the `rows` of `metrics` that it serves.
#' @noRd
metric_requests <- function(metrics) {
  key <- paste(metrics$measure, metrics$class, metrics$threshold)
  lapply(unname(split(seq_len(nrow(metrics)), factor(key, unique(key)))), function(rows) {
    first <- rows[[1]]
    list(
      measure = metrics$measure[first],
      class = metrics$class[first],
      threshold = metrics$threshold[[first]],
      rows = rows
    )
  })
}

#' Two metrics are straight-line functions of what the core gives
#'
#' @inheritParams view_for
#' @inheritParams metric_requests
#' @param n Number: the rows that they are of.
#' @returns A list: each metric is `shift + factor *` its finding.
#' @noRd
metric_lines <- function(scored, label, metrics, n) {
  freedom <- n - unname(scored$n_parameters[label] %||% NA) - 1
  adjustment <- if (isTRUE(freedom > 0)) (n - 1) / freedom else NA
  factor <- ifelse(
    metrics$metric == "op_fpr",
    -1,
    ifelse(metrics$metric == "r2_adjusted", adjustment, 1)
  )
  list(factor = factor, shift = ifelse(metrics$metric == "op_fpr", 1, 1 - factor))
}

#' @inheritParams metric_lines
#' @param label String: a learner.
#' @returns Numeric matrix: each metric in each split.
#' @noRd
split_estimates <- function(scored, label, metrics) {
  values <- matrix(NA_real_, nrow(metrics), count_runs(scored$split))
  for (request in metric_requests(metrics)) {
    found <- evaluate_runs(view_for(scored, label, request), scored$split, scored$threads)
    values[request$rows, ] <- found$value[metrics$index[request$rows], ]
  }
  for (k in seq_len(ncol(values))) {
    line <- metric_lines(scored, label, metrics, found$size[k])
    values[, k] <- line$shift + line$factor * values[, k]
  }
  replace(values, is.nan(values), NA)
}
