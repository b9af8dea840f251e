# A variable is a column, or a term such as log(x). It is a column's spec (column-spec.R) with its
# `id` and, for a term, the expression `expr` and the specs of its `inputs`.

# Added to a variable's id, it makes that of the indicator of its gaps; as in src/core/table.h.
gap_flag <- 1000000L

#' @param expr An expression from the formula, frozen if it is a term.
#' @param name String: its text.
#' @param data A data frame: the rows to learn from.
#' @param rows Integer vector: their numbers in the user's table.
#' @returns A list: the `variable`, its `values` as `read_column()` gives them, and any `finding`.
#' @noRd
learn_predictor <- function(expr, name, data, rows) {
  if (is.symbol(expr)) {
    column <- .subset2(data, name)
    variable <- with_label(learn_column(column, name), column)
  } else {
    inputs <- learn_inputs(expr, data, rows)
    expr <- align_comparisons(expr, inputs)
    column <- evaluate_term(expr, name, read_inputs(inputs, data, rows))
    variable <- c(learn_column(column, name), list(expr = expr, inputs = inputs))
  }
  values <- read_column(column, variable, rows)
  list(
    variable = with_range(variable, values),
    values = values,
    finding = if (variable$kind %in% c("nominal", "ordinal")) {
      audit_categories(column, variable, values)
    }
  )
}

#' @param names Character vector: columns that hold plain numbers.
#' @param plain A list: what `read_plain_numbers()` made of them.
#' @returns A list with, for each, what `learn_predictor()` would give.
#' @noRd
learn_plain_numbers <- function(names, plain) {
  lapply(seq_along(names), function(j) {
    variable <- list(name = names[[j]], kind = "number")
    variable$range <- as_range(plain$lowest[[j]], plain$highest[[j]])
    list(variable = variable, values = plain$values[[j]])
  })
}

#' Columns enter a term as they would in R: labelled ones as their codes, and factors with all their
#' declared levels.
#'
#' @inheritParams learn_predictor
#' @returns Named list: the specs of the columns in `expr`.
#' @noRd
learn_inputs <- function(expr, data, rows) {
  lapply(rlang::set_names(intersect(all.vars(expr), names(data))), function(name) {
    column <- data[[name]]
    declared <- if (is.factor(column)) {
      factor(levels(column), levels(column), ordered = is.ordered(column))
    }
    spec <- learn_column(
      if (is.factor(column)) c(column, declared) else column,
      name,
      use_labels = FALSE
    )
    spec[c("is_text", "has_time")] <- list(is.character(column), inherits(column, "POSIXt"))
    spec$labels <- value_labels(column)
    spec$zone <- if (spec$has_time) attr(column, "tzone")[1] %||% ""
    with_range(with_label(spec, column), read_column(column, spec, rows))
  })
}

#' @param spec A spec, a list.
#' @param column The column that it describes.
#' @returns `spec`, with the column's label as its `title` if it has one, as those from haven do.
#' @noRd
with_label <- function(spec, column) {
  label <- attr(column, "label", exact = TRUE)
  if (rlang::is_string(label) && nzchar(label)) c(spec, title = label) else spec
}

#' @param spec A spec, a list.
#' @param values Double vector: the column's training values.
#' @returns `spec`, with its `range` if it is a quantity.
#' @noRd
with_range <- function(spec, values) {
  spec$range <- if (is.null(spec$levels)) do.call(as_range, find_ranges(list(values)))
  spec
}

#' @param lowest,highest Numbers, from `find_ranges()`.
#' @returns Both, or `NULL` for a column that has no values.
#' @noRd
as_range <- function(lowest, highest) {
  if (lowest <= highest) c(lowest, highest)
}

