#' Signal a `prognos_error` in the name of the function that the user called
#'
#' @param message Character vector of cli bullets. Users' text goes in only as `{value}`.
#' @param .envir Environment in which the bullets are interpolated.
#' @returns Never returns.
#' @noRd
stop_prognos <- function(message, .envir = parent.frame()) {
  cli::cli_abort(message, class = "prognos_error", call = user_call(), .envir = .envir)
}

#' @inheritParams stop_prognos
#' @returns `NULL`, invisibly.
#' @noRd
warn_prognos <- function(message, .envir = parent.frame()) {
  cli::cli_warn(message, class = "prognos_warning", .envir = .envir)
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
