#' Predict for new patients
#'
#' Gives one row for each row of `new_data`, and the same answer for a patient alone as in a batch.
#' A study predicts with its [final_model()]. See [prognos-data] for how `new_data` is read.
#'
#' A message, of class `prognos_message`, says which missing values were filled in. A patient who
#' has none of the model's predictors gets `NA`.
#'
#' @param object A `prognos_model` or a `prognos_study`.
#' @param new_data A data frame with the model's predictors.
#' @param type String: `"prob"` or `"class"` for classes, and `"numeric"` for numbers. `NULL` is
#'   `"prob"` or `"numeric"`.
#' @param threshold Number from 0 to 1: for `"class"` of two, the least risk that counts as the
#'   event. Of more classes, the likeliest is taken.
#' @inheritParams run_study
#' @param ... Must be empty.
#' @returns A data frame: `.pred_<level>` for each class, or the factor `.pred_class`, or `.pred`.
#' @examplesIf rlang::is_installed("MASS")
#' model <- fit_model(type ~ glu + bmi, MASS::Pima.tr, learner_glm())
#' patients <- data.frame(glu = c(90, 160), bmi = c(NA, 35))
#' predict(model, patients)
#' predict(model, patients, type = "class", threshold = 0.2)
#' @export
predict.prognos_model <- function(
  object,
  new_data,
  type = NULL,
  ...,
  threshold = 0.5,
  threads = NULL
) {
  check_no_dots(...)
  model <- as_model(object)
  outcome <- model$outcome
  types <- if (outcome$type == "numeric") "numeric" else c("prob", "class")
  type <- check_choice(type %||% types[[1]], types, arg = "type")
  check_numbers(threshold, 0, 1, several = FALSE)
  if (threshold != 0.5 && (outcome$type != "binary" || type != "class")) {
    stop_prognos("{.arg threshold} is for {.code type = \"class\"} and an outcome with two values.")
  }
  table <- as_plain_frame(new_data, "new_data")
  columns <- read_new_patients(model, table)
  predicted <- predict_columns(model, columns, resolve_threads(threads))
  is_needed <- needed_variables(model)
  is_blank <- are_unknown(
    model$variables[is_needed],
    columns[is_needed],
    table,
    seq_len(nrow(table))
  )
  predicted[, which(is_blank)] <- NA
  tell_missing(model, columns, is_blank)
  if (type != "class") {
    return(new_frame(prediction_columns(outcome, predicted)))
  }
  new_frame(list(
    .pred_class = restore_outcome(outcome, predicted_classes(outcome, predicted, threshold))
  ))
}

#' @rdname predict.prognos_model
#' @export
predict.prognos_study <- predict.prognos_model

#' @param model A `prognos_model`.
#' @param new_data A data frame.
#' @param threads Integer.
#' @returns Matrix of predictions.
#' @noRd
predict_table <- function(model, new_data, threads) {
  predict_columns(model, read_new_patients(model, new_data), threads)
}

#' @inheritParams predict_table
#' @param columns List of double vectors: the model's variables.
#' @inheritParams core_table
#' @returns Matrix of predictions.
#' @noRd
predict_columns <- function(model, columns, threads, layout = core_layout(model$variables)) {
  width <- prediction_width(model$outcome)
  if (length(columns[[1]]) == 0) {
    return(matrix(0, width, 0))
  }
  host <- if (length(model$custom_fits) > 0) {
    new_host(NULL, model$variables, model$outcome, model$custom_fits)
  }
  arguments <- list(
    model = model$fit,
    x = core_table(model$variables, columns, layout),
    width = width,
    threads = threads
  )
  predicted <- withCallingHandlers(
    matrix(call_core("predict", arguments, answerer = host$answer)$predictions, width),
    prognos_error = function(e) {
      if (length(host$failures) > 0) {
        stop_prognos("Your own learner failed: {host$failures[[1]]$message}")
      }
    }
  )
  if (!all(is.finite(predicted))) {
    stop_prognos(
      "Row {col(predicted)[!is.finite(predicted)][1]} of {.arg new_data} is too extreme to \\
       predict for."
    )
  }
  if (is.null(model$update)) predicted else apply_update(model$update, predicted)
}

#' @inheritParams predict_table
#' @param arg String: the argument that the table was given as.
#' @returns List of double vectors, by variable. One that is not needed is missing throughout.
#' @noRd
read_new_patients <- function(model, new_data, arg = "new_data") {
  is_needed <- needed_variables(model)
  variables <- model$variables[is_needed]
  columns <- rep(list(rep(NA_real_, nrow(new_data))), length(is_needed))
  columns[is_needed] <- read_predictors(variables, new_data, arg)
  warn_outside_range(variables, columns[is_needed], new_data)
  columns
}

#' @inheritParams predict_table
#' @returns Logical vector, by variable. Indicators of gaps and matching read even dropped ones.
#' @noRd
needed_variables <- function(model) {
  reads_all <- function(step) step$kind == "flag_missing" || "pmm" %in% step$settings$method
  is_combination <- !is.null(model$learner$members)
  if (is.null(model$selected) || is_combination || any(vapply(model$steps, reads_all, NA))) {
    rep(TRUE, length(model$variables))
  } else {
    model$selected[seq_along(model$variables)] > 0
  }
}

#' @inheritParams predict_table
#' @returns `model`, which no longer needs a variable that its fit ignores.
#' @noRd
without_ignored <- function(model) {
  members <- model$fit$members
  is_used <- if (length(members) == 1) used_columns(model$learner, members[[1]]$fit)
  if (length(is_used) > 0) {
    encoded <- step_states(model)$encode
    ids <- matrix(encoded$factors, 4)[4, rep(is_used, encoded$n_factors)] %% gap_flag
    model$selected <- as.double(vapply(model$variables, `[[`, 0L, "id") %in% ids)
  }
  with_checksum(model)
}

#' @inheritParams predict_table
#' @returns Character vector: the columns that its needed variables are made from.
#' @noRd
needed_columns <- function(model) {
  all_source_columns(model$variables[needed_variables(model)])
}
