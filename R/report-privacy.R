# What a report leaves out, so that no patient can be recognised.

# No cell of a report rests on fewer patients.
fewest_shown <- 5

#' @param variable A variable, a list.
#' @param values Double vector: its values.
#' @inheritParams table_one
#' @returns Logical vector, by level: have too few patients got it?
#' @noRd
is_rare_level <- function(variable, values, patient) {
  if (is.null(variable$levels)) {
    return(logical())
  }
  is_first <- !duplicated(values + length(variable$levels) * as.double(patient))
  tabulate(values[is_first] + 1, length(variable$levels)) < fewest_shown
}

#' @param terms Character vector: a model's terms or rules.
#' @inheritParams section_patients
#' @returns Logical vector: does each name a rare level? Its coefficient would tell of those
#'   patients' outcomes.
#' @noRd
is_withheld <- function(terms, report) {
  cohort <- with_columns(report$study$cohort)
  is_term <- function(text) grepl(paste0(text, ":"), paste0(terms, ":"), fixed = TRUE)
  found <- Map(cohort$variables, cohort$columns, f = function(variable, values) {
    rare <- variable$levels[is_rare_level(variable, values, cohort$patient)]
    lapply(rare, function(level) {
      is_term(paste(variable$name, "=", level)) |
        is_term(paste(variable$name, ">=", level)) |
        grepl(encodeString(level, quote = "\""), terms, fixed = TRUE)
    })
  })
  Reduce(`|`, unlist(found, recursive = FALSE), logical(length(terms))) & !report$patients
}

#' @param is_hidden Logical vector, from `is_withheld()`.
#' @returns A tag, or `NULL`.
#' @noRd
note_withheld <- function(is_hidden) {
  if (any(is_hidden)) {
    html_paragraph(sprintf(
      "Withheld: %s on a level of under %d patients, who could be recognised.",
      count_of(sum(is_hidden), "term"),
      fewest_shown
    ))
  }
}

#' @inheritParams is_rare_level
#' @returns A list of the `variable` and its `values`, with the levels of few patients as one.
#' @noRd
pool_rare_levels <- function(variable, values, patient) {
  is_rare <- is_rare_level(variable, values, patient)
  if (any(is_rare) && variable$kind != "logical") {
    variable[c("kind", "levels")] <- list("nominal", c(variable$levels[!is_rare], "(rare levels)"))
    values <- ifelse(is_rare, sum(!is_rare), cumsum(!is_rare) - 1)[values + 1]
  }
  list(variable = variable, values = values)
}
