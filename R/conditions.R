#' Signal a `prognos_error` in the name of the function that the user called
#'
#' @param message Character vector of cli bullets. Users' text goes in only as `{value}`.
#' @param .envir Environment in which the bullets are interpolated.
#' @returns Never returns.
#' @noRd
stop_prognos <- function(message, .envir = parent.frame()) {
  stop_with_lines(format_lines(message, .envir))
}

#' Lines are never wrapped or squeezed, so that the names and code in them can be pasted
#'
#' @param lines Character vector of finished bullets.
#' @param class `NULL`, or a string: a further class.
#' @returns Never returns.
#' @noRd
stop_with_lines <- function(lines, class = NULL) {
  rlang::abort(
    explain_stand_in(lines),
    class = c(class, "prognos_error"),
    lines = lines,
    call = user_call(),
    use_cli_format = FALSE
  )
}

#' @inheritParams stop_prognos
#' @returns Character vector of finished bullets.
#' @noRd
format_lines <- function(message, .envir) {
  message[] <- vapply(gsub(" *\\\\?\n\\s*", " ", message), FUN.VALUE = "", function(template) {
    cli::format_inline(template, .envir = .envir, keep_whitespace = TRUE)
  })
  message
}

#' @param condition A `prognos_error`.
#' @returns A string: its message on one line.
#' @noRd
message_of <- function(condition) {
  cli::ansi_strip(paste(condition$lines, collapse = " "))
}

#' @inheritParams stop_prognos
#' @returns `NULL`, invisibly.
#' @noRd
warn_prognos <- function(message, .envir = parent.frame()) {
  rlang::warn(format_lines(message, .envir), class = "prognos_warning", use_cli_format = FALSE)
}

#' @returns The environment of the outermost prognos function among the callers.
#' @noRd
user_call <- function() {
  parents <- sys.parents()
  found <- NULL
  frame <- sys.nframe()
  while (frame > 0) {
    if (identical(environment(sys.function(frame)), environment(user_call))) {
      found <- sys.frame(frame)
    }
    frame <- if (parents[[frame]] < frame) parents[[frame]] else 0
  }
  found
}

#' @param x Any object.
#' @returns A string that says what `x` is, for a message.
#' @noRd
describe_value <- function(x) {
  if (is.atomic(x) && length(x) %in% 1:6 && !is.object(x)) {
    return(cli::format_inline("{.val {x}}"))
  }
  cli::format_inline("{.obj_type_friendly {x}}")
}
