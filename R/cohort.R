#' Tables and formulas that prognos takes
#'
#' Every data frame, tibble and data.table is read by the same rules, for fitting and for
#' predicting. prognos reads no files.
#'
#' @section Columns:
#' * Numbers: numbers. `NaN` is missing; an infinite value, one beyond 1e100, or a column that
#'   varies by less than 1e-100, is an error.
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
#' Outer spaces are trimmed, blank text is missing and unused levels are dropped. Spellings are
#' merged if they differ only in the Unicode form of their letters, in invisible characters or
#' repeated spaces, or by a closing stop or comma. Case is merged
#' for yes and no, and for the lower, UPPER and Title forms of a word of three letters or more.
#' Other values that differ only in case, such as the genotypes "AA" and "Aa", stay apart in a
#' factor and are an error in text. A level that a training part lacks is missing in that part.
#'
#' [audit_cohort()] lists what else is refused or noted, and [prognos-limits] how large a table can
#' be.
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
#' mathematical and rounding functions, `as.numeric()` and its kin, `factor()`, `ordered()`, `cut()`
#' with fixed breaks, the [clinical groupings][cut_bmi], and for date-times `difftime()` with its
#' `units`. Its constants are stored in the model. Any other function could learn from held-out
#' rows, as `scale()`, `poly()` and `ns()` do, and is refused.
#'
#' @section New patients:
#' Columns are matched by name, and others are ignored, as are those that a selector dropped. A
#' level may be typed in another case if only one fits; one that training never saw is an error. A
#' missing value is imputed as in training. A number outside the training range gets a prediction
#' and a warning.
#'
#' @name prognos-data
NULL

#' The one way in for a training table
#'
#' @inheritParams run_study
#' @param design_column `NULL`, or a string: a column that the design reads.
#' @param every_row Flag: read the rows without an outcome too, and audit only what can be read?
#' @returns A list. `outcome`, `variables` and `terms` describe the problem. `rows` are the rows of
#'   `data` that have an outcome, and for those there are the outcome's `values`, the variables'
#'   `columns` and the `patient`, counted from 1. `flow` has the counts to report, and `findings`
#'   the audit's. If any of those is an error the cohort may lack variables, and is not for fitting.
#' @noRd
read_cohort <- function(
  formula,
  data,
  event,
  group,
  design_column = NULL,
  keep = NULL,
  every_row = FALSE,
  threads = NULL
) {
  check_class(formula, "formula", "a formula such as `died ~ .`")
  data <- as_rows(data, "data")
  check_limit(nrow(data), most_rows, "{.arg data} has %s rows", "Give a sample of them.")
  if (!is.null(tryCatch(group, error = identity))) {
    suppressWarnings(check_column_name(group))
  }
  if (!is.null(keep) && !is.character(keep)) {
    stop_argument(keep, "the names of columns", "keep")
  }
  reserved <- c(group = group, design = design_column)
  check_columns_exist(reserved, data, "data")
  check_column_names(names(data), reserved)
  env <- environment(formula) %||% baseenv()
  parts <- read_formula(formula, data, reserved)
  check_width(length(parts$terms), "{.arg formula} has %s terms")
  outcome <- learn_outcome(parts$outcome, data, event, env)

  rows <- if (every_row) seq_len(nrow(data)) else which(!is.na(outcome$values))
  predictors <- read_predictors(parts$variables, data, rows, env, keep)
  if (is.null(group) && !every_row) {
    group <- implied_group(data, rows, setdiff(parts$removed, keep), design_column)
  }
  cohort <- list(
    outcome = outcome$outcome,
    variables = predictors$variables,
    terms = parts$terms,
    has_dot = "." %in% all.vars(formula),
    group = group,
    data = data,
    rows = rows,
    values = take_rows(outcome$values, rows, nrow(data)),
    columns = predictors$columns,
    patient = if (is.null(group)) {
      seq_along(rows)
    } else {
      read_patients(take_rows(data[[group]], rows, nrow(data)), group, rows)
    },
    n_predictors = length(parts$variables),
    findings = predictors$findings
  )
  if (every_row) {
    return(cohort)
  }
  cohort$flow <- c(
    count_flow(cohort$outcome, outcome$values, cohort$patient),
    list(incomplete = count_incomplete(cohort$columns))
  )
  cohort$findings <- settle_findings(
    stack_frames(list(
      cohort$findings,
      audit_table(cohort, design_column, resolve_threads(threads))
    )),
    keep
  )
  if (length(cohort$variables) == length(parts$variables)) {
    check_width(count_columns(cohort$variables, parts$terms, less = 0))
  }
  cohort
}

