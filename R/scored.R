# Whatever is judged (a study, bare risks, a model on new data) first becomes a "scored" list:
#   outcome, flow, group    as in a cohort
#   predictions             a matrix for each learner, with a column for each scored row
#   truth, patient          by scored row; a study has a row once for each time it was held out
#   position                which of the cohort's rows it is
#   repetition, split       rising integers
#   subgroup                a factor, if asked for
#   study                   if it is one
#   optimism                in a bootstrap study: the `apparent`, `resampled` and `original` sets
#   seed, threads, n_parameters

row_fields <- c("truth", "patient", "position", "repetition", "split", "subgroup")

#' @inheritParams assess
#' @returns A scored list.
#' @noRd
as_scored <- function(truth, risk = NULL, event = NULL, group = NULL, seed = 1, threads = NULL) {
  if (missing(truth)) {
    stop_prognos("Give a study, or the outcomes as {.arg truth} and their {.arg risk}.")
  }
  if (!inherits(truth, c("prognos_study", "prognos_assessment"))) {
    return(scored_from_vectors(truth, risk, event, group, resolve_seed(seed), threads))
  }
  if (identical(truth$summary, "apparent")) {
    stop_prognos(
      "Apparent performance is of the training rows, and cannot be judged further. Give the study."
    )
  }
  scored <- if (inherits(truth, "prognos_study")) {
    scored_from_study(check_saved(truth), threads)
  } else {
    truth$scored
  }
  scored$threads <- resolve_threads(threads)
  if (
    !is.null(risk) || !is.null(group) || (!is.null(event) && scored$outcome$type != "multiclass")
  ) {
    stop_prognos(
      "A study or an assessment has its own {.arg risk}, {.arg event} and {.arg group}. Leave \\
       them out."
    )
  }
  if (is.null(event)) scored else one_against_rest(scored, event)
}

#' @param study A `prognos_study`.
#' @inheritParams run_study
#' @param rows List with an integer vector for each split: the positions to take.
#' @returns A scored list.
#' @noRd
scored_from_study <- function(study, threads, rows = held_out_rows(study)) {
  labels <- rlang::set_names(learner_labels(study))
  predictions <- lapply(labels, held_out_predictions, study = study, rows = rows)
  scored <- scored_in_study(study, predictions, unlist(rows), threads)
  scored$repetition <- split_columns(study$splits, lengths(rows))$.repeat
  scored$split <- rep(seq_along(rows), lengths(rows))
  scored
}

#' @inheritParams scored_from_study
#' @param predictions Named list of matrices.
#' @param position Integer vector: the rows that they are for.
#' @returns A scored list, in which every row is of repeat 1 and of the final task, split 0.
#' @noRd
scored_in_study <- function(study, predictions, position, threads) {
  cohort <- study$cohort
  n_parameters <- vapply(study$pipelines, `[[`, 0, "n_parameters")
  c(
    cohort[c("outcome", "flow")],
    list(
      group = cohort$group,
      predictions = predictions,
      truth = cohort$values[position],
      patient = cohort$patient[position],
      position = position,
      repetition = rep(1L, length(position)),
      split = integer(length(position)),
      study = study,
      seed = study$seed,
      threads = resolve_threads(threads),
      n_parameters = c(n_parameters, selected = max(n_parameters))
    )
  )
}

#' @inheritParams scored_from_study
#' @param labels Character vector of learners.
#' @returns A scored list: the final models on the rows that they were fitted to.
#' @noRd
scored_apparent <- function(study, labels, threads) {
  cohort <- study$cohort
  data <- cohort_frame(cohort)
  predictions <- lapply(rlang::set_names(labels), function(label) {
    predict_table(final_model(study, label), data, resolve_threads(threads))
  })
  scored_in_study(study, predictions, seq_along(cohort$rows), threads)
}

