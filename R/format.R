#' @param x Numeric vector.
#' @returns Character vector, with thousands marked.
#' @noRd
format_count <- function(x) {
  format(x, big.mark = ",", decimal.mark = ".", scientific = FALSE, trim = TRUE)
}

#' @param n A number.
#' @param noun String, in the singular.
#' @returns A string such as "1,200 rows".
#' @noRd
count_of <- function(n, noun) {
  paste0(format_count(n), " ", noun, if (n != 1) "s")
}

#' @param x Character vector of users' text.
#' @returns Character vector in which control characters are visible and harmless.
#' @noRd
as_plain_text <- function(x) {
  encodeString(x)
}

#' Print labelled lines, the text wrapped beside its label
#'
#' @param fields Named character vector.
#' @returns `NULL`, invisibly.
#' @noRd
print_fields <- function(fields) {
  labels <- format(names(fields))
  indent <- strrep(" ", nchar(labels[[1]]) + 2)
  for (i in seq_along(fields)) {
    writeLines(strwrap(
      fields[[i]], max(getOption("width") - nchar(indent), 20),
      initial = paste0(labels[[i]], "  "), prefix = indent
    ))
  }
}

#' @param columns Named list of character vectors of one length.
#' @returns `NULL`, invisibly.
#' @noRd
print_table <- function(columns) {
  padded <- Map(function(title, cells) format(c(title, cells)), names(columns), columns)
  writeLines(trimws(do.call(paste, c(unname(padded), sep = "  ")), "right"))
}

#' @param settings Named list of vectors: a learner's or a step's.
#' @returns A string such as "cost = 1, 4; kernel = rbf".
#' @noRd
format_settings <- function(settings) {
  values <- vapply(settings, function(x) {
    if (is.numeric(x)) x <- as.character(signif(x, 3))
    if (length(x) <= 7) toString(x) else sprintf("%s to %s (%d values)", x[1], rev(x)[1], length(x))
  }, "")
  paste(names(settings), "=", values, collapse = "; ")
}

#' A data frame, without the checks and the name mangling of `data.frame()`
#'
#' @param columns Named list of vectors of one length, or of length 1.
#' @returns A data frame.
#' @noRd
new_frame <- function(columns) {
  sizes <- lengths(columns)
  n <- if (any(sizes == 0)) 0L else max(sizes)
  columns[sizes != n] <- lapply(columns[sizes != n], rep, length.out = n)
  list2DF(columns, n)
}

#' @param frames List of data frames with the same columns.
#' @returns One data frame.
#' @noRd
stack_frames <- function(frames) {
  columns <- rlang::set_names(names(frames[[1]]))
  new_frame(lapply(columns, function(name) unname(do.call(c, lapply(frames, .subset2, name)))))
}
