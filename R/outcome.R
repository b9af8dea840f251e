# An outcome is a column's spec (data-column-spec.R) with
#   type    "binary", "multiclass" or "numeric"
#   levels  of classes, and for two the position of the `event`
#   expr    and `inputs`, if the formula computes it from constants and base R alone
# Its values are 1 for the event and 0 otherwise, a class from 0, or the number. Predictions are a
# matrix with a column for each row: the event's risk, each class's, or the number.

outcome_types <- c("binary", "multiclass", "numeric")
class_types <- c("binary", "multiclass")

# In place of an `event`, where the result is the same for either class.
any_event <- quote(any_event)

#' Learn the outcome from every row
#'
#' @param expr The left side of the formula: a column's name, or a call.
#' @param data A data frame.
#' @param event `NULL`, or the value that the user named as the event.
#' @param env Environment of the formula.
#' @inheritParams run_study
#' @returns A list: the `outcome`, and its `values` with `NA` where it is missing.
#' @noRd
learn_outcome <- function(expr, data, event, env, keep) {
  name <- if (is.character(expr)) expr else text_of(expr)
  read <- learn_variable(expr, name, data, seq_len(nrow(data)), env)
  spec <- read$variable
  if (!is.character(expr)) {
    spec$inputs <- lapply(spec$inputs, function(input) input[names(input) != "range"])
    spec$expr <- tryCatch(
      align_term(freeze_term(expr, name, names(data), env), read$variable$inputs),
      prognos_error = function(e) NULL
    )
  }
  as_outcome(spec[!names(spec) %in% c("range", "title")], read$column, event, name %in% keep)
}

#' @param outcome An outcome, a list.
#' @param data A data frame of other patients.
#' @returns Double vector: its values in every row.
#' @noRd
read_outcome <- function(outcome, data) {
  if (!is.null(outcome$inputs) && is.null(outcome$expr)) {
    stop_prognos(c(
      "The outcome {.code {outcome$name}} depends on the training rows or on your own functions, \\
       so it cannot be computed for other patients.",
      i = "Compute it yourself, and use {.code assess(truth, predict(model, new_data))}."
    ))
  }
  check_columns_exist(source_columns(outcome), data, "new_data")
  code_outcome(outcome, read_variable(outcome, data, seq_len(nrow(data))))
}

#' @param spec The spec of the outcome's `column`, a list.
#' @param column That column.
#' @param is_kept Flag: is a value such as "unknown" a class, even beside two others?
#' @inheritParams learn_outcome
#' @returns As `learn_outcome()`.
#' @noRd
as_outcome <- function(spec, column, event, is_kept = FALSE) {
  name <- spec$name
  known <- without_unknown_levels(spec)
  if (!is_kept && length(known$levels) == 2) {
    spec <- known
  }
  values <- read_column(column, spec, seq_len(NROW(column)))
  ends <- c(min(values, Inf, na.rm = TRUE), max(values, -Inf, na.rm = TRUE))
  if (ends[1] >= ends[2] || diff(without_rounding_error(ends)) == 0 && any(ends %% 1 != 0)) {
    stop_prognos(
      "The outcome {.var {name}} is {if (ends[1] == Inf) 'missing' else 'the same'} in every row."
    )
  }
  if (ends[2] - ends[1] < 1 / largest_number) {
    stop_prognos(
      "The outcome {.var {name}} varies by less than {1 / largest_number}. Give it in other units."
    )
  }
  if (spec$kind == "date") {
    stop_prognos("The outcome {.var {name}} is a date. Model a duration.")
  }
  if (is.null(spec$levels) && has_two_values(values, ends)) {
    spec[c("kind", "levels")] <- list("nominal", as_level_text(ends))
    if (!identical(ends, c(0, 1))) values <- as.double(values > mean(ends))
  }
  spec$type <- outcome_types[[if (is.null(spec$levels)) 3 else min(length(spec$levels) - 1, 2)]]
  counts <- if (spec$type != "numeric") {
    rlang::set_names(count_classes(values, length(spec$levels)), spec$levels)
  }
  check_limit(
    length(counts),
    most_classes,
    "The outcome {.var {name}} has %s classes",
    "If they are numbers, give them with no text among them. It has {format_classes(counts)}"
  )
  if (spec$type == "binary") {
    spec$event <- find_event(spec, event, counts)
  }
  list(outcome = spec, values = code_outcome(spec, values))
}

