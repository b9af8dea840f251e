#' @param names Character vector.
#' @returns Character vector: their words in lower case, one space apart.
#' @noRd
name_words <- function(names) {
  spaced <- gsub("(?<=[a-z])(?=[A-Z])|[^A-Za-z0-9]+", " ", names, perl = TRUE)
  tolower(gsub("^ | $", "", spaced, perl = TRUE))
}

#' @inheritParams name_words
#' @returns Logical vector: does each name a patient's id?
#' @noRd
names_patient_id <- function(names) {
  who <- "(patient|pat|pt|subject|subj|participant|person|study|record|case|nhs|chart)"
  pattern <- sprintf(
    paste0(
      "^(id|pid|mrn|usubjid|(patient|subject|participant)( name)?|",
      "%s ?(id|identifier|no|nr|num|number|code)|id ?%s)$"
    ),
    who,
    who
  )
  grepl(pattern, name_words(names), perl = TRUE)
}

#' @param name String: a column.
#' @returns A string: how to drop it.
#' @noRd
how_to_drop <- function(name) {
  is_term <- sub("[(].*[)]$", "", name) %in% c(rowwise_functions, category_functions)
  sprintf(
    "Take it out of the formula with `- %s`.",
    ifelse(is_term | make.names(name) == name, name, paste0("`", name, "`"))
  )
}

#' Find text that would be a misreading as categories
#'
#' @param x A column, as given.
#' @param spec Its spec, a list.
#' @param values Double vector: `x` as `read_column()` read it.
#' @returns `NULL`, or a data frame with one finding.
#' @noRd
audit_categories <- function(x, spec, values) {
  n_levels <- length(spec$levels)
  counts <- tabulate(values + 1, n_levels)
  numbers <- if (is.null(spec$codes)) audit_numbers_as_text(spec, counts, is.factor(x))
  is_free_text <- n_levels > 50 && mean(counts == 1) > 0.5 && mean(grepl("[ /]", spec$levels)) > 0.5
  has_too_many <- n_levels > min(most_levels, max(20, sum(counts) / 2))
  if (!is.null(numbers) || !(is_free_text || has_too_many)) {
    return(numbers)
  }
  finding(
    spec$name,
    if (n_levels > most_levels) "unreadable" else "identifier",
    severity = "error",
    paste(
      sprintf(
        "Column `%s` has %s different values in %s rows, like an identifier or free text.",
        spec$name,
        format_count(n_levels),
        format_count(length(values))
      ),
      how_to_drop(spec$name),
      "If it identifies patients, give it as `group`; if it holds dates, use `as.Date()`."
    )
  )
}

#' @inheritParams audit_categories
#' @param counts Integer vector: the rows of each level.
#' @param is_factor Flag. A factor may have been made on purpose, so it takes more to doubt one.
#' @returns As `audit_categories()`.
#' @noRd
audit_numbers_as_text <- function(spec, counts, is_factor) {
  levels <- spec$levels
  is_number <- grepl(
    "^[-+\u2212(]?[0-9]*([., '\u00a0\u202f][0-9]+)*([eE][-+]?[0-9]+)?[%)]?$",
    levels
  ) &
    grepl("^[^eE]*[0-9]", levels)
  if (!any(is_number)) {
    return(NULL)
  }
  is_marker <- grepl("^([^\\p{L}\\p{N}+]+|n[./]?a[.]?|nan|null|#.*)$", tolower(levels), perl = TRUE)
  unreadable <- levels[is.na(suppressWarnings(as.double(levels)))]
  only_markers_spoil_it <- all(is_number | is_marker) && length(unreadable) > 0
  mostly_numbers <- sum(is_number) >= 10 && sum(counts[is_number]) > sum(counts) / 2
  is_misread <- if (is_factor) {
    # A factor of whole codes or of percentages may well be meant.
    has_mark <- any(is_marker | grepl(",", levels, fixed = TRUE))
    has_point <- any(grepl(".", c(levels, spec$merged), fixed = TRUE))
    (only_markers_spoil_it && has_mark) || (mostly_numbers && (length(unreadable) > 0 || has_point))
  } else {
    only_markers_spoil_it || mostly_numbers
  }
  if (is_misread) {
    examples <- toString(encodeString(utils::head(unreadable, 3), quote = "\""))
    finding(
      spec$name,
      "numbers as text",
      severity = "error",
      paste0(
        sprintf("Column `%s` holds numbers, but was read as text", spec$name),
        if (length(unreadable) > 0) paste(": R cannot read", examples),
        ". Read the file again with the right `na.strings` and decimal mark, or convert the ",
        "column. If it is an identifier, drop it or give it as `group`."
      )
    )
  }
}

