#' @description
#' Start with [run_study()]. [prognos-data] says which tables and formulas it takes.
#'
#' @section Threads:
#' Fitting and predicting use `threads`, else the option `prognos.threads`, else 2. A forked
#' child, as in [parallel::mclapply()], uses one.
#' Results are the same for any number.
#'
#' @section Conditions:
#' Errors have the class `prognos_error`, and warnings `prognos_warning`.
#'
#' @useDynLib prognos, .registration = TRUE
#' @importFrom rlang %|% %||% .data
#' @importFrom stats coef predict
#' @keywords internal
"_PACKAGE"

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics augment
#' @export
generics::augment

#' @importFrom ggplot2 autoplot
#' @export
ggplot2::autoplot

the <- new.env(parent = emptyenv())

.onLoad <- function(libname, pkgname) {
  # A child can be the first to load prognos after its parent used OpenMP for another package.
  forked <- isNamespaceLoaded("parallel") &&
    .Platform$OS.type == "unix" &&
    asNamespace("parallel")$isChild()
  the$threaded_process <- if (forked) NA else Sys.getpid()
}
