#' Apply a function to the models that made a study's held-out predictions
#'
#' A study keeps only their predictions, but a task's seed and rows give the same model again. Each
#' row that was ever held out goes to the first split that held it out.
#'
#' @param study A `prognos_study`.
#' @param learner String: one of its learners, or `"selected"`.
#' @param threads Integer.
#' @param f A function of a `prognos_model`, its training positions, and its held-out positions.
#' @returns List of its results.
#' @noRd
map_held_out_models <- function(study, learner, threads, f) {
  check_choice(learner, c(names(study$pipelines), "selected"))
  tests <- held_out_rows(study)
  is_first <- !duplicated(unlist(tests))
  own <- split(unlist(tests)[is_first], rep(seq_along(tests), lengths(tests))[is_first])
  used <- as.integer(names(own))
  failed <- Find(function(result) result[[learner]]$failed == 1, study$results[used])
  if (!is.null(failed)) {
    stop_prognos("{.val {learner}} failed in a training part: {failure_cause(failed[[learner]])}.")
  }
  labels <- vapply(study$results[used], FUN.VALUE = "", function(result) {
    if (learner == "selected") selected_learner(result, names(study$pipelines)) else learner
  })
  # A few at a time, so that a design with many splits does not hold all their models.
  lots <- split(seq_along(used), list(labels, (seq_along(used) - 1) %/% 10), drop = TRUE)
  results <- lapply(unname(lots), function(lot) {
    splits <- study$splits[used[lot]]
    models <- refit_splits(study, labels[lot[1]], splits, threads, learner == "selected")
    Map(f, models, lapply(splits, function(split) unique(split$train)), own[lot])
  })
  unlist(results, recursive = FALSE)
}

#' @inheritParams map_held_out_models
#' @param label String: a learner.
#' @param splits List of the study's splits.
#' @param takes_all Flag: should the models take the variables of the study's other learners too?
#' @returns List of `prognos_model`s. Their summaries, which read no outcome, are the whole
#'   cohort's, so that LIME bins every patient alike.
#' @noRd
refit_splits <- function(study, label, splits, threads, takes_all) {
  plan <- with_summaries(replan(study, study$learners[label], threads))
  splits <- lapply(splits, replace, c("test", "also"), list(integer()))
  lapply(run_tasks(plan, splits, selects = FALSE), function(result) {
    model <- new_model(plan, label, study$design, result[[label]]) %||%
      stop_no_model(label, result[[label]])
    if (takes_all) {
      model[c("variables", "summaries")] <- list(plan$cohort$variables, plan$summaries)
      model["selected"] <- list(result[[label]]$selected)
    }
    with_checksum(model)
  })
}
