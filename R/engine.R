# The version of the layout of saved models and studies.
format_version <- 1L

#' Check what `run_study()` and `fit_model()` have in common
#'
#' @inheritParams run_study
#' @returns A plan: a list of the `cohort`, the named `pipelines`, `metric`, `seed` and `threads`.
#' @noRd
new_plan <- function(formula, data, learners, prep, event, group, metric, search, seed, threads) {
  cohort <- read_cohort(formula, data, event, group)
  learners <- name_learners(learners)
  prep <- check_prep(prep)
  check_class(search, "prognos_search", "a search such as `search_grid()`")
  list(
    cohort = cohort,
    pipelines = Map(new_pipeline, learners, names(learners), list(prep), list(cohort)),
    metric = check_choice(metric %||% "log_loss", names(metric_titles), arg = "metric"),
    threads = resolve_threads(threads),
    seed = resolve_seed(seed)
  )
}

#' The task that fits the final models, on every row
#'
#' @param plan A list, from `new_plan()`.
#' @param design A list with `inner` and `inner_repeats`.
#' @returns A split with its inner folds and no test rows.
#' @noRd
final_split <- function(plan, design) {
  everyone <- new_split(NA_integer_, NA_integer_, seq_along(plan$cohort$rows), integer())
  with_inner_folds(everyone, 0L, design, plan$cohort, plan$seed)
}

#' Run tasks in the C engine. Any subset of a study's splits gives that subset of its results.
#'
#' @param plan A list, from `new_plan()`.
#' @param splits List of splits with their inner folds. One without test rows keeps its models.
#' @param selects Flag: is the choice of the best learner validated too?
#' @returns List with, for each split, a list by learner, as src/engine/engine.h describes.
#' @noRd
run_tasks <- function(plan, splits, selects) {
  cohort <- plan$cohort
  tasks <- lapply(splits, function(split) {
    list(
      key = split$key, train = split$train - 1L, test = split$test - 1L,
      inner_fold = split$inner - 1L, n_folds = max(split$inner, 0L),
      keeps_models = length(split$test) == 0
    )
  })
  best <- list(combiner = "best", members = seq_along(plan$pipelines) - 1L)
  progress <- progress_reporter("Fitting")
  results <- call_core(pg_r_run_plan, progress = progress, list(
    x = core_table(cohort$variables, cohort$columns), y = core_outcome(cohort$values),
    pipelines = lapply(unname(plan$pipelines), `[[`, "core"),
    combinations = if (selects) list(best), tasks = tasks,
    metric = plan$metric, seed = plan$seed, threads = plan$threads
  ))
  lapply(results, rlang::set_names, c(names(plan$pipelines), if (selects) "selected"))
}
