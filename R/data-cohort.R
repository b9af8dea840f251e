# A cohort is a table as a blueprint (data-blueprint.R) reads it: a list of that blueprint's
# `outcome`, `variables` and `terms`, with
#   data, rows  the table, and those of its rows that were read
#   values      the outcome's, in those rows
#   columns     the variables', in those rows
#   patient     whose each row is, from 1, by the column `group`
#   flow        the counts to report
# Reading judges nothing: see audit.R.

#' Learn a blueprint from a training table, and read that table by it
#'
#' @inheritParams run_study
#' @param design_column `NULL`, or a string: a column that the design reads.
#' @param every_row Flag: read the rows without an outcome too?
#' @returns A cohort. It also has the `design_column`, the names that the formula `lists` and those
#'   that are only `removed`, and for each predictor that could not be read the reason, as
#'   `unreadable`.
#' @noRd
read_cohort <- function(
  formula,
  data,
  event,
  group,
  design_column = NULL,
  keep = NULL,
  every_row = FALSE
) {
  check_class(formula, "formula", "a formula such as `died ~ .`")
  table <- as_rows(data, "data")
  check_limit(nrow(table), most_rows, "{.arg data} has %s rows", "Give a sample of them.")
  group <- check_group(group, table, "data")
  reserved <- c(group = setdiff(group, inferred_group), design = design_column)
  check_columns_exist(reserved, table, "data")
  check_column_names(names(table), reserved)
  parts <- read_formula(formula, table, reserved)
  learned <- learn_blueprint(parts, table, event, environment(formula), keep, every_row)
  c(
    new_cohort(learned$blueprint, table, learned$rows, learned$values, learned$columns, group),
    list(
      design_column = design_column,
      lists = names_in(formula[[3]]),
      removed = parts$removed,
      unreadable = learned$unreadable
    )
  )
}

#' Read other patients, with their outcomes, by a model's blueprint
#'
#' @param blueprint A blueprint.
#' @param table A data frame.
#' @inheritParams run_study
#' @returns A cohort.
#' @noRd
read_new_cohort <- function(blueprint, table, group) {
  values <- read_outcome(blueprint$outcome, table)
  rows <- which(!is.na(values))
  if (length(rows) == 0) {
    stop_prognos("The outcome is missing in every row.")
  }
  columns <- lapply(read_predictors(blueprint$variables, table), take_rows, rows, nrow(table))
  new_cohort(blueprint, table, rows, values, columns, group)
}

#' @inheritParams read_new_cohort
#' @param rows Integer vector: the rows that are read.
#' @param values Double vector: the outcome's, in every row of `table`.
#' @param columns List of double vectors: the variables', in `rows`.
#' @returns A cohort.
#' @noRd
new_cohort <- function(blueprint, table, rows, values, columns, group) {
  cohort <- c(
    blueprint,
    list(
      data = table,
      rows = rows,
      values = take_rows(values, rows, nrow(table)),
      columns = columns
    )
  )
  cohort$flow <- c(
    count_flow(blueprint$outcome, values, seq_along(rows)),
    list(incomplete = count_incomplete(columns))
  )
  with_group(cohort, group)
}

#' @param cohort A cohort.
#' @param is_kept Logical vector, by variable.
#' @returns It, with only those variables. It is then for looking at, not for fitting.
#' @noRd
keep_variables <- function(cohort, is_kept) {
  cohort[c("variables", "columns")] <- lapply(cohort[c("variables", "columns")], `[`, is_kept)
  cohort
}

#' @param variables List of variables.
#' @param terms List of terms, from `read_formula()`.
#' @param less Integer: 1 to count a category's free parameters, or 0 for its indicators.
#' @returns A number: the columns that the terms come to.
#' @noRd
count_columns <- function(variables, terms, less) {
  n_levels <- lengths(lapply(variables, `[[`, "levels"))
  width <- ifelse(n_levels > 2, n_levels - less, 1)
  members <- lapply(terms, `[[`, "variables")
  is_main <- lengths(members) == 1
  sum(width[unlist(members[is_main])], vapply(members[!is_main], function(own) prod(width[own]), 0))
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
      list(classes = count_classes(code_outcome(outcome, values), length(outcome$levels)))
    }
  )
}

#' @param columns List of double vectors.
#' @returns An integer: the rows that miss a value.
#' @noRd
count_incomplete <- function(columns) {
  sum(Reduce(`|`, lapply(Filter(anyNA, columns), is.na), FALSE))
}
