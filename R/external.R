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
#'   there. Otherwise repeated patients are found as [audit_cohort()] finds them, and the intervals
#'   allow for those.
#' @param keep `NULL`, or a character vector: columns to use as they are, although they seem to have
#'   codes for missing, wild values or no values; or `"(all)"` for copied rows.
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
validate_external <- function(model, new_data, ..., group = NULL, keep = NULL, threads = NULL) {
  scored <- scored_external(as_model(model), new_data, group, threads, keep)
  assess(structure(list(scored = scored), class = "prognos_assessment"), ..., threads = threads)
}

#' @param model A `prognos_model`.
#' @inheritParams validate_external
#' @returns A scored list.
#' @noRd
scored_external <- function(model, new_data, group, threads, keep = NULL) {
  threads <- resolve_threads(threads)
  is_needed <- needed_variables(model)
  blueprint <- list(outcome = model$outcome, variables = model$variables[is_needed])
  cohort <- read_validation_cohort(
    blueprint,
    as_rows(new_data, "new_data"),
    group,
    model$group,
    keep,
    threads
  )
  columns <- rep(list(NA_real_ * cohort$rows), length(is_needed))
  columns[is_needed] <- cohort$columns
  label <- paste0(model$learner$label, if (model$learner$label %in% model$outcome$levels) " model")
  predictions <- rlang::set_names(list(predict_columns(model, columns, threads)), label)
  scored <- scored_once(cohort, predictions, nrow(cohort$data), model$seed, threads)
  scored$data <- cohort$data
  scored$n_parameters <- if (model$learner$is_regression) {
    rlang::set_names(count_parameters(model), label)
  }
  scored$imputed <- cohort$flow$incomplete
  scored$title <- if (are_training_rows(model, cohort$columns)) {
    "Apparent performance: these seem to be the training rows, which flatter the model"
  } else {
    "External validation"
  }
  scored
}

#' @param blueprint A blueprint.
#' @param table A data frame of other patients.
#' @param own_group `NULL`, or a string: the model's `group`.
#' @inheritParams validate_external
#' @returns A cohort that has passed its audit, with each patient's rows known.
#' @noRd
read_validation_cohort <- function(blueprint, table, group, own_group, keep, threads) {
  group <- check_group(group, table, "new_data") %||%
    Find(function(x) x %in% names(table), own_group)
  keep <- check_keep(keep)
  cohort <- read_new_cohort(blueprint, table, if (!identical(group, inferred_group)) group)
  if (is.null(cohort$group)) {
    cohort <- with_found_patients(cohort, threads)
  }
  stop_on_errors(audit_external(
    cohort,
    widen_keep(keep, cohort),
    code_for_argument("new_data"),
    threads
  ))
  warn_outside_range(blueprint$variables, cohort$columns, table, cohort$rows)
  cohort
}

#' @rdname validate_external
#' @export
recalibrate <- function(
  model,
  new_data,
  method = "intercept",
  event = NULL,
  threads = NULL,
  keep = NULL
) {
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
  update <- fit_update(scored_external(model, new_data, NULL, threads, keep), method)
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