#' @param inputs Named list of specs.
#' @inheritParams learn_predictor
#' @returns Named list of clean columns.
#' @noRd
read_inputs <- function(inputs, data, rows) {
  lapply(inputs, function(spec) {
    given <- .subset2(data, spec$name)
    labels <- value_labels(given)
    recoded <- names(labels)[which(labels != spec$labels[names(labels)] %||% NA)]
    if (length(recoded) > 0) {
      stop_prognos(
        "In {.var {spec$name}}, {.val {recoded[1]}} has another code than in training, and a \\
         term uses the codes."
      )
    }
    values <- read_column(given, spec, rows)
    if (spec$has_time) {
      return(if (inherits(given, "POSIXt")) as.POSIXct(given) else .POSIXct(values * 86400, "UTC"))
    }
    column <- restore_column(values, spec)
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

#' @inheritParams variable_names
#' @inheritParams learn_predictor
#' @returns List of double vectors: `read_variable()` of each.
#' @noRd
read_variables <- function(variables, data, rows) {
  names <- variable_names(variables)
  needs_reading <- vapply(variables, `[[`, "", "kind") != "number" |
    are_terms(variables) |
    lengths(lapply(variables, `[[`, "missing")) > 0
  plain <- read_plain_numbers(.subset(data, match(replace(names, needs_reading, NA), names(data))))
  columns <- vector("list", length(variables))
  columns[plain$is_plain] <- plain$values
  columns[!plain$is_plain] <- lapply(variables[!plain$is_plain], read_variable, data, rows)
  columns
}

#' @inheritParams variable_names
#' @returns Logical vector: is each computed from columns?
#' @noRd
are_terms <- function(variables) {
  lengths(lapply(variables, `[[`, "expr")) > 0
}

#' @inheritParams variable_names
#' @returns Character vector: the distinct columns that they are made from.
#' @noRd
all_source_columns <- function(variables) {
  sources <- lapply(variables, `[[`, "name")
  is_term <- are_terms(variables)
  sources[is_term] <- lapply(variables[is_term], source_columns)
  unique(unlist(sources))
}

#' @param variable A list, from `learn_predictor()`.
#' @returns Character vector: the columns that it is made from.
#' @noRd
source_columns <- function(variable) {
  if (is.null(variable$expr)) variable$name else names(variable$inputs)
}

#' @param variables List of variables.
#' @returns Character vector.
#' @noRd
variable_names <- function(variables) {
  vapply(variables, `[[`, "", "name")
}

#' @inheritParams variable_names
#' @param ids Integer vector: the variables that the core's columns stem from.
#' @returns List of those variables; an indicator of gaps is a logical one.
#' @noRd
variables_by_id <- function(variables, ids) {
  found <- variables[match(ids %% gap_flag, vapply(variables, `[[`, 0L, "id"))]
  found[ids >= gap_flag] <- lapply(found[ids >= gap_flag], function(variable) {
    list(name = sprintf("is.na(%s)", variable$name), kind = "logical", levels = c("FALSE", "TRUE"))
  })
  found
}

#' @inheritParams variable_names
#' @param columns List of double vectors: their values.
#' @param layout A list, from `core_layout()`, for a caller that has many tables of these variables.
#' @returns A list: the table as src/bindings/unpack.h reads it.
#' @noRd
core_table <- function(variables, columns, layout = core_layout(variables)) {
  c(list(columns = columns, n_rows = length(columns[[1]])), layout)
}

#' @inheritParams variable_names
#' @returns A list of integer vectors: each one's `kind`, `n_levels` and id, as `variable`.
#' @noRd
core_layout <- function(variables) {
  kinds <- c(number = 0L, date = 0L, duration = 0L, logical = 1L, nominal = 1L, ordinal = 2L)
  kind <- kinds[vapply(variables, `[[`, "", "kind")]
  list(
    kind = kind,
    # A category that is missing throughout still needs a level to be filled with.
    n_levels = pmax(lengths(lapply(variables, `[[`, "levels")), as.integer(kind > 0)),
    variable = vapply(variables, `[[`, 0L, "id")
  )
}

#' @param cohort A list, from `read_cohort()`.
#' @returns A list: its `x` and `y` for the core.
#' @noRd
core_data <- function(cohort) {
  list(
    x = core_table(cohort$variables, cohort$columns),
    y = core_outcome(cohort$outcome, cohort$values)
  )
}
