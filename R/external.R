#' Validate and recalibrate a model on other patients
#'
#' `validate_external()` predicts for `new_data` and assesses the result. `recalibrate()` refits
#' only the level of a model's risks, or their level and spread, to new patients: the new log odds
#' are `intercept + slope *` the old. The order of the patients does not change. Judge the result on
#' patients other than those that it was recalibrated on.
#'
#' @param model A `prognos_model`, or a `prognos_study` for its final model. For `recalibrate()` it
#'   may be a vector of outcomes instead.
#' @param new_data A data frame of other patients, with the predictors and the outcome. With a
#'   vector of outcomes, their risks as in [assess()].
#' @param ... Passed to [assess()].
#' @param group `NULL`, or a string: the column of patient ids. A model's own is used if it is
#'   there.
#' @param method String: `"intercept"`, or `"slope"` for both.
#' @inheritParams assess
#' @param object,x A `prognos_recalibration`.
#' @returns From `validate_external()`, a `prognos_assessment`, which the curves also take. From
#'   `recalibrate()`, the updated `prognos_model`; or for bare risks a `prognos_recalibration`,
#'   whose `predict()` updates a numeric vector of risks and whose `tidy()` gives `intercept` and
#'   `slope`.
#' @examplesIf rlang::is_installed("MASS")
#' model <- fit_model(type ~ glu + bmi + age, MASS::Pima.tr, learner_glm())
#' external <- suppressWarnings(validate_external(model, MASS::Pima.te))
#' external
#' autoplot(calibration_curve(external))
#' suppressWarnings(recalibrate(model, MASS::Pima.te, "slope"))
#' @export
validate_external <- function(model, new_data, ..., group = NULL, threads = NULL) {
  scored <- scored_external(as_model(model), new_data, group, threads)
  assess(structure(list(scored = scored), class = "prognos_assessment"), ..., threads = threads)
}

#' @param model A `prognos_model`.
#' @inheritParams validate_external
#' @returns A scored list.
#' @noRd
scored_external <- function(model, new_data, group, threads) {
  new_data <- as_rows(new_data, "new_data")
  outcome <- model$outcome
  if (!is.null(outcome$inputs) && is.null(outcome$expr)) {
    stop_prognos(c(
      "The outcome {.code {outcome$name}} depends on the training rows or on your own functions, \\
       so it cannot be computed for other patients.",
      i = "Compute it yourself, and use {.code assess(truth, predict(model, new_data))}."
    ))
  }
  group <- if (is.null(group)) intersect(model$group, names(new_data)) else check_column_name(group)
  check_columns_exist(c(source_columns(outcome), group), new_data, "new_data")
  values <- read_variable(outcome, new_data, seq_len(nrow(new_data)))
  truth <- restore_column(values, outcome)
  predicted <- new_frame(prediction_columns(
    outcome,
    predict_table(model, new_data, resolve_threads(threads))
  ))
  risk <- rlang::set_names(
    list(predicted),
    paste0(model$learner$label, if (model$learner$label %in% outcome$levels) " model")
  )
  ids <- if (length(group) > 0) new_data[[group]]
  scored <- scored_from_vectors(
    truth,
    risk,
    NULL,
    ids,
    model$seed,
    threads,
    outcome[names(outcome) != "missing"]
  )
  scored$data <- new_data
  scored$group <- if (length(group) > 0) group
  scored$n_parameters <- if (model$learner$is_regression) {
    rlang::set_names(count_parameters(model), names(risk))
  }
  columns <- lapply(
    suppressWarnings(read_new_patients(model, new_data))[needed_variables(model)],
    `[`,
    scored$rows
  )
  scored$imputed <- count_incomplete(columns)
  scored$title <- if (are_training_rows(model, columns)) {
    "Apparent performance: these seem to be the training rows, which flatter the model"
  } else {
    "External validation"
  }
  absent <- variable_names(model$variables[needed_variables(model)])[vapply(
    columns,
    function(x) all(is.na(x)),
    NA
  )]
  if (length(absent) > 0) {
    warn_prognos("{.var {absent}} {?is/are} missing for every patient.")
  }
  scored
}

