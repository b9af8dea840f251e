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
#' * Dates and date-times: days, by the column's own clock. One that names no time zone has
#'   training's.
#' * Durations, lubridate's among them: numbers, in the units of the training column.
#' * Numbers from the units and bit64 packages: numbers. Other units than training's are an error.
#' * haven's labelled columns: categories if every observed value has a label, else numbers.
#'   Declared missing codes are missing, and so is a number that is labelled as "Don't know" is.
#'
#' Differences of rounding, as between 0.3 and 0.1 + 0.2, count for nothing. Nor do the locale and
#' R's options.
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
#' Markers of an empty cell, such as "N/A", "NULL", "?" and "#DIV/0!", are missing. A phrase such as
#' "unknown" or "not done" is missing among numbers, in a comparison and beside an outcome's two
#' classes. In a predictor's categories it is one more.
#'
#' Text is read as numbers if only markers, decimal commas, marks of thousands or limits made it
#' text. "<5" is 4.995 and ">90" is 90.09: just past the limit. "1,234" is an error unless the
#' column shows which the comma marks. Ten or more dates that start with their year are dates. Make
#' a column of a few numeric codes a factor, to have it read as categories.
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
#' mathematical, rounding and simple text functions, `qlogis()`, `qnorm()` and their inverses,
#' `as.numeric()` and its kin, `factor()`, `ordered()`, `cut()` and `findInterval()` with fixed
#' breaks, the [clinical groupings][cut_bmi], and for date-times `difftime()` with its `units`. Its
#' constants are stored in the model. Any other function is refused, as it could learn from held-out
#' rows; `scale()`, `poly()` and `ns()` do.
#'
#' On either side of the formula, unknown stays unknown: `%in%` and `grepl()` give `NA` for a
#' missing value. Known stays known: it is an error if `cut()` or `factor()` leaves out a value. A
#' term that has `NA` or `is.na()` in it deals with missing values itself.
#'
#' @section New patients:
#' Columns are matched by name, and others are ignored, as are those that a selector dropped. A
#' level may be typed in another case if only one fits; one that training never saw is an error,
#' unless it says "unknown". A missing value is filled in as in training, and a message says so. A
#' patient with no known predictor gets `NA`. A number outside the training range gets a prediction
#' and a warning.
#'
#' @name prognos-data
NULL
