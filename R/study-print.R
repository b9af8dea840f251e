#' @export
print.prognos_study <- function(x, ...) {
  cohort <- check_saved(x)$cohort
  writeLines(paste("Prediction study of", as_plain_text(cohort$outcome$name)))
  steps <- unique(lapply(steps_in_use(x), `[[`, "steps"))
  print_fields(c(
    describe_cohort_fields(cohort$outcome, cohort$variables, cohort$flow, cohort$group),
    Audit = describe_findings(cohort$findings),
    Size = describe_sample_size(x),
    Steps = if (length(steps) == 1) format_steps(steps[[1]]) else "each learner's own",
    Design = paste0(describe_design(x$design, x$splits), ", by ", metric_row(x$metric)$title),
    Search = if (!is.null(x$search$trials)) x$search$title,
    Seed = x$seed
  ))
  headline <- headline_metrics[[cohort$outcome$type]]
  writeLines(c("", paste0(performance_title(x), ", with 95% intervals")))
  print_estimates(x$performance[x$performance$metric %in% headline, ], "learner", headline)
  if (inherits(x$design, "prognos_by_site")) {
    print_by_site(x, headline)
  }
  notes <- c(
    describe_perfection(x),
    describe_selection(x),
    describe_frequencies(x),
    describe_optimism(x),
    describe_failures(x),
    describe_skipped(x)
  )
  if (length(notes) > 0) {
    writeLines(c("", strwrap(notes)))
  }
  invisible(x)
}

#' @param study A `prognos_study`, or `NULL`.
#' @returns A string.
#' @noRd
performance_title <- function(study) {
  if (is.null(study)) {
    "Performance"
  } else if (inherits(study$design, "prognos_bootstrap")) {
    "Bootstrap-validated performance"
  } else {
    "Held-out performance"
  }
}

#' @param study A `prognos_study` with a design by site.
#' @param metrics Character vector.
#' @returns `NULL`, invisibly.
#' @noRd
print_by_site <- function(study, metrics) {
  most <- 12
  sizes <- lengths(held_out_rows(study))
  site <- as.character(read_design_column(study$cohort, study$design$column))
  largest <- study$splits[sort(utils::head(order(-sizes), most))]
  shown <- replace(site, -unlist(lapply(largest, `[[`, "test")), NA)
  scored <- keep_learners(scored_from_study(study, NULL), "selected")
  scored <- subset_scored(
    with_subgroups(scored, factor(shown, unique(shown[!is.na(shown)]))),
    !is.na(shown[scored$position])
  )
  writeLines(c(
    "",
    paste0("\"selected\" by site", if (length(sizes) > most) sprintf(" (the %d largest)", most))
  ))
  print_estimates(
    estimate_table(scored, check_metrics(metrics, scored$outcome)),
    "subgroup",
    metrics
  )
}

#' @param outcome,variables,flow,group Those parts of a cohort: see `read_cohort()`.
#' @returns Named character vector, for `print_fields()`.
#' @noRd
describe_cohort_fields <- function(outcome, variables, flow, group) {
  merged <- Filter(function(spec) length(spec$merged) > 0, c(list(outcome), variables))
  c(
    describe_flow(outcome, flow, group),
    Predictors = paste0(
      format_count(length(variables)),
      if (flow$incomplete > 0) {
        sprintf("; missing values in %s", count_of(flow$incomplete, "row"))
      }
    ),
    Spelling = if (length(merged) > 0) {
      paste(
        "spellings of one value merged in",
        toString(as_plain_text(variable_names(merged)))
      )
    }
  )
}

#' @inheritParams describe_cohort_fields
#' @returns Named character vector: the patients and their outcome.
#' @noRd
describe_flow <- function(outcome, flow, group) {
  name <- as_plain_text(outcome$name)
  events <- flow$classes[outcome$event]
  c(
    Patients = paste0(
      if (identical(group, inferred_group) && flow$patients < flow$rows) "at least ",
      format_count(flow$patients),
      if (!is.null(group)) {
        sprintf(" with %s, kept together by %s", count_of(flow$rows, "row"), as_plain_text(group))
      },
      if (flow$left_out > 0) {
        sprintf("; %s without an outcome left out", count_of(flow$left_out, "row"))
      }
    ),
    switch(
      outcome$type,
      binary = c(
        Event = sprintf(
          "%s = %s, in %s (%.1f%%)",
          name,
          as_plain_text(outcome$levels[[outcome$event]]),
          count_of(events, if (is.null(group)) "patient" else "row"),
          100 * events / flow$rows
        )
      ),
      multiclass = c(Classes = format_classes(rlang::set_names(flow$classes, outcome$levels))),
      numeric = c(Outcome = sprintf("%s, mean %.4g and SD %.3g", name, flow$mean, flow$sd))
    )
  )
}

#' @param study A `prognos_study`.
#' @returns A string, or `NULL` if there was nothing to select from.
#' @noRd
describe_selection <- function(study) {
  if (length(study$pipelines) > 1 && !is.na(study$selected)) {
    paste0(
      "\"selected\" takes the best learner within each training part, and is the row to report. ",
      "On all the rows it took ",
      as_plain_text(study$selected),
      ", which predict() uses."
    )
  }
}

#' @inheritParams describe_selection
#' @returns A string, or `NULL` unless the design is the bootstrap.
#' @noRd
describe_optimism <- function(study) {
  if (!inherits(study$design, "prognos_bootstrap")) {
    return(NULL)
  }
  corrected <- optimism_corrected(study)
  rest <- setdiff(learner_labels(study), corrected)
  as_plain_text(c(
    if (length(corrected) > 0) paste0("Corrected for optimism: ", toString(corrected), "."),
    if (length(rest) > 0) paste0("Scored out of bag: ", toString(rest), ".")
  ))
}

#' @inheritParams describe_selection
#' @returns Character vector: a sentence for each kind of thing that the design had to leave out.
#' @noRd
describe_skipped <- function(study) {
  cohort <- study$cohort
  has_one_class <- function(split) length(unique(cohort$values[split$test])) == 1
  skipped <- if (cohort$outcome$type != "numeric") {
    sum(vapply(study$splits, has_one_class, NA))
  } else {
    0
  }
  unused <- max(vapply(
    study$splits,
    function(s) cohort$flow$rows - length(unique(c(s$train, s$test))),
    0
  ))
  c(
    if (skipped > 0) {
      sprintf(
        "The AUC is not estimable in %d of %d held-out parts, which have one class only.",
        skipped,
        length(study$splits)
      )
    },
    if (unused > 0) {
      sprintf("A split neither trains nor tests on as many as %s.", count_of(unused, "row"))
    }
  )
}

#' @param study A `prognos_study`.
#' @returns `NULL`, or a string. Good markers exist, so this is a question and never an error.
#' @noRd
describe_perfection <- function(study) {
  table <- study$performance
  if (any(table$estimate[table$metric %in% c("auc", "r2")] >= 0.98, na.rm = TRUE)) {
    paste(
      "Prediction is nearly perfect, which is rare. variable_importance() shows what it rests on:",
      "check that each of those is known at the moment of prediction."
    )
  }
}