#' @rdname validate_external
#' @export
recalibrate <- function(model, new_data, method = "intercept", event = NULL, threads = NULL) {
  check_choice(method, c("intercept", "slope"))
  if (missing(model) || missing(new_data)) {
    stop_prognos("Give a {.arg model} and {.arg new_data}.")
  }
  if (!inherits(model, c("prognos_model", "prognos_study"))) {
    return(fit_update(scored_from_vectors(model, new_data, event, NULL, 1L, threads), method))
  }
  if (!is.null(event)) {
    stop_prognos("A model has its own {.arg event}. Leave it out.")
  }
  model <- as_model(model)
  update <- fit_update(scored_external(model, new_data, NULL, threads), method)
  if (!is.null(model$update)) {
    update$intercept <- update$intercept + update$slope * model$update$intercept
    update$slope <- update$slope * model$update$slope
  }
  model$update <- update
  with_checksum(model)
}

#' @param scored A scored list.
#' @inheritParams validate_external
#' @returns A `prognos_recalibration`: a list.
#' @noRd
fit_update <- function(scored, method) {
  if (scored$outcome$type != "binary" || length(scored$predictions) != 1) {
    stop_prognos("Recalibration is for one model's risks of an outcome with two values.")
  }
  estimate <- function(metric) {
    row <- estimate_table(scored, check_metrics(metric, scored$outcome), "none")
    if (is.na(row$estimate)) {
      stop_prognos("The {metric_row(metric)$title} is {row$note}.")
    }
    row$estimate
  }
  update <- list(
    intercept = 0,
    slope = if (method == "slope") estimate("cal_slope") else 1,
    rows = scored$flow$rows
  )
  if (update$slope <= 0) {
    stop_prognos(
      "The calibration slope is {signif(update$slope, 2)}: in these patients a higher risk does \\
       not mean more events."
    )
  }
  # The best intercept for the best slope is that of the two fitted together.
  scored$predictions[[1]] <- apply_update(update, scored$predictions[[1]])
  update$intercept <- estimate("cal_intercept")
  structure(update, class = "prognos_recalibration")
}

#' @param update A list with `intercept` and `slope`.
#' @param risk Numeric vector or matrix.
#' @returns The updated risks, in the same shape.
#' @noRd
apply_update <- function(update, risk) {
  stats::plogis(update$intercept + update$slope * stats::qlogis(pmin(pmax(risk, 1e-8), 1 - 1e-8)))
}

#' @rdname validate_external
#' @export
predict.prognos_recalibration <- function(object, new_data, ...) {
  check_no_dots(...)
  check_numbers(new_data, 0, 1)
  apply_update(object, new_data)
}

#' @rdname validate_external
#' @export
tidy.prognos_recalibration <- function(x, ...) {
  check_no_dots(...)
  new_frame(unclass(x)[c("intercept", "slope")])
}

#' @export
format.prognos_recalibration <- function(x, ...) {
  sprintf(
    "recalibrated on %s: intercept %.3f, slope %.3f",
    count_of(x$rows, "row"),
    x$intercept,
    x$slope
  )
}

#' @export
print.prognos_recalibration <- function(x, ...) {
  writeLines(upper_first(format(x)))
  invisible(x)
}

#' @param model A `prognos_model`.
#' @param columns List of double vectors: its needed variables, in the rows with an outcome.
#' @returns A flag: have they the training rows' number, and the same extremes?
#' @noRd
are_training_rows <- function(model, columns) {
  known <- lapply(model$variables[needed_variables(model)], `[[`, "range")
  found <- find_ranges(columns[lengths(known) > 0])
  any(found$highest != round(found$highest) | found$highest > found$lowest + 10) &&
    length(columns[[1]]) == model$flow$rows &&
    identical(c(rbind(found$lowest, found$highest)), unlist(known))
}
