# A variable is a column, or a term such as log(x). It is a column's spec (column-spec.R) with,
# for a term, the expression `expr` and the specs of its `inputs`.

#' @param expr An expression from the formula.
#' @param data A data frame: the rows to learn from.
#' @param rows Integer vector: their numbers in the user's table.
#' @param env Environment of the formula.
#' @returns A list: the `variable`, and its `values` as `read_column()` gives them.
#' @noRd
learn_predictor <- function(expr, data, rows, env) {
  if (is.symbol(expr)) {
    name <- as.character(expr)
    column <- data[[name]]
    variable <- learn_column(column, name)
  } else {
    name <- deparse1(expr)
    expr <- freeze_term(expr, name, names(data), env)
    inputs <- learn_inputs(expr, data, rows)
    expr <- align_comparisons(expr, inputs)
    column <- evaluate_term(expr, name, read_inputs(inputs, data, rows))
    variable <- c(learn_column(column, name), list(expr = expr, inputs = inputs))
  }
  values <- read_column(column, variable, rows)
  if (variable$kind %in% c("nominal", "ordinal")) {
    check_categories(column, variable, values)
  }
  list(variable = with_range(variable, values), values = values)
}

#' Labelled columns enter a term as their codes, as they do in R
#'
#' @inheritParams learn_predictor
#' @returns Named list: the specs of the columns in `expr`.
#' @noRd
learn_inputs <- function(expr, data, rows) {
  lapply(rlang::set_names(intersect(all.vars(expr), names(data))), function(name) {
    spec <- learn_column(data[[name]], name, use_labels = FALSE)
    spec$is_text <- is.character(data[[name]])
    with_range(spec, read_column(data[[name]], spec, rows))
  })
}

#' @param spec A spec, a list.
#' @param values Double vector: the column's training values.
#' @returns `spec`, with its `range` if it is a quantity.
#' @noRd
with_range <- function(spec, values) {
  if (!spec$kind %in% category_kinds && !all(is.na(values))) {
    spec$range <- range(values, na.rm = TRUE)
  }
  spec
}

#' @param inputs Named list of specs.
#' @inheritParams learn_predictor
#' @returns Named list of clean columns.
#' @noRd
read_inputs <- function(inputs, data, rows) {
  lapply(inputs, function(spec) {
    column <- restore_column(read_column(.subset2(data, spec$name), spec, rows), spec)
    if (spec$is_text) as.character(column) else column
  })
}

#' @param variable A list, from `learn_predictor()`.
#' @inheritParams learn_predictor
#' @returns Double vector, as `read_column()` gives.
#' @noRd
read_variable <- function(variable, data, rows) {
  column <- if (is.null(variable$expr)) {
    .subset2(data, variable$name)
  } else {
    evaluate_term(variable$expr, variable$name, read_inputs(variable$inputs, data, rows))
  }
  read_column(column, variable, rows)
}

#' @param variable A list, from `learn_predictor()`.
#' @returns Character vector: the columns that it is made from.
#' @noRd
source_columns <- function(variable) {
  if (is.null(variable$expr)) variable$name else names(variable$inputs)
}

#' @param variables List of variables, each with its `id`.
#' @param columns List of double vectors: their values.
#' @returns A list: the table as src/bindings/unpack.h reads it.
#' @noRd
core_table <- function(variables, columns) {
  kinds <- c(number = 0L, date = 0L, duration = 0L, logical = 1L, nominal = 1L, ordinal = 2L)
  kind <- kinds[vapply(variables, `[[`, "", "kind")]
  list(
    columns = columns,
    n_rows = length(columns[[1]]),
    kind = kind,
    # A category that is missing throughout still needs a level to be filled with.
    n_levels = pmax(lengths(lapply(variables, `[[`, "levels")), as.integer(kind > 0)),
    variable = vapply(variables, `[[`, 0L, "id")
  )
}