#' @param scored A scored list.
#' @returns It, with what a bootstrap study needs to correct for optimism.
#' @noRd
with_optimism <- function(scored) {
  study <- scored$study
  labels <- if (!is.null(study) && is.null(scored$class)) optimism_corrected(study)
  if (length(labels) > 0) {
    everyone <- rep(list(seq_along(study$cohort$rows)), length(study$splits))
    study$results <- lapply(study$results, `[`, labels)
    scored$optimism <- list(
      apparent = scored_apparent(study, labels, scored$threads),
      resampled = scored_from_study(study, scored$threads, lapply(study$splits, `[[`, "train")),
      original = scored_from_study(study, scored$threads, everyone)
    )
  }
  scored
}

#' @inheritParams assess
#' @returns A scored list.
#' @noRd
scored_from_vectors <- function(truth, risk, event, group, seed, threads) {
  if (is.null(risk)) {
    stop_prognos("{.arg truth} is not a study, so {.arg risk} is needed too.")
  }
  learned <- learn_truth(truth, event, predicted_levels(risk))
  outcome <- learned$outcome
  n <- length(learned$values)
  is_one <- !is.list(risk) || any(names(risk) %in% c(prediction_names(outcome), outcome$levels))
  risk <- if (is_one) list(model = risk) else as.list(risk)
  if (length(risk) == 0 || !rlang::is_dictionaryish(risk)) {
    stop_prognos("Each of several sets of {.arg risk} needs a name of its own.")
  }
  what <- if (is_one) "`risk`" else paste0("`risk` of ", encodeString(names(risk), quote = "\""))
  predictions <- Map(read_predictions, risk, list(outcome), n, what)
  if (!is.null(group) && NROW(group) != n) {
    stop_prognos("{.arg group} has {NROW(group)} value{?s}, but {.arg truth} has {n}.")
  }

  kept <- if (anyNA(learned$values)) which(!is.na(learned$values)) else seq_len(n)
  if (length(kept) == 0) {
    stop_prognos("The outcome is missing in every row.")
  }
  patient <- if (is.null(group)) {
    seq_along(kept)
  } else {
    read_patients(take_rows(group, kept, n), "group", kept)
  }
  cohort <- list(
    outcome = outcome,
    flow = count_flow(outcome, learned$values, patient),
    group = if (!is.null(group)) "group",
    values = take_rows(learned$values, kept, n),
    patient = patient,
    rows = kept
  )
  check_event_applies(outcome, event, cohort$flow)
  if (length(kept) < n) {
    predictions <- lapply(predictions, function(p) p[, kept, drop = FALSE])
  }
  scored_once(cohort, predictions, n, seed, resolve_threads(threads))
}

#' @param cohort A cohort, which needs no variables.
#' @param predictions Named list of matrices, with a column for each of its rows.
#' @param n_given,seed,threads Integers; the first counts the rows without an outcome too.
#' @returns A scored list.
#' @noRd
scored_once <- function(cohort, predictions, n_given, seed, threads) {
  ones <- rep(1L, length(cohort$rows))
  list(
    outcome = cohort$outcome,
    flow = cohort$flow,
    group = cohort$group,
    predictions = predictions,
    truth = cohort$values,
    patient = cohort$patient,
    position = seq_along(ones),
    repetition = ones,
    split = ones,
    seed = seed,
    threads = threads,
    rows = cohort$rows,
    n_given = n_given
  )
}

#' @param scored A scored list with more than two classes.
#' @param event What the user gave as one of them.
#' @returns A scored list whose event is that class.
#' @noRd
one_against_rest <- function(scored, event) {
  outcome <- scored$outcome
  k <- find_event(outcome, event, rlang::set_names(scored$flow$classes, outcome$levels))
  scored$outcome <- list(
    name = outcome$name,
    type = "binary",
    levels = c("other", outcome$levels[k]),
    event = 2L
  )
  scored$flow$classes <- c(sum(scored$flow$classes[-k]), scored$flow$classes[k])
  scored$truth <- as.double(scored$truth == k - 1)
  scored$predictions <- lapply(scored$predictions, function(p) p[k, , drop = FALSE])
  scored$class <- k
  scored$optimism <- NULL
  scored
}

