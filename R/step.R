#' @param kind String: its name in src/prep/steps.h.
#' @param settings Named list of checked settings.
#' @param label String: what it is called in results.
#' @param maker String: the function that the user called.
#' @param fills_gaps Flag: is nothing missing after it?
#' @param needs_complete Flag: must nothing be missing before it?
#' @param needs_calibration Flag: does it distort risks?
#' @param needs_classes Flag: is it for classes only?
#' @param writes_outcome Flag: does it put the outcome into the training rows' predictors?
#' @param before `NULL`, or a step that does the part of its work that tuning can share.
#' @param force `NULL`, or a character vector of variables that it must keep.
#' @param constants Named list: more for the core, which is neither tuned nor shown.
#' @returns A `prognos_step`: a list.
#' @noRd
new_step <- function(
  kind,
  settings = list(),
  label = kind,
  maker = paste0("prep_", kind),
  fills_gaps = FALSE,
  needs_complete = FALSE,
  needs_calibration = FALSE,
  needs_classes = FALSE,
  writes_outcome = FALSE,
  before = NULL,
  force = NULL,
  constants = list()
) {
  if (!is.null(force) && (!is.character(force) || anyNA(force))) {
    stop_argument(force, "the names of variables", "force")
  }
  structure(mget(names(formals())), class = "prognos_step")
}

#' @export
print.prognos_step <- function(x, ...) {
  print_fields(c(Step = format_steps(expand_steps(list(x)))))
  invisible(x)
}

#' @param steps List of steps.
#' @returns A string.
#' @noRd
format_steps <- function(steps) {
  if (length(steps) == 0) {
    return("only those that the learner needs")
  }
  labels <- vapply(steps, `[[`, "", "label")
  settings <- lapply(split(steps, factor(labels, unique(labels))), function(parts) {
    unlist(lapply(parts, `[[`, "settings"), recursive = FALSE)
  })
  toString(paste0(
    names(settings),
    ifelse(lengths(settings) > 0, paste0(" (", vapply(settings, format_settings, ""), ")"), "")
  ))
}

#' @param steps List of steps.
#' @param field String: one of their flags.
#' @returns Logical vector.
#' @noRd
step_flags <- function(steps, field) {
  vapply(steps, `[[`, NA, field)
}

#' @param prep What the user gave as a list of steps.
#' @returns List of steps.
#' @noRd
check_prep <- function(prep) {
  prep <- check_list_of(prep, "prognos_step", "a step such as `prep_smote()`")
  # A step's name in the list is only a label, unless it turns out to be a variable's.
  for (i in which(nzchar(names(prep)))) {
    prep[[i]]$listed_as <- setdiff(names(prep)[i], prep[[i]]$label)
  }
  prep <- unname(prep)
  makers <- vapply(prep, `[[`, "", "maker")
  if (anyDuplicated(makers)) {
    stop_prognos("{.arg prep} has {.fn {makers[duplicated(makers)][1]}} twice.")
  }
  filler <- which(step_flags(prep, "fills_gaps"))
  too_early <- makers[step_flags(prep, "needs_complete") & seq_along(prep) < max(filler, 0)]
  if (length(too_early) > 0) {
    stop_prognos(
      "{.fn {too_early[1]}} needs complete rows, so it must come after {.fn prep_impute} in \\
       {.arg prep}."
    )
  }
  filled_by <- which(step_flags(prep, "fills_gaps") | step_flags(prep, "needs_complete"))
  if (match("prep_drop_missing", makers, 0) > min(filled_by, Inf)) {
    stop_prognos(
      "{.fn prep_drop_missing} must come before {.fn {makers[filled_by[1]]}}, after which \\
       nothing is missing."
    )
  }
  by_class <- vapply(prep, function(step) isTRUE(step$writes_outcome), NA)
  misled <- setdiff(makers[cumsum(by_class) > 0 & startsWith(makers, "select_")], "select_sets")
  if (length(misled) > 0) {
    stop_prognos(c(
      "In {.arg prep}, class medians write the outcome into the gaps, so {.fn {misled[1]}} would \\
       favour variables for being missing.",
      i = "Use {.code prep_impute(\"median\")} in their place."
    ))
  }
  prep
}

#' @param prep List of steps.
#' @param learner `NULL`, or the `prognos_learner` that follows them.
#' @returns The list, with imputation as late as it can be if it had none and something needs it.
#' @noRd
with_imputation <- function(prep, learner = NULL) {
  is_needed <- !identical(learner$takes, "columns with gaps") ||
    any(step_flags(prep, "needs_complete"))
  if (!is_needed || any(step_flags(prep, "fills_gaps"))) {
    return(prep)
  }
  first_in_need <- min(which(step_flags(prep, "needs_complete")), length(prep) + 1)
  append(
    prep,
    list(prep_impute(indicators = isTRUE(learner$marks_gaps))),
    after = first_in_need - 1
  )
}

#' @param steps List of steps.
#' @returns List of steps, one for each stage of the core.
#' @noRd
expand_steps <- function(steps) {
  stages <- lapply(steps, function(step) {
    c(if (!is.null(step$before)) list(step$before), list(step))
  })
  as.list(unlist(stages, recursive = FALSE))
}

#' Check steps against a cohort, and give the core the variables that they name
#'
#' @param steps List of steps.
#' @param cohort A list, from `read_cohort()`.
#' @returns List of steps, one for each stage of the core.
#' @noRd
resolve_steps <- function(steps, cohort) {
  forced <- lapply(steps, function(step) {
    if (length(step$force) > 0) variable_ids(step$force, cohort$variables, step$maker)
  })
  lapply(expand_steps(steps), function(step) {
    if (step$needs_classes && cohort$outcome$type == "numeric") {
      stop_prognos(
        "As set up, {.fn {step$maker}} needs classes, but {.var {cohort$outcome$name}} is numeric."
      )
    }
    if (length(step$listed_as) > 0 && step$listed_as %in% all_source_columns(cohort$variables)) {
      stop_prognos(c(
        "{.arg prep} lists {.fn {step$maker}} as {.var {step$listed_as}}, but a step's name \\
         cannot confine it to that variable.",
        i = "Leave the name out."
      ))
    }
    ids <- function(wanted) variable_ids(wanted, cohort$variables, step$maker)
    drops <- startsWith(step$maker, "select_") || step$kind == "drop_missing"
    step$constants <- constants_with_named(step, cohort)
    step$constants$force <- if (drops) unique(unlist(forced))
    step$constants$sets <- if (step$kind == "sets") lapply(step$constants$sets, ids)
    step
  })
}

#' @param wanted Character vector of columns or terms.
#' @param variables List of a cohort's variables.
#' @param maker String: the function that they were given to.
#' @returns Integer vector: the ids of the variables that are, or are made from, those alone.
#' @noRd
variable_ids <- function(wanted, variables, maker) {
  wanted <- as_utf8(wanted)
  is_own <- made_from(wanted, variables)
  absent <- setdiff(
    wanted,
    unlist(lapply(variables[is_own], function(v) c(v$name, source_columns(v))))
  )
  if (length(absent) > 0) {
    stop_prognos(
      "{.fn {maker}} names {.var {absent}}, which {?is not a predictor/are not predictors} in \\
       {.arg formula}."
    )
  }
  which(is_own) - 1L
}

#' @inheritParams variable_ids
#' @returns Logical vector, by variable.
#' @noRd
made_from <- function(wanted, variables) {
  vapply(variables, function(v) v$name %in% wanted || all(source_columns(v) %in% wanted), NA)
}
