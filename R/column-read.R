# Squares and products of larger numbers would overflow.
largest_number <- 1e100

#' Read a column by its spec. Fitting and predicting both come this way.
#'
#' @param x A column.
#' @param spec A list, from `learn_column()`.
#' @param rows Integer vector: the rows of the user's table that `x` holds, for errors.
#' @returns Double vector, with `NA` where missing: levels count from 0, dates are days.
#' @noRd
read_column <- function(x, spec, rows) {
  x <- as_plain_column(x, spec$name)
  labels <- value_labels(x)
  x <- without_labels(x, if (is.null(labels)) spec$missing else declared_missing(x))
  if (spec$kind %in% category_kinds) {
    return(read_categories(x, labels, spec, rows))
  }
  values <- read_quantities(x, spec, rows)
  if (is_extreme(find_ranges(list(values)))) {
    extreme <- which.max(abs(values))
    stop_prognos(c(
      "Column {.var {spec$name}} is {values[extreme]} in row {rows[extreme]}.",
      i = "Correct it, or make it {.code NA} if it is not known."
    ))
  }
  values
}

#' @param columns List of double vectors.
#' @returns A list of double vectors: each column's `lowest` and `highest` value, which are `Inf`
#'   and `-Inf` if it has none.
#' @noRd
find_ranges <- function(columns) {
  call_core("ranges", list(columns = columns))
}

#' @param ranges A list, from `find_ranges()`.
#' @returns Logical vector, by column: is a value too large to compute with?
#' @noRd
is_extreme <- function(ranges) {
  ranges$lowest < -largest_number | ranges$highest > largest_number
}

#' Most columns are numbers with no attributes, which need no reading and are checked together.
#'
#' @param columns List of columns.
#' @returns A list: `is_plain` by column; and for those, their `values` and the fields of
#'   `find_ranges()`.
#' @noRd
read_plain_numbers <- function(columns) {
  is_plain <- lengths(lapply(columns, attributes)) == 0 & vapply(columns, is.numeric, NA)
  values <- lapply(columns[is_plain], as.double)
  ranges <- find_ranges(values)
  is_usable <- !is_extreme(ranges)
  is_plain[is_plain] <- is_usable
  c(list(is_plain = is_plain, values = values[is_usable]), lapply(ranges, `[`, is_usable))
}

#' @inheritParams read_column
#' @param labels Named vector: the value labels that `x` came with, or `NULL`.
#' @returns Double vector of levels, from 0.
#' @noRd
read_categories <- function(x, labels, spec, rows) {
  if (is.factor(x) && identical(levels(x), spec$levels)) {
    return(as.double(x) - 1)
  }
  distinct <- unique(x)
  text <- tidy_text(as_level_text(distinct), spec$name)
  by_code <- if (is.null(spec$codes)) NA else unname(spec$codes[match(text, names(spec$codes))])
  by_text <- match_levels(text, spec$levels)
  level <- if (is.numeric(x)) first_known(by_code, by_text) else first_known(by_text, by_code)
  if (!is.null(labels)) {
    # Another file may give the same labels other codes, so a label outranks its code.
    label <- tidy_text(names(labels)[match(distinct, labels, incomparables = NA)], spec$name)
    if (!is.null(spec$codes)) {
      level[!is.na(label)] <- NA
    }
    level <- first_known(match_levels(label, spec$levels), level)
    text <- first_known(label, text)
  }
  position <- match(x, distinct)
  unknown <- which(is.na(level) & !is.na(text))
  if (length(unknown) > 0) {
    stop_prognos(c(
      "Column {.var {spec$name}} is {.val {text[unknown[1]]}} in row \\
       {rows[match(unknown[1], position)]}, which is not one of its levels in training.",
      i = "The levels are {.val {spec$levels}}. Use {.code NA} for a value that is not known."
    ))
  }
  level[position] - 1
}

#' @param x,otherwise Vectors; `x` is recycled.
#' @returns A vector: `x`, with `otherwise` in its gaps.
#' @noRd
first_known <- function(x, otherwise) {
  ifelse(rep_len(is.na(x), max(length(x), length(otherwise))), otherwise, x)
}

#' @inheritParams read_column
#' @returns Double vector.
#' @noRd
read_quantities <- function(x, spec, rows) {
  if (is.character(x) || is.factor(x)) {
    x <- parse_numbers(as.character(x), spec, rows)
  }
  if (anyNA(x) && all(is.na(x))) {
    return(rep(NA_real_, length(x)))
  }
  kind <- quantity_kind(x, spec$name)
  if (kind != spec$kind) {
    stop_prognos("Column {.var {spec$name}} must hold {spec$kind}s, not {kind}s.")
  }
  switch(
    kind,
    number = as.double(x),
    date = as.double(as_days(x)),
    duration = as.double(x, units = spec$units)
  )
}

#' @param text Character vector given for a column that was not text in training.
#' @inheritParams read_column
#' @returns Double vector. Anything but a plain number or a blank is an error.
#' @noRd
parse_numbers <- function(text, spec, rows) {
  text <- tidy_text(text, spec$name)
  numbers <- suppressWarnings(as.double(text))
  wrong <- which(is.na(numbers) & !is.na(text))
  if (length(wrong) > 0) {
    stop_prognos(c(
      "Column {.var {spec$name}} must hold {spec$kind}s.",
      i = if (spec$kind == "date") "Convert it with {.fn as.Date}.",
      x = "Row {rows[wrong[1]]} has the text {.val {text[wrong[1]]}}."
    ))
  }
  numbers
}

#' @param x A `Date` or `POSIXct` vector.
#' @returns A `Date` vector, with the time on the local clock as a fraction of the day.
#' @noRd
as_days <- function(x) {
  if (inherits(x, "Date")) {
    return(x)
  }
  clock <- as.POSIXlt(x)
  days <- as.Date(clock) + (clock$hour * 3600 + clock$min * 60 + clock$sec) / 86400
  days[is.infinite(x)] <- .Date(Inf)
  days
}

#' The inverse of `read_column()`
#'
#' @param values Double vector.
#' @param spec A list, from `learn_column()`.
#' @returns A vector of the column's own kind; categories are a factor.
#' @noRd
restore_column <- function(values, spec) {
  switch(
    spec$kind,
    number = values,
    date = .Date(values),
    duration = .difftime(values, spec$units),
    logical = values == 1,
    factor(spec$levels[values + 1], spec$levels, ordered = spec$kind == "ordinal")
  )
}

#' @inheritParams read_column
#' @param name String.
#' @returns The column as prognos understands it: trimmed, with labels as levels, and so on.
#' @noRd
clean_column <- function(x, name, rows) {
  spec <- learn_column(x, name)
  restore_column(read_column(x, spec, rows), spec)
}
