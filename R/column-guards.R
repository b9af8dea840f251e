most_levels <- 1000

#' Refuse text that would be a misreading as categories
#'
#' @param x A predictor's column, as given.
#' @param spec Its spec, a list.
#' @param values Double vector: `x` as `read_column()` read it.
#' @returns `NULL`, invisibly.
#' @noRd
check_categories <- function(x, spec, values) {
  n_levels <- length(spec$levels)
  if (is.character(x) && is.null(spec$codes)) {
    check_not_numbers(spec, tabulate(values + 1, n_levels))
  }
  if (n_levels > most_levels || (n_levels > 20 && n_levels > sum(!is.na(values)) / 2)) {
    stop_prognos(c(
      "Column {.var {spec$name}} has {n_levels} different values in {length(values)} rows: \\
       too many for categories.",
      i = "If it is an identifier or free text, take it out of the formula with {.code -}. \\
           If it identifies patients, give it as {.arg group}.",
      i = "If it holds dates, convert it with {.fn as.Date}. If it is a category, pool its levels."
    ))
  }
}

#' @inheritParams check_categories
#' @param counts Integer vector: the rows of each level.
#' @returns `NULL`, invisibly.
#' @noRd
check_not_numbers <- function(spec, counts) {
  levels <- spec$levels
  is_number <- grepl("^[-+]?[0-9]*([., ][0-9]+)*([eE][-+]?[0-9]+)?$", levels) &
    grepl("^[^eE]*[0-9]", levels)
  is_marker <- grepl("^([^\\p{L}\\p{N}]+|n/?a|nan|null|#.*)$", tolower(levels), perl = TRUE)
  unreadable <- levels[is.na(suppressWarnings(as.double(levels)))]
  only_markers_spoil_it <- any(is_number) && all(is_number | is_marker) && length(unreadable) > 0
  mostly_numbers <- sum(is_number) >= 10 && sum(counts[is_number]) > sum(counts) / 2
  if (only_markers_spoil_it || mostly_numbers) {
    stop_prognos(c(
      "Column {.var {spec$name}} holds numbers, but was read as text.",
      x = if (length(unreadable) > 0) "R cannot read {.val {utils::head(unreadable, 3)}}.",
      i = "Read the file again with the right {.arg na.strings} and decimal mark, or convert it.",
      i = "If the values are categories, make the column a {.fn factor}."
    ))
  }
}
