#' Check what `run_study()` and `fit_model()` have in common
#'
#' @param cohort A list, from `read_cohort()`.
#' @inheritParams run_study
#' @returns A plan: a list of those, checked, with the `pipelines` and each learner's `index` among
#'   them.
#' @noRd
new_plan <- function(cohort, learners, prep, metric, search, seed, threads) {
  learners <- name_learners(learners)
  prep <- check_prep(prep)
  check_class(search, "prognos_search", "a search such as `search_grid()`")
  pipelines <- list_pipelines(learners, prep, cohort, search)
  list(
    cohort = cohort,
    learners = learners,
    prep = prep,
    search = search,
    pipelines = pipelines$all,
    index = pipelines$index,
    metric = check_tuning_metric(metric, cohort$outcome),
    threads = resolve_threads(threads),
    seed = resolve_seed(seed)
  )
}

#' A study's plan again, to run more tasks
#'
#' @param study A `prognos_study`.
#' @param learners Named list of learners.
#' @inheritParams run_study
#' @returns A plan.
#' @noRd
replan <- function(study, learners, threads, prep = study$prep, metric = study$metric) {
  new_plan(with_columns(study$cohort), learners, prep, metric, study$search, study$seed, threads)
}

#' @param cohort A list: a study's cohort.
#' @returns It, with its `columns` again.
#' @noRd
with_columns <- function(cohort) {
  cohort$columns <- read_variables(cohort$variables, cohort_frame(cohort), cohort$rows)
  cohort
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
#' @inheritParams call_core
#' @returns List with, for each split, a list by learner, as src/engine/engine.h describes. A result
#'   also has the first `error` of a learner written in R, and a model such learners' `fits`.
#' @noRd
run_tasks <- function(plan, splits, selects, progress = progress_reporter("Fitting")) {
  cohort <- plan$cohort
  tasks <- lapply(unname(splits), function(split) {
    list(
      key = split$key,
      train = split$train - 1L,
      test = c(split$test, split$also) - 1L,
      inner_fold = split$inner - 1L,
      n_folds = max(split$inner, 0L),
      keeps_models = length(split$test) == 0
    )
  })
  cores <- lapply(seq_along(plan$pipelines), function(i) {
    core <- plan$pipelines[[i]]$core
    if (core$kind == "custom") {
      core$settings <- lapply(core$settings, c, .pipeline = i)
    }
    core
  })
  best <- list(
    kind = "best",
    members = unname(plan$index) - 1L,
    recipes = list(list()),
    settings = list(list())
  )
  host <- new_host(lapply(plan$pipelines, `[[`, "learner"), cohort$variables, cohort$outcome)
  results <- call_core(
    "run_plan",
    progress = progress,
    answerer = host$answer,
    c(
      core_data(cohort),
      list(
        pipelines = c(cores, if (selects) list(best)),
        tasks = tasks,
        metric = plan$metric,
        higher_is_better = metric_row(plan$metric)$better == "higher",
        seed = plan$seed,
        threads = plan$threads
      )
    )
  )
  index <- c(plan$index, if (selects) c(selected = length(cores) + 1L))
  Map(results, splits, f = function(result, split) {
    result <- with_host_results(result, split$key, plan$pipelines, host)
    result <- with_members_selections(result, plan$pipelines)
    rlang::set_names(result[index], names(index))
  })
}

#' @param result List: one task's, by pipeline.
#' @param key Integer: the task.
#' @param pipelines List of pipelines.
#' @param host An environment, from `new_host()`.
#' @returns `result`, with each pipeline's or its members' first `error`, and its model's `fits`.
#' @noRd
with_host_results <- function(result, key, pipelines, host) {
  for (failure in rev(Filter(function(f) f$key == key, host$failures))) {
    result[[failure$pipeline]]$error <- failure$message
  }
  for (i in seq_along(pipelines)[host$handles + length(host$failures) > 0]) {
    result[[i]]$error <- result[[i]]$error %||%
      unlist(lapply(result[pipelines[[i]]$members], `[[`, "error"))[1]
    if (!is.null(result[[i]]$model)) {
      result[[i]]$fits <- host$fits[intersect(custom_handles(result[[i]]$model), names(host$fits))]
    }
  }
  result
}
