#' @param cohort A list, from `read_cohort()`.
#' @param design_column `NULL`, or a string.
#' @param threads Integer.
#' @returns A data frame: what the audit finds in the predictors that could be read, and in the
#'   rows.
#' @noRd
audit_table <- function(cohort, design_column, threads) {
  found <- list(audit_repeats(cohort, design_column), audit_outcome(cohort))
  if (length(cohort$variables) > 0) {
    measured <- call_core("profile", c(core_data(cohort), threads = threads))
    profiles <- read_profiles(measured$profiles)
    found <- c(
      found,
      lapply(
        c(audit_leaks, audit_later_outcomes, audit_identifiers, audit_tiny_values),
        rlang::exec,
        cohort,
        profiles
      ),
      note_columns(cohort, profiles),
      note_levels(cohort),
      note_relations(cohort, measured, profiles)
    )
  }
  stack_frames(found)
}

#' @param values Double vector, from the core.
#' @returns A data frame with a row for each column: see src/core/profile.h.
#' @noRd
read_profiles <- function(values) {
  fields <- c(
    "n_missing",
    "lowest",
    "highest",
    "is_whole",
    "is_monotone",
    "has_few",
    "separates",
    "gaps_are_pure",
    "strength",
    "n_highest",
    "n_lowest",
    "below_highest",
    "above_lowest"
  )
  list2DF(rlang::set_names(
    lapply(seq_along(fields), function(k) values[seq.int(k, length(values), length(fields))]),
    fields
  ))
}

#' @param profiles A data frame, from `read_profiles()`.
#' @returns Numeric vector: each column's likely code for "unknown", or `NA`. That is an extreme
#'   such as 99 or -9 which is set apart from the rest by a good share of their range.
#' @noRd
find_missing_codes <- function(profiles) {
  nines <- 10^(1:7) - 1
  is_high <- profiles$highest %in%
    c(nines, nines[-1] - 1, nines[-1] / 9 * 8) &
    profiles$highest - profiles$below_highest >
      pmax(1, 0.6 * (profiles$below_highest - profiles$lowest))
  is_low <- profiles$lowest %in%
    -c(1, nines) &
    profiles$above_lowest >= 0 &
    (profiles$lowest < -1 | profiles$highest > 1)
  ifelse(
    is_high & profiles$below_highest > profiles$lowest,
    profiles$highest,
    ifelse(is_low & profiles$highest > profiles$lowest, profiles$lowest, NA)
  )
}

#' @inheritParams audit_table
#' @returns A data frame of findings.
#' @noRd
audit_outcome <- function(cohort) {
  outcome <- cohort$outcome
  if (outcome$type != "numeric") {
    return(finding(outcome$name[length(outcome$merged) > 0], "spelling", describe_merged(outcome)))
  }
  own <- list(variables = list(list(kind = "number", id = 0L)), columns = list(cohort$values))
  profile <- read_profiles(
    call_core("profile", core_data(c(own, cohort[c("outcome", "values")])))$profiles
  )
  code <- find_missing_codes(profile)
  finding(
    outcome$name[!is.na(code) && code != -1],
    "missing code",
    sprintf(
      "The outcome `%s` has the value %s, far from its others. If that means unknown, make it NA.",
      outcome$name,
      format(code)
    ),
    if (profile$has_few == 1) "error" else "note"
  )
}

#' @param spec A spec, a list.
#' @returns A string.
#' @noRd
describe_merged <- function(spec) {
  sprintf(
    "%s taken as another spelling of a commoner value",
    toString(encodeString(as.character(spec$merged), quote = "\""))
  )
}

#' @inheritParams audit_table
#' @inheritParams find_missing_codes
#' @returns List of data frames of findings.
#' @noRd
note_columns <- function(cohort, profiles) {
  names <- variable_names(cohort$variables)
  is_number <- vapply(cohort$variables, `[[`, "", "kind") == "number"
  note <- function(where, problem, detail) {
    finding(
      names[which(where)],
      problem,
      if (any(where, na.rm = TRUE)) rep_len(detail, length(names))[which(where)]
    )
  }
  missing <- profiles$n_missing / cohort$flow$rows
  code <- ifelse(is_number, find_missing_codes(profiles), NA)
  later <- paste0(
    "(^| )(time|futime|fu|follow ?up|surv|survival|los|slos|stay|duration|",
    "discharged?|death|died|days|rfstime)( |$)"
  )
  list(
    note(!(profiles$highest > profiles$lowest), "constant", "it never varies, so it is not used"),
    note(
      missing > 0.5 & missing < 1,
      "mostly missing",
      sprintf("missing in %.0f%% of the rows", 100 * missing)
    ),
    note(
      !is.na(code),
      "missing code",
      sprintf(
        "%s (n = %s) is far from its other values; if it means unknown, make it NA",
        code,
        ifelse(code > 0, profiles$n_highest, profiles$n_lowest)
      )
    ),
    note(profiles$strength > 0.5, "very strong", "check that it is known before the outcome"),
    note(
      grepl(later, name_words(names), perl = TRUE),
      "follow-up",
      "by its name it may be known only afterwards, and would then leak the outcome"
    )
  )
}

#' @inheritParams audit_table
#' @returns List of data frames of findings.
#' @noRd
note_levels <- function(cohort) {
  has_levels <- lengths(lapply(cohort$variables, `[[`, "levels")) > 1
  Map(cohort$variables[has_levels], cohort$columns[has_levels], f = function(variable, values) {
    counts <- rlang::set_names(tabulate(values + 1, length(variable$levels)), variable$levels)
    rare <- counts[counts > 0 & counts < 5]
    applies <- c(length(rare) > 0, length(variable$merged) > 0)
    finding(
      rep(variable$name, sum(applies)),
      c("rare level", "spelling")[applies],
      c(if (applies[1]) format_classes(rare), if (applies[2]) describe_merged(variable))
    )
  })
}

#' @inheritParams note_columns
#' @param measured A list, from the core.
#' @returns List of data frames of findings.
#' @noRd
note_relations <- function(cohort, measured, profiles) {
  names <- variable_names(cohort$variables)
  is_close <- abs(measured$correlation) > 0.95
  at <- which(is_close | measured$is_redundant == 1)
  # Where every predictor has few values, or patients repeat, equal rows are to be expected.
  is_surprising <- measured$duplicates > 0 &&
    is.null(cohort$group) &&
    sum(profiles$has_few == 0) >= 2
  list(
    finding(
      names[at],
      "collinear",
      ifelse(
        is_close[at],
        sprintf(
          "its correlation with `%s` is %.2f",
          names[pmax(measured$twin[at], 0) + 1],
          measured$correlation[at]
        ),
        "it follows exactly from other predictors"
      )
    ),
    finding(
      "(all)"[is_surprising],
      "duplicated rows",
      paste(count_of(measured$duplicates, "row"), "the same as an earlier one")
    )
  )
}
