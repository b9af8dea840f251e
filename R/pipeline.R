#' Join a learner to its steps and its variables
#'
#' @param learner A `prognos_learner`.
#' @param label String: its name in the results.
#' @param prep List of steps: the study's.
#' @param cohort A list, from `read_cohort()`.
#' @returns A list: the `learner`, its `steps`, the positions of its `variables`, a data frame of
#'   its `candidates`, and `core`, the pipeline as src/bindings/unpack.c reads it.
#' @noRd
new_pipeline <- function(learner, label, prep, cohort) {
  steps <- with_imputation(learner$prep %||% prep)
  settings <- c(list(learner$settings), lapply(steps, `[[`, "settings"))
  n_candidates <- prod(lengths(unlist(settings, recursive = FALSE)))
  if (n_candidates > most_candidates) {
    stop_prognos(
      "Learner {.val {label}} has {format_count(n_candidates)} combinations of settings, and the \\
       limit is {format_count(most_candidates)}."
    )
  }
  terms <- own_terms(learner$variables, label, cohort)
  variables <- sort(unique(unlist(lapply(terms, `[[`, "variables"))))
  grid <- settings_grid(learner$settings, learner$unused)
  step_grids <- lapply(steps, function(step) settings_grid(step$settings))

  first <- list(list(step = "intake", variables = variables - 1L))
  last <- c(list(encoding_stage(terms)), if (learner$needs_scaling) list(list(step = "scale")))
  recipes <- lapply(step_choices(steps, step_grids), function(own) c(first, own, last))
  list(
    learner = learner, steps = steps, variables = variables,
    candidates = list_candidates(grid, steps, step_grids),
    core = list(learner = learner$kind, recipes = recipes, settings = grid_rows(grid))
  )
}

#' @param wanted `NULL`, or a character vector: a learner's `variables`.
#' @inheritParams new_pipeline
#' @returns List of the terms that are made from those alone.
#' @noRd
own_terms <- function(wanted, label, cohort) {
  if (is.null(wanted)) {
    return(cohort$terms)
  }
  names <- vapply(cohort$variables, `[[`, "", "name")
  sources <- lapply(cohort$variables, source_columns)
  is_own <- names %in% wanted | vapply(sources, function(columns) all(columns %in% wanted), NA)
  terms <- Filter(function(term) all(is_own[term$variables]), cohort$terms)
  used <- unlist(lapply(terms, `[[`, "variables"))
  absent <- setdiff(wanted, c(names[used], unlist(sources[used])))
  if (length(absent) > 0) {
    stop_prognos(c(
      "Learner {.val {label}} has {.var {absent}} among its {.arg variables}, but gets no term of \\
       {.arg formula} that uses {cli::qty(absent)}{?it/them}.",
      i = "The predictors are {.var {names}}."
    ))
  }
  terms
}

#' @param terms List of terms.
#' @returns A list: the settings of src/prep/encode.c.
#' @noRd
encoding_stage <- function(terms) {
  members <- lapply(terms, `[[`, "variables")
  list(
    step = "encode", term_size = lengths(members), variable = unlist(members) - 1L,
    every_level = unlist(lapply(terms, `[[`, "every_level"))
  )
}

#' @param steps List of steps.
#' @param step_grids List of data frames: their settings.
#' @returns List with, for each combination of those settings, a list of the steps' stages.
#' @noRd
step_choices <- function(steps, step_grids) {
  stages <- Map(
    function(step, grid, rows) lapply(grid_rows(grid), function(s) c(step = step$kind, s))[rows],
    steps, step_grids, crossed_rows(vapply(step_grids, nrow, 0L))
  )
  .mapply(list, stages, NULL)
}

#' @param grid A data frame: the learner's settings.
#' @inheritParams step_choices
#' @returns A data frame with a row for each candidate, in the core's order: the learner's settings,
#'   and the steps' that are tuned, as `<step>_<setting>`.
#' @noRd
list_candidates <- function(grid, steps, step_grids) {
  rows <- crossed_rows(vapply(c(list(grid), step_grids), nrow, 0L))
  columns <- lapply(grid, `[`, rows[[1]])
  for (i in seq_along(steps)) {
    for (name in names(which(lengths(steps[[i]]$settings) > 1))) {
      columns[[paste0(steps[[i]]$kind, "_", name)]] <- step_grids[[i]][[name]][rows[[i + 1]]]
    }
  }
  new_frame(columns)
}

#' @param pipeline A list, from `new_pipeline()`.
#' @returns A flag: is there a choice to make or a calibrator to fit?
#' @noRd
needs_inner_folds <- function(pipeline) {
  nrow(pipeline$candidates) > 1 || pipeline$learner$needs_calibration ||
    any(step_flags(pipeline$steps, "needs_calibration"))
}
