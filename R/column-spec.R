# A column's spec is what training taught about it, and all that is needed to read it again:
#   name     its name, or the text of a formula's term
#   kind     "number", "date", "duration", "logical", "nominal" or "ordinal"
#   levels   of the last three kinds; `codes` are other ways to give them, and `merged` the
#            spellings that were folded into them
#   range    of the first three; a duration also has `units`
#   missing  the codes that haven declares to be missing

category_kinds <- c("logical", "nominal", "ordinal")

#' @param x A column of the training data.
#' @param name String.
#' @param use_labels Flag: may value labels become levels?
#' @returns A spec: a list.
#' @noRd
learn_column <- function(x, name, use_labels = TRUE) {
  x <- as_plain_column(x, name)
  spec <- list(name = name, missing = declared_missing(x))
  labels <- if (use_labels) value_labels(x)
  x <- without_labels(x, spec$missing)
  details <- if (!is.null(labels) && !all(is.na(x)) && all(x[!is.na(x)] %in% labels)) {
    learn_labelled(x, labels, name)
  } else if (is.logical(x)) {
    list(kind = "logical", levels = c("FALSE", "TRUE"), codes = c("0" = 1L, "1" = 2L))
  } else if (is.factor(x) || is.character(x)) {
    learn_categories(x, name)
  } else {
    list(kind = quantity_kind(x, name), units = if (inherits(x, "difftime")) units(x))
  }
  c(spec, details)
}

#' @inheritParams learn_column
#' @returns `x` as a vector with one value a row.
#' @noRd
as_plain_column <- function(x, name) {
  if (inherits(x, "POSIXlt")) {
    x <- as.POSIXct(x)
  }
  if (!is.atomic(x) || NCOL(x) != 1 || is.complex(x) || is.raw(x)) {
    stop_prognos(c(
      "Column {.var {name}} must hold one number, text or date for each row.",
      x = "It is {.obj_type_friendly {x}}."
    ))
  }
  if (!is.null(dim(x))) {
    dim(x) <- NULL
  }
  if (inherits(x, "AsIs")) {
    oldClass(x) <- setdiff(oldClass(x), "AsIs")
  }
  x
}

#' @inheritParams learn_column
#' @returns A string: `"number"`, `"date"` or `"duration"`.
#' @noRd
quantity_kind <- function(x, name) {
  if (inherits(x, c("Date", "POSIXct"))) {
    "date"
  } else if (inherits(x, "difftime")) {
    "duration"
  } else if (is.numeric(x) || is.logical(x)) {
    "number"
  } else {
    stop_prognos("Column {.var {name}} is {.obj_type_friendly {x}}. Make it a number or a factor.")
  }
}

#' @param x A factor or a character vector.
#' @inheritParams learn_column
#' @returns Part of a spec: `kind`, `levels` and `merged`. Unused levels are dropped.
#' @noRd
learn_categories <- function(x, name) {
  raw <- if (is.factor(x)) levels(x) else unique(x)
  tidy <- tidy_text(raw, name)
  values <- unique(tidy[!is.na(tidy)])
  # Neither the locale nor the case that a value was typed in affects its place.
  if (!is.factor(x)) {
    values <- values[order(tolower(values), values, method = "radix")]
  }
  position <- if (is.factor(x)) as.integer(x) else match(x, raw)
  counts <- tabulate(match(tidy, values)[position], length(values))
  c(
    list(kind = if (is.ordered(x)) "ordinal" else "nominal"),
    merge_spellings(values[counts > 0], counts[counts > 0], name, is.factor(x))
  )
}

#' @param x A vector of codes, each of which has a label.
#' @param labels Named vector: haven's labels.
#' @inheritParams learn_column
#' @returns Part of a spec: `kind`, `levels` and `codes`.
#' @noRd
learn_labelled <- function(x, labels, name) {
  labels <- sort(labels[labels %in% x & !duplicated(labels)], method = "radix")
  codes <- as_level_text(unname(labels))
  text <- tidy_text(names(labels), name)
  text[is.na(text)] <- codes[is.na(text)]
  levels <- unique(text)
  list(kind = "nominal", levels = levels, codes = rlang::set_names(match(text, levels), codes))
}

#' @param x A column.
#' @returns Named vector of haven's value labels, or `NULL`.
#' @noRd
value_labels <- function(x) {
  if (inherits(x, "haven_labelled")) attr(x, "labels", exact = TRUE)
}

#' @param x A column.
#' @returns A list of the `values` and the `range` that SPSS declares missing, or `NULL`.
#' @noRd
declared_missing <- function(x) {
  if (inherits(x, "haven_labelled_spss")) {
    list(values = attr(x, "na_values"), range = attr(x, "na_range"))
  }
}

#' @param x A column.
#' @param missing As `declared_missing()` returns.
#' @returns `x` as its bare codes if it is labelled, with the missing ones `NA`.
#' @noRd
without_labels <- function(x, missing) {
  if (inherits(x, "haven_labelled")) {
    attributes(x) <- NULL
    if (is.character(x)) x[!nzchar(trimws(x))] <- NA
  }
  if (!is.null(missing$values)) {
    x[x %in% missing$values] <- NA
  }
  if (!is.null(missing$range) && is.numeric(x)) {
    x[which(x >= missing$range[[1]] & x <= missing$range[[2]])] <- NA
  }
  x
}
