#' Fit one model, or take a study's
#'
#' `fit_model()` fits a learner on all the rows. If it has settings to tune or scores to calibrate,
#' that is done on inner folds first. It gives no estimate of performance: use [run_study()] for
#' that. `final_model()` takes a model that a study fitted in the same way.
#'
#' A model is plain R data, which can be saved with [saveRDS()] and sent elsewhere. It holds no
#' patients' rows unless its learner needs them (nearest neighbours, dynamic selection, matching
#' imputation, and the SVM with the `"rbf"` kernel) or is your own, and then its `print()` says so.
#' It does hold a summary of each predictor by itself: its levels with their counts, or its range,
#' quartiles and coarse distribution. An extreme or a rare level can be one patient's value.
#'
#' @inheritParams run_study
#' @param learner For `fit_model()`, a learner such as [learner_glm()]. For `final_model()`, a
#'   string: the name of one of the study's learners, or `"selected"` for the one with the best
#'   inner score on all the rows.
#' @param inner Whole number: the inner folds.
#' @param study A `prognos_study`.
#' @param x A `prognos_model`.
#' @param ... Must be empty.
#' @returns A `prognos_model` object, for [predict()][predict.prognos_model]. `tidy()` gives a data
#'   frame of its candidates: `candidate`, the inner `score`, `chosen`, and the settings.
#' @examplesIf rlang::is_installed("MASS")
#' model <- fit_model(type ~ ., MASS::Pima.tr, learner_knn(), seed = 1)
#' model
#' tidy(model)
#' predict(model, MASS::Pima.te[1:3, ])
#' @export
fit_model <- function(
  formula,
  data,
  learner,
  prep = list(),
  inner = 4,
  event = NULL,
  group = NULL,
  metric = NULL,
  search = search_grid(),
  seed = NULL,
  threads = NULL,
  keep = NULL
) {
  check_class(learner, "prognos_learner", "a learner such as `learner_glm()`")
  cohort <- read_audited(formula, data, event, group, keep = keep, threads = threads)
  plan <- new_plan(cohort, learner, prep, metric, search, seed, threads)
  check_plan_is_used(plan)
  design <- list(
    inner = check_count(inner, 2, 100),
    inner_repeats = as.integer(needs_inner_folds(plan$pipelines[[plan$index]], cohort$outcome))
  )
  check_job_size(plan, design)
  plan <- with_summaries(plan)
  result <- run_tasks(plan, list(final_split(plan, design)), selects = FALSE)[[1]][[1]]
  model <- new_model(plan, learner$label, design, result) %||% stop_no_model(learner$label, result)
  if (design$inner_repeats > 0 && anyNA(result$inner_scores)) {
    warn_prognos(
      "{sum(is.na(result$inner_scores))} candidate{?s} failed in tuning: {failure_cause(result)}."
    )
  }
  model
}

#' @rdname fit_model
#' @export
final_model <- function(study, learner = "selected") {
  check_study(study, reads_all = FALSE)
  check_choice(learner, c(names(study$pipelines), "selected"))
  label <- if (learner == "selected") study$selected else learner
  model <- study$models[[label]] %||% stop_no_model(learner, study$final$result[[learner]])
  check_saved(model)
  table <- study$performance
  if (!is.null(table)) {
    is_shown <- table$learner == learner & table$metric %in% headline_metrics[[model$outcome$type]]
    model$validation <- list(
      design = describe_outer(study$design, study$splits),
      table = table[is_shown, ]
    )
  }
  model
}

#' @param x What the user gave as a model: one, or a study.
#' @returns A `prognos_model`.
#' @noRd
as_model <- function(x, arg = rlang::caller_arg(x)) {
  check_class(x, c("prognos_model", "prognos_study"), "a model or a study", arg)
  if (inherits(x, "prognos_study")) final_model(x) else check_saved(x)
}

#' @param label String: a learner.
#' @param result A list: its result in the final task.
#' @returns Never returns.
#' @noRd
stop_no_model <- function(label, result) {
  stop_prognos("Fitting {.val {label}} on all the rows failed: {failure_cause(result)}.")
}

