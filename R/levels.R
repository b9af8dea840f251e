# Words for the two sides of a flag, in lower case: absent first, then present.
flag_words <- list(c("no", "yes"), c("false", "true"), c("f", "t"), c("n", "y"), c("0", "1"))

#' @param text Character vector.
#' @param name String: its column, for errors.
#' @returns `text` in UTF-8 without outer spaces; blanks are `NA`.
#' @noRd
tidy_text <- function(text, name) {
  if (!all(validEnc(text))) {
    stop_prognos(c(
      "Column {.var {name}} has text that is not valid in its encoding.",
      i = "Read the file again and give its encoding, as with {.code fileEncoding = \"latin1\"}."
    ))
  }
  text <- gsub("^[\\h\\v]+|[\\h\\v]+$", "", enc2utf8(text), perl = TRUE)
  text[!nzchar(text)] <- NA
  text
}

#' @param text Character vector of tidy values.
#' @returns `text` without what cannot change its meaning: the form of accents and of wide letters,
#'   invisible characters, repeated spaces and a closing stop or comma.
#' @noRd
plain_spelling <- function(text) {
  text <- utf8::utf8_normalize(text, map_compat = TRUE, map_quote = TRUE, remove_ignorable = TRUE)
  gsub("(?<=[\\p{L}\\p{N}])[.,;]$", "", gsub("[\\h\\v]+", " ", text, perl = TRUE), perl = TRUE)
}

#' @param spellings Character vector of values that differ only in case.
#' @returns A flag: are they one word in lower, UPPER or Title case, or yes or no?
#' @noRd
is_one_word <- function(spellings) {
  word <- tolower(spellings[[1]])
  forms <- c(word, toupper(word), paste0(toupper(substr(word, 1, 1)), substring(word, 2)))
  word %in%
    c("yes", "no", "true", "false") ||
    (grepl("^\\p{L}{3,}$", word, perl = TRUE) && all(spellings %in% forms))
}

#' The levels of a column, with spellings of one word merged into the commonest
#'
#' @param values Character vector: the distinct tidy values, in level order.
#' @param counts Integer vector: how often each occurs.
#' @param name String: the column, for errors.
#' @param is_factor Flag: has the user declared the levels?
#' @returns A list: `levels`, a character vector, and `merged`, the spellings given up.
#' @noRd
merge_spellings <- function(values, counts, name, is_factor) {
  plain <- plain_spelling(values)
  folded <- tolower(plain)
  is_flag <- any(vapply(flag_words, setequal, NA, folded))
  alike <- split(seq_along(folded), match(folded, folded))
  for (same in alike[lengths(alike) > 1]) {
    if (is_flag || is_one_word(plain[same])) {
      plain[same] <- folded[same]
    } else if (!is_factor && length(unique(plain[same])) > 1) {
      stop_prognos(c(
        "Column {.var {name}} has values that differ only in case: {.val {values[same]}}.",
        i = "If they mean the same, spell them one way, as with {.fn tolower}.",
        i = "If they differ, as genotypes do, make the column a {.fn factor}."
      ))
    }
  }
  commonest_first <- order(-counts)
  levels <- values[commonest_first][match(plain, plain[commonest_first])]
  list(levels = unique(levels), merged = setdiff(values, levels))
}

#' @param text Character vector of tidy values.
#' @param levels Character vector.
#' @returns Integer vector: the level of that spelling, else the only one that differs in case.
#' @noRd
match_levels <- function(text, levels) {
  position <- match(text, levels)
  unmatched <- which(is.na(position) & !is.na(text))
  if (length(unmatched) > 0) {
    plain <- plain_spelling(levels)
    typed <- plain_spelling(text[unmatched])
    folded <- tolower(plain)
    folded[folded %in% folded[duplicated(folded)]] <- NA
    found <- match(typed, plain)
    position[unmatched] <- ifelse(is.na(found), match(tolower(typed), folded), found)
  }
  position
}

#' @param x Atomic vector.
#' @returns Character vector, in which equal integers and doubles are spelled alike.
#' @noRd
as_level_text <- function(x) {
  if (!is.numeric(x)) {
    return(as.character(x))
  }
  ifelse(is.na(x), NA_character_, sprintf("%.15g", as.double(x) + 0))
}
