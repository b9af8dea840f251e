#' Predict for new patients
#'
#' Gives one row for each row of `new_data`, and the same answer for a patient alone as in a batch.
#' A study predicts with its [final_model()]. See [prognos-data] for how `new_data` is read.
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
  predicted <- predict_table(model, as_plain_frame(new_data, "new_data"), resolve_threads(threads))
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
  needed <- needed_columns(model)
  check_columns_exist(needed, new_data, arg)
  check_column_names(names(new_data), needed)
  rows <- seq_len(nrow(new_data))
  columns <- rep(list(rep(NA_real_, length(rows))), length(is_needed))
  columns[is_needed] <- read_variables(variables, new_data, rows)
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

#' @param variables List of a model's variables.
#' @param columns List of double vectors: their values for the new patients.
#' @param new_data A data frame.
#' @returns `NULL`, invisibly.
#' @noRd
warn_outside_range <- function(variables, columns, new_data) {
  is_term <- are_terms(variables)
  inputs <- unlist(lapply(variables[is_term], `[[`, "inputs"), recursive = FALSE)
  rows <- seq_len(nrow(new_data))
  read <- lapply(inputs, function(spec) read_column(new_data[[spec$name]], spec, rows))
  specs <- c(variables[!is_term], inputs, variables[is_term])
  values <- c(columns[!is_term], read, columns[is_term])
  known <- lapply(specs, `[[`, "range")
  has_range <- which(lengths(known) == 2)
  known <- matrix(as.double(unlist(known[has_range], use.names = FALSE)), 2)
  found <- find_ranges(values[has_range])
  outside <- has_range[found$lowest < known[1, ] | found$highest > known[2, ]]
  if (length(outside) == 0) {
    return(invisible())
  }
  # A term is named only if none of its columns is.
  named <- variable_names(specs[outside])
  is_told <- vapply(specs[outside], function(spec) any(names(spec$inputs) %in% named), NA)
  outside <- outside[!duplicated(named) & !is_told]
  shown <- utils::head(outside, 5)
  lines <- c(
    "Some values are outside the range seen in training, so their predictions may be unreliable.",
    paste("!", Map(describe_outliers, specs[shown], values[shown])),
    if (length(outside) > 5) {
      sprintf("i So are those of %s.", count_of(length(outside) - 5, "more variable"))
    }
  )
  # Laying this out with cli would take longer than most predictions.
  warning(warningCondition(paste(lines, collapse = "\n"), class = "prognos_warning"))
}

#' @param spec A column's spec, a list.
#' @param values Double vector of new values.
#' @returns A string that names the furthest value outside the training range.
#' @noRd
describe_outliers <- function(spec, values) {
  range <- spec$range
  outside <- which(values < range[[1]] | values > range[[2]])
  row <- outside[[which.max(abs(values[outside] - mean(range)))]]
  shown <- vapply(c(values[[row]], range), function(x) format(restore_column(x, spec)), "")
  sprintf(
    "%s is %s in row %d%s; training had %s to %s.",
    as_plain_text(spec$name),
    shown[1],
    row,
    if (length(outside) > 1) paste(", and outside in", length(outside) - 1, "more") else "",
    shown[2],
    shown[3]
  )
}
