#' Held-out predictions of a study
#'
#' Each prediction is from a model that had not seen that patient.
#'
#' @param x A `prognos_study`.
#' @param ... Must be empty.
#' @returns A data frame with a row for each learner and each time that a row was held out: `.row`
#'   (in `data`), `.repeat`, `.fold`, `.learner`, `.truth`, and `.pred_<level>` for each class or
#'   `.pred`.
#' @examplesIf rlang::is_installed("MASS")
#' head(augment(run_study(type ~ ., MASS::Pima.tr, learner_glm(), seed = 1)))
#' @export
augment.prognos_study <- function(x, ...) {
  check_no_dots(...)
  rows <- held_out_rows(check_saved(x))
  labels <- learner_labels(x)
  positions <- unlist(rows)
  predicted <- do.call(cbind, lapply(labels, held_out_predictions, study = x))
  new_frame(c(
    list(.row = x$cohort$rows[positions]),
    split_columns(x$splits, lengths(rows)),
    list(
      .learner = rep(labels, each = length(positions)),
      .truth = restore_outcome(x$cohort$outcome, x$cohort$values[positions])
    ),
    prediction_columns(x$cohort$outcome, predicted)
  ))
}

#' @param study A `prognos_study`.
#' @returns List with an integer vector for each split: its held-out positions.
#' @noRd
held_out_rows <- function(study) {
  lapply(study$splits, `[[`, "test")
}

#' @inheritParams held_out_rows
#' @param label String: a learner.
#' @param rows List with an integer vector for each split: positions that it predicted.
#' @returns Matrix of predictions, split after split.
#' @noRd
held_out_predictions <- function(study, label, rows = held_out_rows(study)) {
  width <- prediction_width(study$cohort$outcome)
  do.call(
    cbind,
    Map(study$results, study$splits, rows, f = function(result, split, own) {
      predicted <- matrix(result[[label]]$predictions, width)
      if (is.null(split$also)) {
        predicted
      } else {
        predicted[, match(own, c(split$test, split$also)), drop = FALSE]
      }
    })
  )
}

#' @param splits List of splits.
#' @param times Integer vector: the rows wanted for each, or one number for all.
#' @returns Named list: the columns `.repeat` and `.fold`.
#' @noRd
split_columns <- function(splits, times) {
  times <- rep_len(times, length(splits))
  list(
    .repeat = rep(vapply(splits, `[[`, 0L, "repetition"), times),
    .fold = rep(vapply(splits, `[[`, 0L, "fold"), times)
  )
}

#' Look inside a study
#'
#' * `study_splits()`: which rows trained and which were held out.
#' * `inner_scores()`: the tuning metric of every candidate, averaged over the inner folds.
#' * `chosen_settings()`: the candidate that won in each outer split. For `"selected"` it is that of
#'   the winning learner.
#' * `fold_scores()`: each metric in each held-out part. Their spread is not a standard error,
#'   because the training parts overlap.
#'
#' @param study A `prognos_study`.
#' @param inner Logical flag: give the inner folds of each training part in place of the outer
#'   splits?
#' @inheritParams assess
#' @returns A data frame in which `.repeat` and `.fold` name the outer split. Its other columns are
#'
#' * for `study_splits()`, `.row` (in `data`) and `.set` (`"train"` or `"test"`), or with `inner`,
#'   `.inner_repeat`, `.row` and `.inner_fold`;
#' * for `inner_scores()`, `learner`, `candidate`, `score`, `chosen`, and a column for each setting
#'   (`NA` for a learner without it; a step's is named as in `smote_k`);
#' * for `chosen_settings()`, `learner`, `source` (the learner whose candidate it is), `candidate`,
#'   `score` and the settings;
#' * for `fold_scores()`, `learner`, `metric` and `estimate`.
#' @examplesIf rlang::is_installed("MASS")
#' study <- run_study(
#'   type ~ ., MASS::Pima.tr, list(learner_glm(), learner_knn()),
#'   design = design_nested(repeats = 1), seed = 1
#' )
#' head(study_splits(study))
#' head(inner_scores(study), 12)
#' chosen_settings(study)
#' head(fold_scores(study))
#' @name study-parts
NULL

#' @param study What the user gave as a study.
#' @inheritParams check_saved
#' @returns `study`, a `prognos_study`.
#' @noRd
check_study <- function(study, reads_all = TRUE) {
  check_saved(check_class(study, "prognos_study", "a study from `run_study()`"), reads_all)
}

#' @rdname study-parts
#' @export
study_splits <- function(study, inner = FALSE) {
  check_study(study)
  check_flag(inner)
  rows <- study$cohort$rows
  stack_frames(lapply(study$splits, function(split) {
    own <- if (inner) {
      list(
        .inner_repeat = c(col(split$inner)),
        .row = rows[split$train],
        .inner_fold = c(split$inner)
      )
    } else {
      sizes <- lengths(split[c("train", "test")])
      list(.row = rows[c(split$train, split$test)], .set = rep(names(sizes), sizes))
    }
    new_frame(c(split_columns(list(split), 1), own))
  }))
}

#' @rdname study-parts
#' @export
inner_scores <- function(study) {
  check_study(study)
  settings <- unique(unlist(lapply(study$pipelines, function(p) names(p$candidates))))
  stack_frames(lapply(names(study$pipelines), function(label) {
    results <- lapply(study$results, `[[`, label)
    tried <- lapply(results, tried_candidates, pipeline = study$pipelines[[label]])
    sizes <- vapply(tried, nrow, 0L)
    candidate <- sequence(sizes)
    score <- unlist(lapply(results, `[[`, "inner_scores"))
    new_frame(c(
      list(learner = label),
      split_columns(study$splits, sizes),
      list(
        candidate = candidate,
        score = replace(score, is.nan(score), NA),
        chosen = candidate == rep(vapply(results, `[[`, 0, "chosen") + 1, sizes)
      ),
      lapply(rlang::set_names(as.character(settings)), function(name) {
        unlist(lapply(tried, `[[`, name)) %||% NA
      })
    ))
  }))
}

#' @rdname study-parts
#' @export
chosen_settings <- function(study) {
  scores <- inner_scores(study)
  winners <- scores[scores$chosen, names(scores) != "chosen"]
  labels <- names(study$pipelines)
  wanted <- new_frame(c(
    list(learner = rep(c(labels, "selected"), each = length(study$splits))),
    split_columns(study$splits, 1),
    list(
      source = c(
        rep(labels, each = length(study$splits)),
        vapply(study$results, selected_learner, "", labels)
      )
    )
  ))
  key <- function(learner, rows) paste(match(learner, labels), rows$.repeat, rows$.fold)
  found <- match(key(wanted$source, wanted), key(winners$learner, winners))
  new_frame(c(wanted, lapply(winners[!names(winners) %in% names(wanted)], `[`, found)))
}

#' @rdname study-parts
#' @export
fold_scores <- function(study, metrics = NULL, threshold = 0.5) {
  scored <- scored_from_study(check_study(study), NULL)
  metrics <- check_metrics(metrics, scored$outcome, check_threshold(threshold, scored$outcome))
  check_applies("threshold", any(takes_threshold(metrics)), "on a metric of the predicted class")
  check_for_all(threshold, learner_labels(study), "learner")
  stack_frames(lapply(learner_labels(study), function(label) {
    estimate <- c(t(split_estimates(scored, label, metrics)))
    new_frame(c(
      list(learner = label),
      split_columns(study$splits, 1),
      list(metric = rep(metrics$metric, each = length(study$splits)), estimate = estimate)
    ))
  }))
}
