#' @param repetition,fold Integers that name the split.
#' @param train,test Integer vectors: positions among the cohort's rows.
#' @param also `NULL`, or an integer vector: rows that are predicted too, but are not held out.
#' @returns A split: a list.
#' @noRd
new_split <- function(repetition, fold, train, test, also = NULL) {
  list(repetition = repetition, fold = fold, train = train, test = test, also = also)
}

#' @param fold Integer vector: each row's fold, from 1.
#' @param repetition Integer.
#' @returns List of splits, one holding out each fold.
#' @noRd
splits_from_folds <- function(fold, repetition) {
  lapply(sort(unique(fold)), function(k) {
    new_split(repetition, k, which(fold != k), which(fold == k))
  })
}

#' @param cohort A cohort.
#' @returns Integer vector, from 1: rows with one number are never parted. They are a patient's, or
#'   the few that the audit found to repeat one another.
#' @noRd
resampling_units <- function(cohort) {
  cohort$together %||% cohort$patient
}

#' Stratified folds that keep patients whole. They depend on the rows given and on no others.
#'
#' @param cohort A list, from `read_cohort()`.
#' @param rows Integer vector: the positions to divide.
#' @param shares Numeric vector: each fold's relative size.
#' @param seed Integer.
#' @param key Integer vector that names this draw.
#' @returns Integer vector: each row's fold, from 1.
#' @noRd
draw_folds <- function(cohort, rows, shares, seed, key) {
  units <- resampling_units(cohort)[rows]
  patient <- match(units, unique(units))
  stratum <- cohort$values[rows]
  if (cohort$outcome$type == "numeric") {
    n_strata <- max(1, min(5, max(patient) %/% (4 * length(shares))))
    stratum <- ((rank(stratum, ties.method = "min") - 1) * n_strata) %/% length(rows)
  }
  call_core(
    "assign_folds",
    list(
      stratum = as.integer(stratum),
      n_strata = max(stratum) + 1,
      patient = patient - 1L,
      n_patients = max(patient),
      share = shares / sum(shares),
      seed = seed,
      key = as.integer(key)
    )
  )$fold +
    1L
}

#' @inheritParams draw_folds
#' @returns A list: the `label` of the class that the fewest of these patients have, and that `n`.
#'   A numeric outcome has no label, and counts them all.
#' @noRd
scarcest_class <- function(cohort, rows = seq_along(cohort$rows)) {
  patient <- resampling_units(cohort)[rows]
  if (cohort$outcome$type == "numeric") {
    return(list(n = length(unique(patient))))
  }
  classes <- restore_outcome(cohort$outcome, cohort$values[rows])
  counts <- lengths(lapply(split(patient, classes), unique))
  list(label = names(which.min(counts)), n = min(counts))
}

#' @param cohort A list, from `read_cohort()`.
#' @param need String: what there are too few patients for.
#' @param advice String of cli markup, without users' text.
#' @returns Never returns.
#' @noRd
stop_too_few <- function(cohort, need, advice) {
  scarce <- scarcest_class(cohort)
  stop_prognos(c(
    if (is.null(scarce$label)) {
      "There {?is/are} only {scarce$n} patient{?s}: too few for {need}."
    } else {
      "Only {scarce$n} patient{?s} {?has/have} {.var {cohort$outcome$name}} = \\
       {.val {scarce$label}}: too few for {need}."
    },
    i = advice
  ))
}

#' Draw a split's inner folds, after checking that each will hold every class
#'
#' @param split A list, from `new_split()`.
#' @param key Integer that names the task.
#' @param design A list with `inner` and `inner_repeats`.
#' @inheritParams draw_folds
#' @returns `split` with its `key`, and `inner`: a matrix of folds, by training row and repeat.
#' @noRd
with_inner_folds <- function(split, key, design, cohort, seed) {
  available <- if (design$inner_repeats > 0) scarcest_class(cohort, split$train)$n else Inf
  if (available < design$inner) {
    stop_too_few(
      cohort,
      sprintf("%d inner folds, as a training part has only %d", design$inner, available),
      if (available >= 2) {
        sprintf("{.code inner = %d} would work.", available)
      } else {
        "Tuning needs at least 2 in every training part."
      }
    )
  }
  inner <- vapply(
    seq_len(design$inner_repeats),
    function(r) draw_folds(cohort, split$train, rep(1, design$inner), seed, c(key, r)),
    integer(length(split$train))
  )
  c(split, list(key = key, inner = inner))
}

#' @param splits List of splits.
#' @inheritParams with_inner_folds
#' @returns The list, each split with its inner folds.
#' @noRd
with_all_inner_folds <- function(splits, design, cohort, seed) {
  lapply(seq_along(splits), function(key) {
    with_inner_folds(splits[[key]], key, design, cohort, seed)
  })
}

#' @param split A split with its inner folds.
#' @returns Integer vector: its inner held-out rows, in the order of the core's predictions.
#' @noRd
inner_rows <- function(split) {
  split$train[apply(split$inner, 2, order)]
}
