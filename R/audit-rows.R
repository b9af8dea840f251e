# The audits of repeated rows look past the formula, as an id or a date of birth is seldom in it.

# With more columns than this, the first predictors and the table's first and last others stand for all.
most_compared <- 60

#' @param cohort A cohort.
#' @returns A list, on one row of each known patient: those `positions` in the cohort; the
#'   `outcome`, with its `n_classes`; and by column, the `names`, the `columns` as doubles, their
#'   `n_levels` if they are unordered, and whether each `is_predictor`.
#' @noRd
read_row_table <- function(cohort) {
  variables <- cohort$variables
  at <- utils::head(which(!are_terms(variables)), most_compared)
  roles <- c(source_columns(cohort$outcome), cohort$group, cohort$design_column)
  others <- setdiff(names(cohort$data), c(variable_names(variables[at]), roles))
  others <- unique(c(
    utils::head(others, most_compared / 2),
    utils::tail(others, most_compared / 2)
  ))
  read <- Filter(length, lapply(rlang::set_names(others), read_other_column, cohort))
  n_levels <- lengths(lapply(variables[at], `[[`, "levels"))
  positions <- if (is.null(cohort$group)) {
    seq_along(cohort$rows)
  } else {
    which(!duplicated(cohort$patient))
  }
  take <- function(values) take_rows(values, positions, length(cohort$rows))
  names <- c(variable_names(variables[at]), names(read))
  list(
    positions = positions,
    outcome = take(cohort$values),
    n_classes = length(cohort$outcome$levels),
    names = names,
    columns = lapply(c(cohort$columns[at], lapply(unname(read), `[[`, "values")), take),
    n_levels = c(
      n_levels * (variable_kinds(variables[at]) == "nominal" | n_levels >= 10),
      vapply(unname(read), `[[`, 0L, "n_levels")
    ),
    is_predictor = names %in% all_source_columns(variables)
  )
}

#' @param name String: a column that need not be fit to be a predictor.
#' @inheritParams read_row_table
#' @returns A list of its `values` and `n_levels`, or `NULL` if it is no vector.
#' @noRd
read_other_column <- function(name, cohort) {
  x <- take_rows(cohort$data[[name]], cohort$rows, nrow(cohort$data))
  if (is.null(x) || !is.atomic(x) || isS4(x) || NCOL(x) != 1) {
    return(NULL)
  }
  if (typeof(x) %in% c("double", "integer", "logical") && !is.factor(x)) {
    values <- as.double(unclass(without_labels(x, declared_missing(x))))
    return(list(values = replace(values, which(abs(values) > largest_number), NA), n_levels = 0L))
  }
  ids <- tryCatch(number_ids(x, name), prognos_error = function(e) NULL)
  if (!is.null(ids)) list(values = ids - 1, n_levels = max(ids, 1L, na.rm = TRUE))
}

# Copies of under this share of a class raise an AUC by less than 0.01.
harmless_copies <- 0.05

#' @param survey A survey: see audit-run.R.
#' @returns `NULL`, or a data frame with one finding.
#' @noRd
audit_copies <- function(survey) {
  copies <- find_copies(survey$row_table)
  if (is.null(copies)) {
    return(NULL)
  }
  table <- survey$row_table
  classes <- if (table$n_classes > 0) table$outcome else 0 * table$outcome
  shares <- tabulate(classes[copies$rows] + 1, max(classes) + 1) / tabulate(classes + 1)
  compared <- c(copies$names, source_columns(survey$outcome))
  left <- setdiff(names(survey$data), compared)
  columns <- if (length(left) == 0) {
    survey$table_code
  } else {
    is_left <- length(left) < length(compared)
    chosen <- toString(code_for_names(if (is_left) left else compared))
    sprintf("subset(%s, select = %sc(%s))", survey$table_code, if (is_left) "-" else "", chosen)
  }
  rows <- survey$rows[table$positions[c(copies$rows[1], copies$original)]]
  finding(
    all_columns,
    "duplicated rows",
    sprintf(
      "%s of the rows %s, as row %d is of row %d, so a patient could be both trained on and tested.",
      format_count(length(copies$rows)),
      if (length(copies$rows) == 1) "is a copy" else "are copies",
      rows[1],
      rows[2]
    ),
    if (length(copies$rows) >= 3 && max(shares, na.rm = TRUE) >= harmless_copies) {
      sprintf("Drop the copies: `%1$s <- %1$s[!duplicated(%2$s), ]`.", survey$table_code, columns)
    }
  )
}

#' Equal rows are to be expected among a few coarse columns. A copy also has rare values, and has
#' the outcome of its original.
#'
#' @param table A list, from `read_row_table()`.
#' @returns `NULL`, or a list: the `rows` that are copies, the `original` of the first, and the
#'   `names` of the columns that they have in common.
#' @noRd
find_copies <- function(table) {
  # A row number may have been added since the copying.
  is_compared <- table$is_predictor
  is_compared[!is_compared] <- vapply(table$columns[!is_compared], anyDuplicated, 0L) > 0
  is_compared <- is_compared & !vapply(table$columns, is_row_number, NA)
  columns <- table$columns[is_compared]
  if (length(columns) == 0 || call_core("duplicates", list(x = core_columns(columns)))$count == 0) {
    return(NULL)
  }
  id <- vctrs::vec_group_id(vctrs::new_data_frame(rlang::set_names(columns, seq_along(columns))))
  rows <- which(duplicated(id))
  shares <- matrix(
    nrow = length(rows),
    vapply(columns, FUN.VALUE = 0 * rows, function(values) {
      own <- vctrs::vec_group_id(values)
      counts <- tabulate(own[-rows], attr(own, "n"))
      ifelse(is.na(values[rows]), 1, counts[own[rows]] / attr(id, "n"))
    })
  )
  # Columns depend on one another, so only a row's four rarest values count.
  expected <- attr(id, "n")
  for (k in seq_len(min(4, ncol(shares)))) {
    rarest <- cbind(seq_along(rows), max.col(-shares, "first"))
    expected <- expected * shares[rarest]
    shares[rarest] <- 1
  }
  is_rare <- expected < 0.005
  is_same <- table$outcome[rows] == table$outcome[match(id[rows], id)]
  if (!any(is_rare) || mean(is_same[is_rare]) < 0.9) {
    return(NULL)
  }
  rows <- rows[is_same & (is_rare | mean(is_rare) > 0.5)]
  list(rows = rows, original = match(id[rows[1]], id), names = table$names[is_compared])
}

#' @param values Double vector.
#' @returns A flag: are they whole numbers that rise down the table?
#' @noRd
is_row_number <- function(values) {
  isFALSE(is.unsorted(values, strictly = TRUE)) && all(values == round(values))
}