#' @param scored A scored list.
#' @param learners `NULL` for all, or a character vector.
#' @returns It, with only those learners.
#' @noRd
keep_learners <- function(scored, learners) {
  if (!is.null(learners)) {
    scored$predictions <- scored$predictions[check_choice(
      learners,
      names(scored$predictions),
      several = TRUE
    )]
  }
  scored
}

#' @param scored A scored list.
#' @param by What the user gave as `by`.
#' @returns `NULL`, or a factor with the subgroup of each of the cohort's rows.
#' @noRd
read_subgroups <- function(scored, by) {
  if (is.null(by)) {
    return(NULL)
  }
  data <- scored$study$cohort$data %||% scored$data
  rows <- scored$study$cohort$rows %||% scored$rows
  n <- nrow(data) %||% scored$n_given
  if (!is.null(data) && rlang::is_string(by)) {
    check_columns_exist(by, data, "data")
    by <- data[[by]]
  }
  if (NROW(by) != n) {
    stop_prognos(
      "{.arg by} has {NROW(by)} value{?s}, but {cli::qty(n)}there {?is/are} {n} row{?s}."
    )
  }
  subgroup <- factor(clean_column(take_rows(by, rows, n), "by", rows), ordered = FALSE)
  if (nlevels(subgroup) > most_levels || nlevels(subgroup) > max(20, length(rows) / 5)) {
    stop_prognos(
      "{.arg by} has {nlevels(subgroup)} different values: too many for subgroups. Use {.fn cut}."
    )
  }
  if (anyNA(subgroup)) {
    subgroup <- factor(addNA(subgroup), exclude = NULL, labels = c(levels(subgroup), "(missing)"))
  }
  subgroup
}

#' @param scored A scored list.
#' @param subgroup As `read_subgroups()` gives.
#' @returns It, with the `subgroup` of each scored row.
#' @noRd
with_subgroups <- function(scored, subgroup) {
  if (is.null(subgroup)) {
    return(scored)
  }
  scored$subgroup <- subgroup[scored$position]
  if (!is.null(scored$optimism)) {
    scored$optimism <- lapply(scored$optimism, with_subgroups, subgroup)
  }
  scored
}

#' @param scored A scored list.
#' @param keep Logical vector, by scored row.
#' @returns It, with only those rows.
#' @noRd
subset_scored <- function(scored, keep) {
  fields <- intersect(row_fields, names(scored))
  scored[fields] <- lapply(scored[fields], `[`, keep)
  scored$predictions <- lapply(scored$predictions, function(p) p[, keep, drop = FALSE])
  scored$is_subset <- TRUE
  scored
}

#' Make a table for each learner in each subgroup, and stack them
#'
#' @param scored A scored list.
#' @param make A function of a scored list and a learner's name, which gives a named list of
#'   columns.
#' @returns A data frame that starts with `learner` and, if there are any, `subgroup`.
#' @noRd
tabulate_scored <- function(scored, make) {
  subgroups <- if (is.null(scored$subgroup)) list(NULL) else levels(droplevels(scored$subgroup))
  stack_frames(unlist(
    recursive = FALSE,
    lapply(subgroups, function(subgroup) {
      own <- scored
      if (!is.null(subgroup)) {
        take <- function(set) subset_scored(set, set$subgroup == subgroup)
        own <- take(scored)
        if (!is.null(own$optimism)) own$optimism <- lapply(own$optimism, take)
      }
      lapply(names(own$predictions), function(label) {
        new_frame(c(
          list(learner = label),
          if (!is.null(subgroup)) list(subgroup = subgroup),
          make(own, label)
        ))
      })
    })
  ))
}
