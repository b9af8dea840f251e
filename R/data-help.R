#' Tables and formulas that prognos takes
#'
#' Every data frame, tibble and data.table is read by the same rules, for fitting and for
#' predicting. prognos reads no files.
#'
#' @section Columns:
#' * Numbers: numbers. `NaN` is missing; an infinite value, one beyond 1e100, or a column that
#'   varies by less than 1e-100, is an error.
#' * Logicals, text, factors: categories: an indicator for each level, or one if there are two.
#' * Ordered factors: an "at least this level" indicator for each level but the lowest.
#' * Dates and date-times: days, by the column's own clock.
#' * Durations: numbers, in the units of the training column.
#' * haven's labelled columns: categories if every observed value has a label, else numbers.
#'   Declared missing codes are missing.
#'
#' Any column name works, if it is unique. Rows without an outcome are left out and counted; no
#' other row is ever dropped.
#'
#' @section Text:
#' Outer spaces are trimmed, blank text is missing and unused levels are dropped. Spellings are
#' merged if they differ only in the Unicode form of their letters, in invisible characters or
#' repeated spaces, or by a closing stop or comma. Case is merged
#' for yes and no, and for the lower, UPPER and Title forms of a word of three letters or more.
#' Other values that differ only in case, such as the genotypes "AA" and "Aa", stay apart in a
#' factor and are an error in text. A level that a training part lacks is missing in that part.
#'
#' [audit_cohort()] lists what else is refused or noted, and [prognos-limits] how large a table can
#' be.
#'
#' @section Outcome:
#' Two values are a binary outcome. Its event is known for logicals, 0/1, yes/no, y/n and true/false
#' (T/F), in any case or level order; otherwise give `event`. A factor or text with more values, up
#' to 20, is multiclass. Other numbers are numeric, so make coded classes a factor. A time to event
#' is refused. The left side of the formula may compute the outcome, as in `I(stay > 7) ~ .`.
#'
#' @section Formulas:
#' `.`, `-`, `:`, `*` and `^` work as in [lm()]. Interactions are formed after imputation. A term
#' may use arithmetic, comparisons, `%in%`, `ifelse()`, `is.na()`, `pmin()`, `pmax()`, base R's
#' mathematical and rounding functions, `as.numeric()` and its kin, `factor()`, `ordered()`, `cut()`
#' with fixed breaks, the [clinical groupings][cut_bmi], and for date-times `difftime()` with its
#' `units`. Its constants are stored in the model. Any other function could learn from held-out
#' rows, as `scale()`, `poly()` and `ns()` do, and is refused.
#'
#' @section New patients:
#' Columns are matched by name, and others are ignored, as are those that a selector dropped. A
#' level may be typed in another case if only one fits; one that training never saw is an error. A
#' missing value is imputed as in training. A number outside the training range gets a prediction
#' and a warning.
#'
#' @name prognos-data
NULL
