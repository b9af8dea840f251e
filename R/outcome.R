#' Read the outcome of every row
#'
#' @param expr An expression: the left side of the formula.
#' @param data A data frame.
#' @param event `NULL`, or the value that the user named as the event.
#' @param env Environment of the formula.
#' @returns A list. `outcome` describes it: `name`, `kind`, `levels`, the position of the `event`
#'   and the spellings `merged`. `values` is 1 for an event, else 0, or `NA`.
#' @noRd
learn_outcome <- function(expr, data, event, env) {
  rows <- seq_len(nrow(data))
  name <- if (is.symbol(expr)) as.character(expr) else deparse1(expr)
  column <- if (is.symbol(expr)) {
    data[[name]]
  } else {
    inputs <- learn_inputs(expr, data, rows)
    evaluate_term(align_comparisons(expr, inputs), name, read_inputs(inputs, data, rows), env)
  }
  if (inherits(column, "Surv")) {
    stop_prognos("The outcome {.code {name}} is a time to event, which prognos does not model.")
  }
  if (NROW(column) != nrow(data)) {
    stop_prognos("The outcome {.code {name}} must have one value for each row of {.arg data}.")
  }

  spec <- learn_column(column, name)
  values <- read_column(column, spec, rows)
  observed <- sort(unique(values))
  classes <- match(values, observed)
  levels <- if (is.null(spec$levels)) as_level_text(observed) else spec$levels[observed + 1]
  counts <- rlang::set_names(tabulate(classes, length(levels)), levels)
  check_two_classes(name, counts, is_number = is.null(spec$levels))
  spec[c("kind", "levels")] <- list("nominal", levels)
  event <- find_event(spec, event, counts)
  list(
    outcome = c(spec[names(spec) != "kind"], list(kind = "binary", event = event)),
    values = as.double(classes == event)
  )
}

#' @param counts Named integer vector: the rows of each class.
#' @returns A string that lists the first few classes with their counts.
#' @noRd
format_classes <- function(counts) {
  shown <- paste0(encodeString(names(counts), quote = "\""), " (", counts, ")")
  toString(c(utils::head(shown, 8), if (length(shown) > 8) "..."))
}

#' @param name String: the outcome.
#' @inheritParams format_classes
#' @param is_number Flag.
#' @returns `NULL`, invisibly.
#' @noRd
check_two_classes <- function(name, counts, is_number) {
  if (length(counts) == 0) stop_prognos("The outcome {.var {name}} is missing in every row.")
  if (length(counts) != 2) {
    stop_prognos(c(
      "The outcome {.var {name}} must have two values, not {length(counts)}.",
      x = "It has {format_classes(counts)}.",
      i = if (length(counts) > 2) {
        paste(
          "Make a value that means unknown {.code NA}, or define the event in the formula, as in",
          if (is_number) "{.code I(stay > 7) ~ .}" else "{.code I(state == \"dead\") ~ .}"
        )
      }
    ))
  }
}

#' @param spec The outcome's spec, with two levels.
#' @param event `NULL`, or the value that the user named.
#' @inheritParams format_classes
#' @returns An integer: the position of the event among the levels.
#' @noRd
find_event <- function(spec, event, counts) {
  if (is.null(event)) {
    for (spelling in list(tolower(spec$levels), names(sort(spec$codes)))) {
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

#' @param values Double vector: 1 for an event, else 0.
#' @returns A list: the outcome as src/bindings/unpack.h reads it.
#' @noRd
core_outcome <- function(values) {
  list(values = values, kind = 0L, n_classes = 2L)
}

#' @param outcome A list, from `learn_outcome()`.
#' @param is_event Logical vector.
#' @returns A factor with the outcome's levels.
#' @noRd
as_classes <- function(outcome, is_event) {
  codes <- c(3L - outcome$event, outcome$event)[is_event + 1]
  structure(codes, levels = outcome$levels, class = "factor")
}

#' @inheritParams as_classes
#' @param risk Double vector: the event's probability.
#' @returns Named list: the `.pred_<level>` columns.
#' @noRd
probability_columns <- function(outcome, risk) {
  columns <- if (outcome$event == 2) list(1 - risk, risk) else list(risk, 1 - risk)
  names(columns) <- paste0(".pred_", outcome$levels)
  columns
}