#' @param values Double vector.
#' @param ends Double vector: the least and the greatest of them.
#' @returns A flag: is each one of those, but for rounding?
#' @noRd
has_two_values <- function(values, ends) {
  margin <- diff(ends) * 10^-meaningful_digits
  is_between <- function(x) x > ends[1] + margin & x < ends[2] - margin
  !any(is_between(utils::head(values, 100)), na.rm = TRUE) && !any(is_between(values), na.rm = TRUE)
}

#' @param outcome An outcome, a list.
#' @param values Double vector, as `read_column()` gives.
#' @returns Double vector: the outcome's values.
#' @noRd
code_outcome <- function(outcome, values) {
  if (outcome$type == "binary" && outcome$event == 1) 1 - values else values
}

#' @param counts Named integer vector: the rows of each class.
#' @returns A string that lists the first few classes with their counts.
#' @noRd
format_classes <- function(counts) {
  shown <- paste0(encodeString(names(counts), quote = "\""), " (", format_count(counts), ")")
  toString(c(utils::head(shown, 8), if (length(shown) > 8) "..."))
}

#' This follows the audit, which has better advice if the other values are codes for missing
#'
#' @inheritParams code_outcome
#' @inheritParams learn_outcome
#' @param flow A list, from `count_flow()`.
#' @returns `NULL`, invisibly.
#' @noRd
check_event_applies <- function(outcome, event, flow) {
  if (outcome$type != "binary" && !is.null(event) && !identical(event, any_event)) {
    counts <- if (!is.null(flow$classes)) rlang::set_names(flow$classes, outcome$levels)
    stop_prognos(c(
      "An {.arg event} is for an outcome with two values, and {.var {outcome$name}} has more.",
      x = if (!is.null(counts)) "It has {format_classes(counts)}.",
      i = "Make a value that means unknown {.code NA}, or define the event in the formula, as in \\
           {.code I(stay > 7) ~ .} or {.code I(state == \"dead\") ~ .}"
    ))
  }
}

#' @param spec The outcome's spec, with two levels.
#' @inheritParams learn_outcome
#' @inheritParams format_classes
#' @returns An integer: the position of the event among the levels.
#' @noRd
find_event <- function(spec, event, counts) {
  if (identical(event, any_event)) {
    return(2L)
  }
  if (is.null(event)) {
    for (spelling in list(fold_case(spec$levels), names(sort(spec$codes)))) {
      for (words in flag_words) {
        if (setequal(spelling, words)) {
          return(match(words[[2]], spelling))
        }
      }
    }
    stop_prognos(c(
      "Say which value of {.var {spec$name}} is the {.arg event}.",
      i = "It has {format_classes(counts)}."
    ))
  }
  position <- if (is.atomic(event) && length(event) == 1) {
    tryCatch(read_column(event, spec, 1L) + 1, prognos_error = function(e) NA)
  }
  if (is.null(position) || is.na(position)) {
    stop_prognos(c(
      "{.arg event} must be one value of {.var {spec$name}}, not {describe_value(event)}.",
      i = "It has {format_classes(counts)}."
    ))
  }
  as.integer(position)
}

#' @inheritParams code_outcome
#' @param values Double vector: the outcome's values.
#' @returns A list: the outcome as src/bindings/unpack.h reads it.
#' @noRd
core_outcome <- function(outcome, values) {
  list(
    values = values,
    kind = match(outcome$type, outcome_types) - 1L,
    n_classes = length(outcome$levels)
  )
}

#' @inheritParams code_outcome
#' @returns An integer: how many numbers a prediction has.
#' @noRd
prediction_width <- function(outcome) {
  if (outcome$type == "multiclass") length(outcome$levels) else 1L
}

#' @inheritParams core_outcome
#' @returns A factor with the outcome's levels, or the numbers.
#' @noRd
restore_outcome <- function(outcome, values) {
  if (outcome$type == "numeric") {
    return(values)
  }
  structure(
    as.integer(code_outcome(outcome, values) + 1),
    levels = outcome$levels,
    class = "factor"
  )
}

#' @inheritParams code_outcome
#' @param predicted Matrix of predictions.
#' @param threshold Numeric vector: for two classes, the least risk that counts as the event.
#' @returns Double vector: the values of the predicted classes.
#' @noRd
predicted_classes <- function(outcome, predicted, threshold = 0.5) {
  if (outcome$type == "binary") {
    as.double(predicted >= threshold)
  } else {
    max.col(t(predicted), "first") - 1
  }
}

#' @inheritParams predicted_classes
#' @returns Named list: the `.pred_<level>` columns, or `.pred`.
#' @noRd
prediction_columns <- function(outcome, predicted) {
  columns <- lapply(seq_len(nrow(predicted)), function(k) predicted[k, ])
  if (outcome$type == "binary") {
    columns <- append(columns, list(1 - columns[[1]]), 2 - outcome$event)
  }
  rlang::set_names(columns, prediction_names(outcome))
}

#' @inheritParams code_outcome
#' @returns Character vector: the names of `predict()`'s columns.
#' @noRd
prediction_names <- function(outcome) {
  if (outcome$type == "numeric") ".pred" else paste0(".pred_", outcome$levels)
}

#' Read predictions that were made elsewhere
#'
#' @param x A vector of risks or numbers, or a matrix or data frame with a column for each class,
#'   named as the class or as `predict()` names it.
#' @inheritParams code_outcome
#' @param n Integer: the rows expected.
#' @param what String: what to call `x` in errors.
#' @returns Matrix of predictions.
#' @noRd
read_predictions <- function(x, outcome, n, what) {
  if (NROW(x) != n) {
    stop_prognos("{what} has {NROW(x)} value{?s}, but {cli::qty(n)}there {?is/are} {n} row{?s}.")
  }
  if (NCOL(x) > 1 || is.data.frame(x) || outcome$type == "multiclass") {
    x <- pick_prediction_columns(x, outcome, what)
  }
  if (!is.numeric(x)) {
    stop_prognos("{what} must be numeric, not {.obj_type_friendly {x}}.")
  }
  predicted <- matrix(as.double(x), ncol = n, byrow = TRUE)
  limits <- if (outcome$type == "numeric") c(-1, 1) * largest_number else c(0, 1)
  if (anyNA(predicted) || min(predicted) < limits[1] || max(predicted) > limits[2]) {
    wrong <- which(is.na(predicted) | predicted < limits[1] | predicted > limits[2])[1]
    stop_prognos(c(
      "{what} is {predicted[wrong]} in row {col(predicted)[wrong]}.",
      i = if (is.na(predicted[wrong])) {
        "Leave out the patients who have no prediction, and say how many they were."
      } else if (outcome$type != "numeric") {
        "Every row needs a risk from 0 to 1."
      }
    ))
  }
  unbalanced <- if (nrow(predicted) > 1) which(abs(colSums(predicted) - 1) > 0.02)
  if (length(unbalanced) > 0) {
    stop_prognos("{what} does not sum to 1 in row {unbalanced[1]}.")
  }
  predicted
}

#' @inheritParams read_predictions
#' @returns A matrix with the event's column, or each class's in order, or the number's.
#' @noRd
pick_prediction_columns <- function(x, outcome, what) {
  colnames(x) <- if (!is.null(colnames(x))) as_utf8(colnames(x))
  wanted <- outcome$event %||% seq_len(prediction_width(outcome))
  position <- first_known(
    match(prediction_names(outcome)[wanted], colnames(x)),
    match(outcome$levels[wanted] %||% NA, colnames(x))
  )
  is_other_class <- any(colnames(x) %in% c(prediction_names(outcome), outcome$levels))
  if (NCOL(x) == 1 && length(wanted) == 1 && !is_other_class) {
    position <- 1
  }
  if (anyNA(position)) {
    stop_prognos(
      "{what} needs {cli::qty(length(wanted))}{?a column/columns} called \\
       {.var {prediction_names(outcome)[wanted]}}."
    )
  }
  as.matrix(as.data.frame(x)[position])
}

#' @param values Double vector of classes from 0, or `NA`.
#' @param n_classes Integer.
#' @returns Integer vector: the rows in each class.
#' @noRd
count_classes <- function(values, n_classes) {
  later <- tabulate(values, n_classes - 1)
  c(length(values) - (if (anyNA(values)) sum(is.na(values)) else 0L) - sum(later), later)
}
