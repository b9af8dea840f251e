#' @export
print.prognos_study <- function(x, ...) {
  writeLines(paste("Prediction study of", as_plain_text(x$cohort$outcome$name)))
  steps <- unique(lapply(x$pipelines, `[[`, "steps"))
  print_fields(c(
    describe_cohort_fields(x$cohort$outcome, x$cohort$variables, x$cohort$flow, x$cohort$group),
    Steps = if (length(steps) == 1) format_steps(steps[[1]]) else "each learner's own",
    Design = paste0(describe_design(x$design, x$splits), ", by ", metric_titles[[x$metric]]),
    Seed = x$seed
  ))

  writeLines(c("", "Held-out performance, with 95% intervals"))
  by_metric <- split(x$performance, factor(x$performance$metric, names(metric_titles)))
  print_table(c(
    list(Learner = as_plain_text(learner_labels(x))),
    rlang::set_names(lapply(by_metric, format_estimates), upper_first(metric_titles))
  ))
  writeLines(c("", strwrap(c(describe_selection(x), describe_failures(x), describe_skipped(x)))))
  invisible(x)
}

#' @param text Character vector.
#' @returns Character vector.
#' @noRd
upper_first <- function(text) {
  paste0(toupper(substr(text, 1, 1)), substring(text, 2))
}

#' @param outcome,variables,flow,group Those parts of a cohort: see `read_cohort()`.
#' @returns Named character vector, for `print_fields()`.
#' @noRd
describe_cohort_fields <- function(outcome, variables, flow, group) {
  merged <- Filter(function(spec) length(spec$merged) > 0, c(list(outcome), variables))
  c(
    Patients = paste0(
      format_count(flow$patients),
      if (!is.null(group)) {
        sprintf(" with %s, kept together by %s", count_of(flow$rows, "row"), as_plain_text(group))
      },
      if (flow$left_out > 0) {
        sprintf("; %s without an outcome left out", count_of(flow$left_out, "row"))
      }
    ),
    Event = sprintf(
      "%s = %s, in %s (%.1f%%)", as_plain_text(outcome$name),
      as_plain_text(outcome$levels[[outcome$event]]),
      count_of(flow$events, if (is.null(group)) "patient" else "row"), 100 * flow$events / flow$rows
    ),
    Predictors = paste0(
      format_count(length(variables)),
      if (flow$incomplete > 0) {
        sprintf("; missing values imputed in %s", count_of(flow$incomplete, "row"))
      }
    ),
    Spelling = if (length(merged) > 0) {
      paste("upper and lower case merged in", toString(as_plain_text(vapply(merged, `[[`, "", "name"))))
    }
  )
}

#' @param rows Data frame with `estimate`, `conf.low` and `conf.high`.
#' @returns Character vector.
#' @noRd
format_estimates <- function(rows) {
  interval <- ifelse(is.na(rows$conf.low), "", sprintf(" (%.3f-%.3f)", rows$conf.low, rows$conf.high))
  ifelse(is.na(rows$estimate), "not estimable", paste0(sprintf("%.3f", rows$estimate), interval))
}

#' @param study A `prognos_study`.
#' @returns A string, or `NULL` if there was nothing to select from.
#' @noRd
describe_selection <- function(study) {
  if (length(study$pipelines) > 1 && !is.na(study$selected)) {
    paste0(
      "\"selected\" takes the best learner within each training part, and is the row to report. ",
      "On all the rows it took ", as_plain_text(study$selected), ", which predict() uses."
    )
  }
}

#' @inheritParams describe_selection
#' @returns A string, or `NULL` if every held-out part has both classes.
#' @noRd
describe_skipped <- function(study) {
  has_one_class <- function(split) length(unique(study$cohort$values[split$test])) == 1
  skipped <- sum(vapply(study$splits, has_one_class, NA))
  if (skipped > 0) {
    sprintf(
      "The AUC is not estimable in %d of %d held-out parts, which have one class only.",
      skipped, length(study$splits)
    )
  }
}
