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
  cohort <- read_and_audit(formula, data, event, group, design[["column"]], keep, NULL)
  infeasible <- tryCatch(
    {
      with_all_inner_folds(outer_splits(design, cohort, 1L), design, cohort, 1L)
      NULL
    },
    prognos_error = function(e) {
      settle_findings(list(finding(cohort$outcome$name, "too few patients", message_of(e), "")), NULL)
    }
  )
  table <- stack_frames(c(list(cohort$findings), if (!is.null(infeasible)) list(infeasible)))
  title <- sprintf(
    "Audit of %s and %s",
    count_of(cohort$flow$rows, "row"),
    count_of(length(c(cohort$variables, cohort$unreadable)), "predictor")
  )
  new_result(new_frame(lapply(table, `[`, order(table$severity))), "audit", title)
}

#' @export
print.prognos_audit <- function(x, ...) {
  writeLines(paste0(x$title, if (nrow(x$table) == 0) ": nothing to report"))
  for (rows in split(x$table, x$table$severity)) {
    shown <- utils::head(rows, 30)
    text <- paste0(shown$problem, ": ", shown$detail)
    if (rows$severity[1] == "error") {
      # Advice is code, which wrapping would spoil.
      writeLines(c("", "Errors", gsub("[[:cntrl:]]", " ", paste("*", text))))
    } else {
      writeLines(c("", "Notes"))
      print_fields(rlang::set_names(gsub("[[:cntrl:]]", " ", text), strtrim(as_plain_text(shown$variable), 24)))
    }
    if (nrow(rows) > 30) writeLines(sprintf("... and %d more: see tidy().", nrow(rows) - 30))
  }
  invisible(x)
}
