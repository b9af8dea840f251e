# Explanations speak of clinical variables: the columns of the user's table, whatever terms and
# indicators the model makes of them. Their values are lists of doubles, as read_column() gives.

#' @param variables List of a model's variables.
#' @returns Named list of the specs of the columns that they are made from. A term's reading of a
#'   column comes first, as a bare variable can be read from it but not the reverse.
#' @noRd
clinical_specs <- function(variables) {
  sources <- lapply(variables, source_columns)
  is_bare <- vapply(variables, function(variable) is.null(variable$expr), NA)
  specs <- c(
    unlist(lapply(variables[!is_bare], `[[`, "inputs"), recursive = FALSE),
    rlang::set_names(variables[is_bare], as.character(sources[is_bare]))
  )
  specs <- specs[unique(unlist(sources))]
  Map(specs, seq_along(specs), f = function(spec, j) replace(spec, "id", j - 1L))
}

#' @param model A `prognos_model`.
#' @param data A data frame that `read_new_patients()` has accepted.
#' @returns Named list of clinical values. A variable that the model does not need is missing.
#' @noRd
read_clinical <- function(model, data) {
  needed <- needed_columns(model)
  rows <- seq_len(nrow(data))
  lapply(clinical_specs(model$variables), function(spec) {
    if (spec$name %in% needed) read_column(data[[spec$name]], spec, rows) else rows * NA_real_
  })
}

#' @inheritParams read_clinical
#' @param values List of clinical values.
#' @returns List of double vectors: the model's variables.
#' @noRd
derive_variables <- function(model, values) {
  specs <- clinical_specs(model$variables)
  if (all(vapply(model$variables, function(variable) is.null(variable$expr), NA))) {
    return(unname(values))
  }
  data <- new_frame(Map(specs, values, f = function(spec, own) restore_column(own, spec)))
  lapply(model$variables, read_variable, data, seq_len(nrow(data)))
}

#' @inheritParams derive_variables
#' @param threads Integer.
#' @returns Matrix of predictions.
#' @noRd
predict_clinical <- function(model, values, threads) {
  predict_columns(model, derive_variables(model, values), threads)
}

#' @param cohort A list, from `read_cohort()`.
#' @param positions Integer vector: of its rows.
#' @returns A data frame: those rows of the columns that its variables are made from.
#' @noRd
cohort_frame <- function(cohort, positions = seq_along(cohort$rows)) {
  sources <- unique(unlist(lapply(cohort$variables, source_columns)))
  new_frame(lapply(cohort$data[sources], take_rows, cohort$rows[positions], -1))
}

#' @param specs Named list, from `clinical_specs()`.
#' @inheritParams predict_clinical
#' @returns Named list of their summaries: see src/explain/marginals.h.
#' @noRd
summarise_clinical <- function(specs, values, threads) {
  summaries <- call_core(pg_r_marginals, list(x = core_table(specs, values), threads = threads))
  rlang::set_names(summaries, names(specs))
}

#' @param plan A list, from `new_plan()`.
#' @returns It, with the `summaries` that its final models keep.
#' @noRd
with_summaries <- function(plan) {
  cohort <- plan$cohort
  specs <- clinical_specs(cohort$variables)
  values <- if (identical(names(specs), variable_names(cohort$variables))) {
    cohort$columns
  } else {
    read_clinical(cohort["variables"], cohort_frame(cohort))
  }
  plan$summaries <- summarise_clinical(specs, values, plan$threads)
  plan
}

#' Rows in which each variable has its training distribution, independently of the others
#'
#' @inheritParams read_clinical
#' @param n Integer.
#' @returns Named list of clinical values.
#' @noRd
simulate_background <- function(model, n) {
  draw <- function(summary) {
    ends <- cumsum(c(summary$counts, summary$missing))
    values <- c(summary$values, NA)[findInterval((seq_len(n) - 0.5) / n * max(ends), ends) + 1]
    values[sample.int(n)]
  }
  with_own_seed(model$seed, lapply(model$summaries, draw))
}

#' @param values Double vector.
#' @param spec Its spec, a list.
#' @returns Character vector: the values as a clinician would read them.
#' @noRd
format_clinical <- function(values, spec) {
  text <- switch(
    spec$kind,
    number = ,
    duration = trimws(paste(formatC(values, 4, format = "fg"), spec$units)),
    as.character(restore_column(values, spec))
  )
  replace(text, is.na(values), "unknown")
}