#' @param cohort A list, from `read_cohort()`.
#' @param profiles A data frame: see src/core/profile.h.
#' @returns A data frame of findings.
#' @noRd
audit_identifiers <- function(cohort, profiles) {
  n <- cohort$flow$rows
  names <- variable_names(cohort$variables)
  is_counting <- vapply(cohort$variables, `[[`, "", "kind") == "number" &
    profiles$is_whole == 1 &
    profiles$has_few == 0
  is_named <- grepl("(^| )(id|ids|identifier)( |$)|^(row|index$)( |$)", name_words(names)) |
    names_patient_id(names)
  is_identifier <- vapply(seq_along(names), FUN.VALUE = NA, function(j) {
    if (!is_counting[j]) {
      return(FALSE)
    }
    values <- cohort$columns[[j]]
    observed <- n - profiles$n_missing[j]
    if (is_named[j]) {
      return(length(unique(values)) > observed / 2)
    }
    # So many measurements in so narrow a range would hardly all differ.
    expected_ties <- observed^2 / 2 / (profiles$highest[j] - profiles$lowest[j] + 1)
    profiles$is_monotone[j] == 1 ||
      (expected_ties > 9 && anyDuplicated(values, incomparables = NA) == 0)
  })
  names <- names[is_identifier]
  finding(
    names,
    "identifier",
    severity = "error",
    paste(
      sprintf(
        "Column `%s` looks like an identifier or a row number,",
        names
      ),
      "from which a model could learn the order of the table.",
      how_to_drop(names)
    )
  )
}

#' @param data A data frame.
#' @param rows Integer vector: the rows that have an outcome.
#' @param others Character vector: columns that have another role.
#' @returns A data frame with a row for each column that is named as a patient's id and repeats: its
#'   `name`, and how many `patients` it has in how many `rows`.
#' @noRd
repeating_ids <- function(data, rows, others) {
  names <- setdiff(names(data)[names_patient_id(names(data))], others)
  counts <- vapply(names, FUN.VALUE = integer(2), USE.NAMES = FALSE, function(name) {
    ids <- take_rows(data[[name]], rows, nrow(data))
    ids <- if (is.atomic(ids) && NCOL(ids) == 1) {
      as.vector(unclass(without_labels(ids, declared_missing(ids))))
    }
    ids <- ids[!is.na(ids) & !ids %in% ""]
    c(length(unique(ids)), length(ids))
  })
  repeats <- counts[1, ] > 2 & counts[1, ] < counts[2, ]
  new_frame(list(name = names[repeats], patients = counts[1, repeats], rows = counts[2, repeats]))
}

#' A few second visits under an id that the formula takes out need no question: they are grouped
#'
#' @inheritParams repeating_ids
#' @param removed Character vector: the columns that the formula subtracts.
#' @returns `NULL`, or a string: the column to use as `group`.
#' @noRd
implied_group <- function(data, rows, removed, others) {
  ids <- repeating_ids(data, rows, others)
  is_implied <- ids$name %in% removed & ids$rows == length(rows) & ids$patients > 0.9 * ids$rows
  if (identical(is_implied, TRUE)) ids$name
}

#' @inheritParams audit_identifiers
#' @param design_column `NULL`, or a string.
#' @returns A data frame of findings.
#' @noRd
audit_repeats <- function(cohort, design_column) {
  if (!is.null(cohort$group)) {
    return(finding())
  }
  ids <- repeating_ids(cohort$data, cohort$rows, c(design_column, cohort$outcome$name))
  finding(
    ids$name,
    "repeated patients",
    severity = "error",
    paste(
      sprintf("Column `%s` has %d patients in %d rows,", ids$name, ids$patients, ids$rows),
      "so one patient could be both trained on and tested.",
      sprintf("Give `group = %s`.", encodeString(ids$name, quote = "\""))
    )
  )
}

#' Squares of such differences vanish, so the column would pass for a constant
#'
#' @inheritParams audit_identifiers
#' @returns A data frame of findings.
#' @noRd
audit_tiny_values <- function(cohort, profiles) {
  spread <- profiles$highest - profiles$lowest
  names <- variable_names(cohort$variables[spread > 0 & spread < 1 / largest_number])
  finding(
    names,
    "unreadable",
    severity = "error",
    sprintf(
      "Column `%s` varies by less than %g. Give it in other units.",
      names,
      1 / largest_number
    )
  )
}