#' @param expressions List: the formula's variables.
#' @param data A data frame.
#' @param rows Integer vector: the rows to learn from.
#' @param env Environment of the formula.
#' @inheritParams run_study
#' @returns A list: the `variables` that are fit to use with their `columns`, and `findings` on the
#'   rest.
#' @noRd
read_predictors <- function(expressions, data, rows, env, keep) {
  is_term <- !vapply(expressions, is.symbol, NA)
  names <- character(length(expressions))
  names[!is_term] <- vapply(expressions[!is_term], as.character, "")
  names[is_term] <- vapply(expressions[is_term], deparse1, "")
  check_columns_exist(setdiff(keep, names), data, "data")
  expressions[is_term] <- Map(
    freeze_term,
    expressions[is_term],
    names[is_term],
    list(names(data)),
    list(env)
  )
  needed <- c(names, unlist(lapply(expressions[is_term], all.vars)))
  kept <- as.list(data)[names(data) %in% needed]
  if (length(rows) < nrow(data)) {
    kept <- lapply(kept, take_rows, rows, nrow(data))
  }
  plain <- read_plain_numbers(kept[match(replace(names, is_term, NA), names(kept))])
  learn <- function(j) learn_predictor(expressions[[j]], names[[j]], kept, rows)
  learn_or_note <- function(j) {
    tryCatch(learn(j), prognos_error = function(e) {
      list(finding = finding(names[[j]], "unreadable", message_of(e), "error"))
    })
  }
  others <- which(!plain$is_plain)
  read <- vector("list", length(names))
  # Catching each column's errors is slow, so it is done only once there has been one.
  read[others] <- tryCatch(lapply(others, learn), prognos_error = function(e) {
    lapply(others, learn_or_note)
  })
  read[plain$is_plain] <- learn_plain_numbers(names[plain$is_plain], plain)
  findings <- lapply(read[others], `[[`, "finding")
  findings <- settle_findings(
    stack_frames(c(list(finding()), findings[lengths(findings) > 0])),
    keep
  )
  usable <- which(!names %in% findings$variable[findings$severity == "error"])
  list(
    variables = lapply(usable, function(j) c(read[[j]]$variable, id = j - 1L)),
    columns = lapply(read[usable], `[[`, "values"),
    findings = findings
  )
}

#' @param findings A data frame of findings.
#' @inheritParams run_study
#' @returns Them, with errors in kept columns as notes, and nothing more on a column that has an
#'   error.
#' @noRd
settle_findings <- function(findings, keep) {
  if (!"error" %in% findings$severity) {
    return(findings)
  }
  findings$severity[findings$variable %in% keep & findings$problem != "unreadable"] <- "note"
  is_error <- findings$severity == "error"
  precedence <- order(findings$problem != "repeated patients")
  first <- precedence[is_error[precedence]][
    !duplicated(findings$variable[precedence[is_error[precedence]]])
  ]
  new_frame(lapply(
    findings,
    `[`,
    c(sort(first), which(!findings$variable %in% findings$variable[is_error]))
  ))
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

#' @inheritParams as_plain_frame
#' @returns A base data frame that has rows.
#' @noRd
as_rows <- function(data, arg) {
  data <- as_plain_frame(data, arg)
  if (nrow(data) == 0) {
    stop_prognos("{.arg {arg}} has no rows.")
  }
  data
}

#' @param x A column.
#' @param rows Integer vector.
#' @param n_rows Integer: if there are this many `rows`, they are all the table's, in order.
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
