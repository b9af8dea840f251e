# A pattern that is likelier than this to turn up by chance in some predictor is no evidence.
chance_level <- 1e-3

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

#' Find another outcome among the predictors, as any death is beside death in hospital
#'
#' Neither a name nor a pure subgroup is enough alone: a good marker has the second.
#'
#' @inheritParams audit_identifiers
#' @returns A data frame of findings.
#' @noRd
audit_later_outcomes <- function(cohort, profiles) {
  names <- variable_names(cohort$variables)
  is_named <- grepl(
    "(^| )(deaths?|died|dead|deceased|mortality|alive|survived)([0-9 ]|$)",
    name_words(names)
  )
  suspects <- which(is_named & profiles$has_few == 1 & cohort$outcome$type != "numeric")
  settled <- vapply(cohort$columns[suspects], FUN.VALUE = 0, function(values) {
    counts <- table(values, cohort$values)
    is_pure <- counts == rowSums(counts)
    log_chance <- counts * log(colSums(counts) / sum(counts))[col(counts)]
    sum(counts[is_pure & log_chance < 2 * log(chance_level)])
  })
  names <- names[suspects[settled > 0]]
  finding(
    names,
    "leak",
    severity = "error",
    paste(
      sprintf(
        "Column `%s` is named like an outcome, and settles `%s` in %s rows.",
        names,
        cohort$outcome$name,
        format_count(settled[settled > 0])
      ),
      how_to_drop(names)
    )
  )
}
