# Columns that only name or number the rows.

#' @param names Character vector.
#' @returns Character vector: their words in lower case, one space apart.
#' @noRd
name_words <- function(names) {
  spaced <- gsub("(?<=[a-z])(?=[A-Z])|[^A-Za-z0-9]+", " ", names, perl = TRUE)
  tolower(gsub("^ | $", "", spaced, perl = TRUE))
}

#' @inheritParams name_words
#' @param pattern String: a regular expression for whole words.
#' @returns Logical vector.
#' @noRd
has_words <- function(names, pattern) {
  grepl(sprintf("(^| )%s( |$)", pattern), name_words(names), perl = TRUE)
}

#' @inheritParams name_words
#' @returns Logical vector: does each name a patient's id?
#' @noRd
names_patient_id <- function(names) {
  who <- "(patient|pat|pt|subject|subj|participant|person|study|record|case|nhs|chart)"
  pattern <- sprintf(
    paste0(
      "^(id|pid|mrn|usubjid|(patient|subject|participant)( name)?|",
      "%1$s ?(id|identifier|no|nr|nbr|num|number|code)|id ?%1$s)$"
    ),
    who
  )
  grepl(pattern, name_words(names), perl = TRUE)
}

#' @param survey A survey: see audit-run.R.
#' @returns A data frame of findings, or `NULL`.
#' @noRd
audit_identifiers <- function(survey) {
  profiles <- survey$profiles
  is_counting <- variable_kinds(survey$variables) == "number" &
    profiles$is_whole == 1 &
    profiles$has_few == 0
  names <- variable_names(survey$variables[is_counting])
  is_named <- has_words(names, "(id|ids|identifier|^row|^index$)") | names_patient_id(names)
  is_identifier <- unlist(Map(which(is_counting), is_named, f = function(j, is_named) {
    values <- survey$columns[[j]]
    observed <- length(values) - profiles$n_missing[j]
    if (is_named) {
      return(length(unique(values)) > observed / 2)
    }
    # So many measurements in so narrow a range would hardly all differ.
    expected_ties <- observed^2 / 2 / (profiles$highest[j] - profiles$lowest[j] + 1)
    profiles$is_monotone[j] == 1 ||
      (expected_ties > 9 && anyDuplicated(values, incomparables = NA) == 0)
  }))
  names <- names[as.logical(is_identifier)]
  finding(
    names,
    "identifier",
    paste(
      sprintf("Column `%s` looks like an identifier or a row number,", names),
      "from which a model could learn the order of the table."
    ),
    vapply(names, advise_dropping, "", cohort = survey)
  )
}
