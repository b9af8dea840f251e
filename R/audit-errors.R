most_levels <- 1000

# A pattern that is likelier than this to turn up by chance in some predictor is no evidence.
chance_level <- 1e-3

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
        "Column `%s` has %d different values in %d rows, like an identifier or free text.",
        spec$name,
        n_levels,
        length(values)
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

#' @inheritParams audit_identifiers
#' @param design_column `NULL`, or a string.
#' @returns A data frame of findings.
#' @noRd
audit_repeats <- function(cohort, design_column) {
  names <- names(cohort$data)
  names <- if (is.null(cohort$group)) {
    setdiff(names[names_patient_id(names)], c(design_column, cohort$outcome$name))
  }
  stack_frames(c(
    list(finding()),
    lapply(names, function(name) {
      ids <- take_rows(cohort$data[[name]], cohort$rows, nrow(cohort$data))
      ids <- if (is.atomic(ids) && NCOL(ids) == 1) {
        as.vector(unclass(without_labels(ids, declared_missing(ids))))
      }
      ids <- ids[!is.na(ids) & !ids %in% ""]
      patients <- length(unique(ids))
      is_serious <- patients <= 0.9 * length(ids) || name %in% variable_names(cohort$variables)

      finding(
        name[patients > 2 && patients < length(ids)],
        "repeated patients",
        severity = if (is_serious) "error" else "note",
        sprintf(
          paste(
            "Column `%s` has %d patients in %d rows,",
            "so one patient could be both trained on and tested. Give `group = %s`."
          ),
          name,
          patients,
          length(ids),
          deparse1(name)
        )
      )
    })
  ))
}

#' @inheritParams audit_identifiers
#' @returns A data frame of findings.
#' @noRd
audit_leaks <- function(cohort, profiles) {
  is_numeric <- cohort$outcome$type == "numeric"
  is_category <- lengths(lapply(cohort$variables, `[[`, "levels")) > 0
  is_suspect <- if (is_numeric) {
    profiles$strength > 0.5 & !is_category
  } else {
    profiles$separates == 1 | profiles$gaps_are_pure == 1 | profiles$has_few == 1 | is_category
  }
  leaks <- Filter(x = which(is_suspect), function(j) {
    chance <- if (is_numeric) chance_of_same_order else chance_of_purity
    chance(cohort, cohort$columns[[j]], profiles[j, ]) < log(chance_level / length(is_suspect))
  })
  names <- variable_names(cohort$variables[leaks])
  finding(
    names,
    "leak",
    severity = "error",
    paste(
      sprintf(
        "Column `%s` gives `%s` exactly, by %s.",
        names,
        cohort$outcome$name,
        ifelse(profiles$gaps_are_pure[leaks] == 1, "where it is missing", "its values")
      ),
      "It was probably recorded after the outcome, or defines it.",
      how_to_drop(names)
    )
  )
}

#' @inheritParams audit_identifiers
#' @param values Double vector: a predictor's.
#' @param profile A data frame: its row of the profiles.
#' @returns A number: the log of the chance that a useless predictor would sort the classes as
#'   exactly as this one does; 0 if it does not.
#' @noRd
chance_of_purity <- function(cohort, values, profile) {
  classes <- cohort$values
  first_rows <- seq_len(min(length(values), 200))
  is_pure <- function(rows) all(classes[rows] == classes[rows][match(values[rows], values[rows])])
  is_sorted <- profile$separates == 1 ||
    (profile$gaps_are_pure == 1 && cohort$outcome$type == "binary")
  if (!is_sorted && !(is_pure(first_rows) && is_pure(TRUE))) {
    return(0)
  }
  # A patient's rows are one observation.
  counted <- !duplicated(cohort$patient + classes * max(cohort$patient))
  if (is_sorted) {
    sizes <- tabulate(classes[counted & (profile$gaps_are_pure == 1 | !is.na(values))] + 1)
    return(lfactorial(length(sizes)) + sum(lfactorial(sizes)) - lfactorial(sum(sizes)))
  }
  shares <- tabulate(classes[counted] + 1) / sum(counted)
  blocks <- tabulate(match(values[counted], values[counted]))
  sum(log(rowSums(outer(blocks[blocks > 0], shares, function(size, share) share^size))))
}

#' @inheritParams chance_of_purity
#' @returns A number: the log of the chance that a useless predictor would order a numeric outcome
#'   as exactly as this one does; 0 if it does not.
#' @noRd
chance_of_same_order <- function(cohort, values, profile) {
  known <- which(!is.na(values))
  is_in_order <- function(rows) {
    ranks <- rank(cohort$values[rows])
    identical(rank(values[rows]), ranks) || identical(rank(-values[rows]), ranks)
  }
  if (!is_in_order(utils::head(known, 50)) || !is_in_order(known)) {
    return(0)
  }
  log(2) + sum(lfactorial(table(cohort$values[known]))) - lfactorial(length(known))
}
