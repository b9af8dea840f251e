#' Audit a cohort before modelling it
#'
#' [run_study()] and [fit_model()] run this audit, stop on its errors and print its notes.
#' `audit_cohort()` lists both without stopping.
#'
#' @section Errors:
#' These would make a result wrong. Name a column in `keep` to use it on purpose.
#'
#' * `identifier`: a predictor with a value of its own in most rows; free text, which is over 50
#'   phrases of which most occur once; whole
#'   numbers that are too regular to be measurements; or one named as a patient's id.
#' * `repeated patients`: with no `group`, a column named as a patient's id repeats. If the formula
#'   takes it out and under a tenth of the rows are repeats, as with `- ID` in [MASS::biopsy], it
#'   becomes the `group`, and the study says so.
#' * `leak`: a predictor's values or gaps give the outcome exactly, beyond chance; or it is named
#'   like a death and one of its values does. A predictor that
#'   is merely very good is not refused, as no cut-off tells a leak from a good marker.
#' * `numbers as text`: because of a decimal comma, or a marker such as "?".
#' * `missing code` in a numeric outcome, such as 9 beside 0 and 1.
#' * `unreadable`, such as an infinite value, and `too few patients` for the design. These cannot be
#'   kept.
#'
#' @section Notes:
#' `constant`; `mostly missing`; `collinear` (a correlation over 0.95, or an exact sum of others, on
#' up to 400 rows); `rare level` (under 5 rows); `missing code` (such as 999, well beyond the other
#' values); `duplicated rows`; `very strong` (it explains over half the variance); `follow-up` (its
#' name suggests that it is known only afterwards); and `spelling` (forms of one value were
#' merged).
#'
#' @inheritParams run_study
#' @returns An object with `print()` and `tidy()` methods. The latter gives a data frame:
#'   `variable`, `problem`, `detail`, and `severity`, which is `"error"` or `"note"`.
#' @examplesIf rlang::is_installed("MASS")
#' audit_cohort(low ~ ., MASS::birthwt)
#' @export
audit_cohort <- function(
  formula,
  data,
  event = NULL,
  group = NULL,
  design = design_nested(),
  keep = NULL
) {
  check_class(design, "prognos_design", "a design such as `design_nested()`")
  cohort <- read_cohort(formula, data, event, group, design[["column"]], keep)
  infeasible <- tryCatch(
    {
      with_all_inner_folds(outer_splits(design, cohort, 1L), design, cohort, 1L)
      NULL
    },
    prognos_error = function(e) {
      finding(cohort$outcome$name, "too few patients", message_of(e), "error")
    }
  )
  table <- stack_frames(c(list(cohort$findings), if (!is.null(infeasible)) list(infeasible)))
  title <- sprintf(
    "Audit of %s and %s",
    count_of(cohort$flow$rows, "row"),
    count_of(cohort$n_predictors, "predictor")
  )
  new_result(new_frame(lapply(table, `[`, order(table$severity))), "audit", title)
}

#' @export
print.prognos_audit <- function(x, ...) {
  writeLines(paste0(x$title, if (nrow(x$table) == 0) ": nothing to report"))
  for (severity in unique(x$table$severity)) {
    rows <- x$table[x$table$severity == severity, ]
    writeLines(c("", c(error = "Errors", note = "Notes")[[severity]]))
    shown <- utils::head(rows, 30)
    print_fields(rlang::set_names(
      as_plain_text(paste0(shown$problem, ": ", shown$detail)),
      strtrim(as_plain_text(shown$variable), 24)
    ))
    if (nrow(rows) > 30) writeLines(sprintf("... and %d more: see tidy().", nrow(rows) - 30))
  }
  invisible(x)
}

#' @param variable,problem,detail,severity Character vectors; with no `variable`, there is no
#'   finding.
#' @returns A data frame of findings.
#' @noRd
finding <- function(variable = character(), problem = "", detail = "", severity = "note") {
  n <- length(variable)
  # With nothing found, the costly wording of `detail` is never evaluated.
  if (n == 0) {
    detail <- ""
  }
  list2DF(
    list(
      variable = variable,
      problem = rep_len(problem, n),
      detail = rep_len(detail, n),
      severity = rep_len(severity, n)
    ),
    n
  )
}

#' @param condition A condition.
#' @returns A string: its message on one line.
#' @noRd
message_of <- function(condition) {
  gsub(
    "(\\s|\\\\\n)+",
    " ",
    cli::ansi_strip(paste(c(condition$message, condition$body), collapse = " "))
  )
}

#' Read a cohort, and stop on what its audit finds
#'
#' @param ... Passed to `read_cohort()`.
#' @param allowed Character vector: problems that do no harm to this use of the table.
#' @returns A list, as `read_cohort()` gives.
#' @noRd
read_audited <- function(..., allowed = NULL) {
  cohort <- read_cohort(...)
  findings <- cohort$findings
  errors <- findings[findings$severity == "error" & !findings$problem %in% allowed, ]
  if (nrow(errors) == 0) {
    return(cohort)
  }
  shown <- sprintf("{errors$detail[%d]}", seq_len(min(nrow(errors), 5)))
  others <- unique(errors$variable[-seq_along(shown)])
  keepable <- unique(errors$variable[errors$problem != "unreadable"])
  stop_prognos(c(
    if (length(shown) == 1) {
      shown
    } else {
      c("The table would give a wrong result.", rlang::set_names(shown, "x"))
    },
    i = if (length(others) > 0) "So would {.var {others}}: {.fn audit_cohort} lists them all.",
    i = if (cohort$has_dot && !all(errors$problem %in% c("repeated patients", "missing code"))) {
      "{.code .} takes every column, and no audit can see which were measured too late. In its \\
       place, list the predictors that are known at the moment of prediction."
    },
    i = if (length(keepable) > 0) {
      "To use a column as it is on purpose, name it in {.arg keep}: \\
       {.code keep = {deparse1(keepable[1])}}."
    }
  ))
}

#' @param findings A data frame of findings.
#' @returns `NULL`, or a string that sums up the notes.
#' @noRd
describe_findings <- function(findings) {
  findings <- findings[findings$problem != "spelling", ]
  if (nrow(findings) == 0) {
    return(NULL)
  }
  by_problem <- vapply(
    split(findings$variable, factor(findings$problem, unique(findings$problem))),
    FUN.VALUE = "",
    function(names) {
      names <- as_plain_text(setdiff(names, "(all)"))
      more <- if (length(names) > 3) paste(length(names) - 3, "more")
      if (length(names) == 0) "" else paste0(" (", toString(c(utils::head(names, 3), more)), ")")
    }
  )
  paste0(paste0(names(by_problem), by_problem, collapse = "; "), ". See audit_cohort().")
}
