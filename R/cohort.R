#' Tables and formulas that prognos takes
#'
#' Every data frame, tibble and data.table is read by the same rules, for fitting and for
#' predicting. prognos reads no files.
#'
#' @section Columns:
#' * Numbers: numbers. `NaN` is missing; an infinite value, or one beyond 1e100, is an error.
#' * Logicals, text, factors: categories: an indicator for each level, or one if there are two.
#' * Ordered factors: an "at least this level" indicator for each level but the lowest.
#' * Dates and date-times: days, by the column's own clock.
#' * Durations: numbers, in the units of the training column.
#' * haven's labelled columns: categories if every observed value has a label, else numbers.
#'   Declared missing codes are missing.
#'
#' Any column name works, if it is unique. Rows without an outcome are left out and counted; no
#' other row is ever dropped.
#'
#' @section Text:
#' Outer spaces are trimmed, blank text is missing and unused levels are dropped. Case is merged
#' for yes and no, and for the lower, UPPER and Title forms of a word of three letters or more.
#' Other values that differ only in case, such as the genotypes "AA" and "Aa", stay apart in a
#' factor and are an error in text. A level that a training part lacks is missing in that part.
#'
#' Numbers that were read as text are an error. So is a category with over 1,000 levels, or with
#' over 20 that mostly occur once or twice, since it is an identifier or free text. A numeric
#' identifier is not detected: give it as `group`, or subtract it in the formula.
#'
#' @section Outcome:
#' Two values are a binary outcome. Its event is known for logicals, 0/1, yes/no, y/n and true/false
#' (T/F), in any case or level order; otherwise give `event`. A factor or text with more values, up
#' to 20, is multiclass. Other numbers are numeric, so make coded classes a factor. A time to event
#' is refused. The left side of the formula may compute the outcome, as in `I(stay > 7) ~ .`.
#'
#' @section Formulas:
#' `.`, `-`, `:`, `*` and `^` work as in [lm()]. Interactions are formed after imputation. A term
#' may use arithmetic, comparisons, `%in%`, `ifelse()`, `is.na()`, `pmin()`, `pmax()`, base R's
#' mathematical and rounding functions, `as.numeric()` and its kin, `factor()`, `ordered()`, and
#' `cut()` with fixed breaks. Its constants are stored in the model. Any other function could learn
#' from held-out rows, as `scale()`, `poly()` and `ns()` do, and is refused. The terms may come to
#' at most 10,000 columns.
#'
#' @section New patients:
#' Columns are matched by name, and others are ignored. A level may be typed in another case if only
#' one fits; one that training never saw is an error. A missing value is imputed as in training. A
#' number outside the training range gets a prediction and a warning.
#'
#' @name prognos-data
NULL

most_encoded_columns <- 10000

#' The one way in for a training table
#'
#' @inheritParams run_study
#' @param design_column `NULL`, or a string: a column that the design reads.
#' @returns A list. `outcome`, `variables` and `terms` describe the problem. `rows` are the rows of
#'   `data` that have an outcome, and for those there are the outcome's `values`, the variables'
#'   `columns` and the `patient`, counted from 1. `flow` has the counts to report.
#' @noRd
read_cohort <- function(formula, data, event, group, design_column = NULL) {
  check_class(formula, "formula", "a formula such as `died ~ .`")
  data <- as_plain_frame(data, "data")
  if (nrow(data) == 0) {
    stop_prognos("{.arg data} has no rows.")
  }
  if (!is.null(tryCatch(group, error = identity))) {
    suppressWarnings(check_column_name(group))
  }
  reserved <- c(group = group, design = design_column)
  check_columns_exist(reserved, data, "data")
  check_column_names(names(data), reserved)
  env <- environment(formula) %||% baseenv()
  parts <- read_formula(formula, data, reserved)
  outcome <- learn_outcome(parts$outcome, data, event, env)

  rows <- which(!is.na(outcome$values))
  needed <- names(data) %in% c(group, unlist(lapply(parts$variables, all.vars)))
  kept <- lapply(as.list(data)[needed], take_rows, rows, nrow(data))
  predictors <- lapply(parts$variables, learn_predictor, kept, rows, env)
  variables <- Map(function(p, id) c(p$variable, id = id), predictors, seq_along(predictors) - 1L)
  check_encoded_size(variables, parts$terms)

  cohort <- list(
    outcome = outcome$outcome,
    variables = variables,
    terms = parts$terms,
    group = group,
    data = data,
    rows = rows,
    values = outcome$values[rows],
    columns = lapply(predictors, `[[`, "values"),
    patient = if (is.null(group)) seq_along(rows) else read_patients(kept[[group]], group, rows)
  )
  c(
    cohort,
    list(
      flow = c(
        count_flow(cohort$outcome, outcome$values, cohort$patient),
        list(incomplete = count_incomplete(cohort$columns))
      )
    )
  )
}