#' @param plan A list, from `new_plan()`.
#' @param design A list with `inner` and `inner_repeats`.
#' @inheritParams stop_no_model
#' @returns A `prognos_model`, a list; or `NULL` if the fit failed.
#' @noRd
new_model <- function(plan, label, design, result) {
  if (result$failed == 1) {
    return(NULL)
  }
  pipeline <- plan$pipelines[[plan$index[[label]]]]
  cohort <- plan$cohort
  variables <- cohort$variables[pipeline$variables]
  flow <- cohort$flow
  flow$incomplete <- count_incomplete(cohort$columns[pipeline$variables])
  model <- structure(
    list(
      format = format_version,
      outcome = cohort$outcome,
      variables = variables,
      summaries = if (length(variables) == length(cohort$variables)) {
        plan$summaries
      } else {
        summarise_clinical(cohort, pipeline$variables, plan$threads)
      },
      flow = flow,
      group = cohort$group,
      learner = plan$learners[[label]],
      prep = plan$prep,
      steps = pipeline$steps,
      candidates = tried_candidates(pipeline, result),
      inner_scores = result$inner_scores,
      chosen = result$chosen + 1,
      design = design[c("inner", "inner_repeats")],
      metric = plan$metric,
      seed = plan$seed,
      fit = result$model,
      custom_fits = result$fits,
      has_identifier = any(
        cohort$findings$variable[cohort$findings$problem == "identifier"] %in%
          variable_names(variables)
      ),
      audit = describe_findings(cohort$findings),
      selected = result$selected[c(
        pipeline$variables,
        pipeline$variables + length(cohort$variables)
      )]
    ),
    class = "prognos_model"
  )
  with_checksum(model)
}

#' @rdname fit_model
#' @export
tidy.prognos_model <- function(x, ...) {
  check_no_dots(...)
  check_saved(x)
  candidate <- seq_len(nrow(x$candidates))
  score <- replace(x$inner_scores, is.nan(x$inner_scores), NA)
  new_frame(c(
    list(candidate = candidate, score = score, chosen = candidate == x$chosen),
    x$candidates
  ))
}

#' @export
print.prognos_model <- function(x, ...) {
  check_saved(x)
  writeLines(sprintf("Prediction model of %s: %s", as_plain_text(x$outcome$name), x$learner$title))
  print_fields(c(
    describe_cohort_fields(x$outcome, x$variables, x$flow, x$group),
    Audit = x$audit,
    describe_fit(x)
  ))
  invisible(x)
}

#' @param model `NULL`, or a `prognos_model`.
#' @returns `NULL`, or a string: the settings that it was fitted with.
#' @noRd
describe_chosen <- function(model) {
  if (length(model$candidates) > 0) {
    format_settings(Filter(Negate(is.na), lapply(model$candidates, `[[`, model$chosen)))
  }
}

#' @param x A `prognos_model`.
#' @returns Named character vector, for `print_fields()`.
#' @noRd
describe_fit <- function(x) {
  c(
    if (is.null(x$learner$members)) c(Steps = format_steps(x$steps)) else describe_members(x),
    Settings = describe_chosen(x),
    Kept = if (!is.null(x$selected)) {
      if (any(x$selected > 0)) {
        toString(as_plain_text(selectable_names(x$variables)[x$selected > 0]))
      } else {
        "no variable"
      }
    },
    Tuning = if (nrow(x$candidates) > 1) {
      sprintf(
        "best of %s on %s, by %s",
        count_of(nrow(x$candidates), "candidate"),
        describe_inner(x$design),
        metric_row(x$metric)$title
      )
    },
    Fit = describe_evidence_fit(x),
    Risks = if (!is.null(x$fit$calibrator)) "calibrated on inner held-out rows",
    Updated = if (!is.null(x$update)) format(x$update),
    Note = if (has_field(x$fit, "penalised", function(flag) flag == 1)) {
      "the data cannot pin down every coefficient, so a weak prior keeps them finite"
    },
    Privacy = if (holds_rows(x$fit)) {
      "this model holds patients' rows; share it as you would the data"
    } else if (length(x$custom_fits) > 0) {
      "this model holds what your own function fitted, which may include patients' rows"
    }
  )
}

#' @param model A `prognos_model` that is a combination.
#' @returns Named character vector, for `print_fields()`.
#' @noRd
describe_members <- function(model) {
  state <- model$fit$state
  labels <- as_plain_text(names(model$learner$members))
  c(
    Members = toString(
      if (is.null(state$weights)) labels else sprintf("%s (%.2f)", labels, state$weights)
    ),
    Passed = if (!is.null(state$passed)) {
      sprintf("%.0f%% of patients go past the first", 100 * state$passed)
    }
  )
}

#' @param fit A list: all or part of a fitted pipeline.
#' @param name String.
#' @param test A function of such a field.
#' @returns A flag: is there, at any depth, a field of that name that passes?
#' @noRd
has_field <- function(fit, name, test) {
  is.list(fit) &&
    ((name %in% names(fit) && test(fit[[name]])) || any(vapply(fit, has_field, NA, name, test)))
}

#' @inheritParams has_field
#' @returns A flag. A linear SVM's only `rows` are its normals.
#' @noRd
holds_rows <- function(fit) {
  keeps <- function(part) !is.null(part[["rows"]]) && !identical(part[["kernel"]], "linear")
  has_field(fit, "fit", keeps) ||
    has_field(fit, "state", keeps) ||
    has_field(fit, "donor_pools", is.list)
}

#' @export
plot.prognos_model <- function(x, ...) {
  stop_prognos(
    "A model alone has no picture. Plot its study, or the result of {.fn validate_external}."
  )
}
