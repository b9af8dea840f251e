#' Validate and compare prediction models
#'
#' Tunes each learner inside every training part, scores it on the rows held out, and fits final
#' models on all the rows. Nothing that is learned from a patient is used to score that patient.
#'
#' The study also validates `"selected"`: the procedure that takes, in each training part, the
#' learner with the best inner score. That row is the honest estimate for `predict(study, ...)`. The
#' best of the other rows is optimistic, because it was picked after seeing the held-out results.
#'
#' Long runs show a progress bar, and can be interrupted.
#'
#' @param formula A formula, such as `died ~ .`. See [prognos-data].
#' @param data A data frame. See [prognos-data].
#' @param learners List of learners, such as [learner_glm()]. Its names label the results; an
#'   unnamed one is called after its function, as `"glm"`.
#' @param prep List of [steps][prep], for each learner that has none of its own.
#' @param design A [design][designs].
#' @param event The outcome's value that is the event: a string, number or logical. `NULL` is
#'   enough for logical, 0/1, yes/no and true/false outcomes.
#' @param group `NULL`, or a string: the column of patient ids, if a patient can have several rows.
#'   They are then never split between training and held-out parts. It is not a predictor.
#' @param metric String: what tuning optimises, `"log_loss"`, `"brier"` or `"auc"`. `NULL` is the
#'   log loss, which rewards calibration as well as discrimination.
#' @param search A search: [search_grid()].
#' @param seed Whole number from 0, which leaves R's random stream untouched; or `NULL` to draw one
#'   from it, so that [set.seed()] governs.
#' @param threads Whole number, or `NULL` for the option `prognos.threads`, else 2.
#' @returns A `prognos_study` object: plain R data, which holds `data` and can be saved with
#'   [saveRDS()]. See [tidy()][tidy.prognos_study], [augment()][augment.prognos_study],
#'   [predict()][predict.prognos_model], [final_model()] and [study-parts].
#' @examples
#' study <- run_study(
#'   Kyphosis ~ ., rpart::kyphosis,
#'   event = "present", design = design_nested(repeats = 2), seed = 1
#' )
#' study
#' predict(study, data.frame(Age = 80, Number = 5, Start = 6))
#' @export
run_study <- function(formula, data, learners = default_learners(), prep = list(),
                      design = design_nested(), event = NULL, group = NULL, metric = NULL,
                      search = search_grid(), seed = NULL, threads = NULL) {
  plan <- new_plan(formula, data, learners, prep, event, group, metric, search, seed, threads)
  check_class(design, "prognos_design", "a design such as `design_nested()`")
  splits <- outer_splits(design, plan$cohort, plan$seed)
  splits <- lapply(seq_along(splits), function(key) {
    with_inner_folds(splits[[key]], key, design, plan$cohort, plan$seed)
  })
  # The final fits are the largest, so they start first.
  results <- run_tasks(plan, c(list(final_split(plan, design)), splits), selects = TRUE)
  study <- new_study(plan, design, splits, results[-1], final = results[[1]])
  warn_of_failures(study)
  study
}

#' @param plan A list, from `new_plan()`.
#' @param design A `prognos_design`.
#' @param splits List of the outer splits.
#' @param results List: their results from `run_tasks()`.
#' @param final A list: the final task's result.
#' @returns A `prognos_study`: a list.
#' @noRd
new_study <- function(plan, design, splits, results, final) {
  labels <- rlang::set_names(names(plan$pipelines))
  study <- structure(
    list(
      format = format_version,
      cohort = plan$cohort[names(plan$cohort) != "columns"],
      pipelines = lapply(plan$pipelines, function(p) p[names(p) != "core"]),
      design = design, metric = plan$metric, seed = plan$seed, splits = splits, results = results,
      models = lapply(labels, function(label) new_model(plan, label, design, final[[label]])),
      selected = selected_learner(final, labels)
    ),
    class = "prognos_study"
  )
  study$performance <- summarise_performance(study)
  study
}

#' @param result A list: one task's result.
#' @param labels Character vector: the learners' names.
#' @returns A string: the learner that the task selected, or `NA` if all failed.
#' @noRd
selected_learner <- function(result, labels) {
  member <- result$selected$state$member
  if (member < 0) NA_character_ else labels[[member + 1]]
}

#' @param study A `prognos_study`.
#' @returns Character vector: its learners' names, and then `"selected"`.
#' @noRd
learner_labels <- function(study) {
  names(study$results[[1]])
}

#' @inheritParams learner_labels
#' @returns Character vector: a sentence for each learner that had a fit fail.
#' @noRd
describe_failures <- function(study) {
  sentences <- lapply(learner_labels(study), function(label) {
    results <- lapply(study$results, `[[`, label)
    folds <- sum(vapply(results, `[[`, 0, "failed"))
    candidates <- sum(is.na(unlist(lapply(results, `[[`, "inner_scores"))))
    if (folds > 0) {
      sprintf("%s failed in %d of %d outer splits, so it has no score.", label, folds, length(results))
    } else if (candidates > 0) {
      sprintf("%s had %s fail in tuning, and chose among the rest.", label, count_of(candidates, "candidate"))
    }
  })
  as_plain_text(as.character(unlist(sentences)))
}

#' @inheritParams learner_labels
#' @returns `NULL`, invisibly.
#' @noRd
warn_of_failures <- function(study) {
  failures <- describe_failures(study)
  if (length(failures) > 0) {
    warn_prognos(c(
      "Some fits gave no finite answer. Look for extreme values among the predictors.",
      x = "{paste(failures, collapse = ' ')}"
    ))
  }
}