#' @param data What the user gave as a table.
#' @param arg String: the argument's name.
#' @returns A base data frame, whatever methods the table's own class has.
#' @noRd
as_plain_frame <- function(data, arg) {
  check_class(data, "data.frame", "a data frame", arg)
  # A data.table's columns can be changed in place, so a study must not share them.
  columns <- if (inherits(data, "data.table")) rlang::duplicate(data) else data
  attributes(columns) <- list(
    names = names(data),
    class = "data.frame",
    row.names = .set_row_names(nrow(data))
  )
  columns
}

#' @param x A column.
#' @param rows Integer vector.
#' @param n_rows Integer: the rows of the table.
#' @returns Those rows of `x`, with its labels and class even where `[` would drop them.
#' @noRd
take_rows <- function(x, rows, n_rows) {
  if (length(rows) == n_rows || !is.atomic(x) || NCOL(x) != 1) {
    return(if (inherits(x, "POSIXlt")) x[rows] else x)
  }
  taken <- .subset(x, rows)
  kept <- attributes(x)
  attributes(taken) <- kept[!names(kept) %in% c("names", "dim", "dimnames", "tsp")]
  taken
}

#' @param ids A column of patient ids.
#' @param name String: its name.
#' @param rows Integer vector: the rows' numbers in the user's table.
#' @returns Integer vector that numbers the patients in order of appearance.
#' @noRd
read_patients <- function(ids, name, rows) {
  ids <- as_plain_column(ids, name)
  ids <- without_labels(ids, declared_missing(ids))
  if (is.character(ids) || is.factor(ids)) {
    ids <- tidy_text(as.character(ids), name)
  }
  if (anyNA(ids)) {
    stop_prognos("The {.arg group} {.var {name}} is missing in row {rows[is.na(ids)][1]}.")
  }
  if (inherits(ids, "integer64")) {
    ids <- as.character(ids)
  }
  match(ids, unique(ids))
}

#' @param variables List of variables.
#' @param terms List of terms, from `read_formula()`.
#' @param less Integer: 1 to count a category's free parameters, or 0 for its indicators.
#' @returns A number: the columns that the terms come to.
#' @noRd
count_columns <- function(variables, terms, less) {
  n_levels <- lengths(lapply(variables, `[[`, "levels"))
  width <- ifelse(n_levels > 2, n_levels - less, 1)
  sum(vapply(terms, function(term) prod(width[term$variables]), 0))
}

#' @inheritParams count_columns
#' @returns `NULL`, invisibly.
#' @noRd
check_encoded_size <- function(variables, terms) {
  total <- count_columns(variables, terms, less = 0)
  if (total > most_encoded_columns) {
    stop_prognos(c(
      "{.arg formula} comes to {format_count(total)} columns, and the limit is \\
       {format_count(most_encoded_columns)}.",
      i = "Use fewer variables or interactions, or pool levels."
    ))
  }
}

#' @param outcome An outcome, a list.
#' @param values Double vector: its values, with `NA` for the rows that are left out.
#' @param patient Integer vector: the patient of each other row, from 1.
#' @returns Named list of counts, and of the `classes` or the outcome's `mean` and `sd`.
#' @noRd
count_flow <- function(outcome, values, patient) {
  c(
    list(
      rows = length(patient),
      left_out = length(values) - length(patient),
      patients = max(patient)
    ),
    if (outcome$type == "numeric") {
      list(mean = mean(values, na.rm = TRUE), sd = stats::sd(values, na.rm = TRUE))
    } else {
      list(classes = tabulate(code_outcome(outcome, values) + 1, length(outcome$levels)))
    }
  )
}

#' @param columns List of double vectors.
#' @returns An integer: the rows that miss a value.
#' @noRd
count_incomplete <- function(columns) {
  sum(Reduce(`|`, lapply(Filter(anyNA, columns), is.na), FALSE))
}
