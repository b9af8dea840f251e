#' Held-out predictions of a study
#'
#' Each prediction is from a model that had not seen that patient.
#'
#' @param x A `prognos_study`.
#' @param ... Must be empty.
#' @returns A data frame with a row for each learner and each time that a row was held out: `.row`
#'   (in `data`), `.repeat`, `.fold`, `.learner`, `.truth`, and `.pred_<level>` for each class.
#' @examples
#' head(augment(run_study(type ~ ., MASS::Pima.tr, learner_glm(), seed = 1)))
#' @export
augment.prognos_study <- function(x, ...) {
  check_no_dots(...)
  rows <- held_out_rows(x)
  labels <- learner_labels(x)
  positions <- unlist(rows)
  risk <- unlist(lapply(labels, held_out_risks, study = x))
  new_frame(c(
    list(.row = x$cohort$rows[positions]),
    split_columns(x$splits, lengths(rows)),
    list(
      .learner = rep(labels, each = length(positions)),
      .truth = as_classes(x$cohort$outcome, x$cohort$values[positions] == 1)
    ),
    probability_columns(x$cohort$outcome, risk)
  ))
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
#' @returns A data frame in which `.repeat` and `.fold` name the outer split. Its other columns are
#'
#' * for `study_splits()`, `.row` (in `data`) and `.set` (`"train"` or `"test"`), or with `inner`,
#'   `.inner_repeat`, `.row` and `.inner_fold`;
#' * for `inner_scores()`, `learner`, `candidate`, `score`, `chosen`, and a column for each setting
#'   (`NA` for a learner without it; a step's is named as in `smote_k`);
#' * for `chosen_settings()`, `learner`, `source` (the learner whose candidate it is), `candidate`,
#'   `score` and the settings;
#' * for `fold_scores()`, `learner`, `metric` and `estimate`.
#' @examples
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
#' @returns `study`, a `prognos_study`.
#' @noRd
check_study <- function(study) {
  check_class(study, "prognos_study", "a study from `run_study()`")
}

#' @rdname study-parts
#' @export
study_splits <- function(study, inner = FALSE) {
  check_study(study)
  check_flag(inner)
  rows <- study$cohort$rows
  stack_frames(lapply(study$splits, function(split) {
    own <- if (inner) {
      list(.inner_repeat = c(col(split$inner)), .row = rows[split$train], .inner_fold = c(split$inner))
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
    candidates <- study$pipelines[[label]]$candidates
    results <- lapply(study$results, `[[`, label)
    candidate <- seq_len(nrow(candidates))
    chosen <- rep(vapply(results, `[[`, 0, "chosen") + 1, each = nrow(candidates))
    new_frame(c(
      list(learner = label),
      split_columns(study$splits, nrow(candidates)),
      list(
        candidate = candidate, score = unlist(lapply(results, `[[`, "inner_scores")),
        chosen = candidate == chosen
      ),
      lapply(rlang::set_names(settings), function(name) candidates[[name]] %||% NA)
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
    list(learner = rep(learner_labels(study), each = length(study$splits))),
    split_columns(study$splits, 1),
    list(source = c(
      rep(labels, each = length(study$splits)), vapply(study$results, selected_learner, "", labels)
    ))
  ))
  key <- function(learner, rows) paste(match(learner, labels), rows$.repeat, rows$.fold)
  found <- match(key(wanted$source, wanted), key(winners$learner, winners))
  new_frame(c(wanted, lapply(winners[!names(winners) %in% names(wanted)], `[`, found)))
}

#' @rdname study-parts
#' @export
fold_scores <- function(study) {
  check_study(study)
  stack_frames(Map(study$performance$learner, study$performance$metric, f = function(label, metric) {
    estimate <- score_splits(study, label, metric)$value
    new_frame(c(
      list(learner = label), split_columns(study$splits, 1),
      list(metric = metric, estimate = replace(estimate, is.nan(estimate), NA))
    ))
  }))
}
