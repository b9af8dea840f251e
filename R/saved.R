#' Saved models and studies
#'
#' A model or a study is plain R data. Save it with [saveRDS()], and read it with [readRDS()] on
#' any machine.
#'
#' Each carries the version of its format. A later release of prognos opens it, and it predicts the
#' same. A release that is older than the format refuses it, and says so.
#'
#' Each also carries a checksum of what it learned, and is refused if that has been damaged or
#' edited. To change a model's risks, use [recalibrate()]. The checksum does not cover a study's
#' table, or what a [learner_custom()] fitted. It guards against accidents: as with any R object,
#' read only files that you trust.
#'
#' A study holds every column of `data`, even an identifier that the formula leaves out. To share a
#' result, use [write_report()] or [write_calculator()].
#'
#' @examplesIf rlang::is_installed("MASS")
#' file <- tempfile(fileext = ".rds")
#' saveRDS(fit_model(type ~ ., MASS::Pima.tr, learner_glm()), file)
#' predict(readRDS(file), MASS::Pima.te[1, ])
#' @name prognos-saving
NULL

# CONTRIBUTING.md says what a change of format involves. Format 2 only adds fields to format 1,
# whose files therefore open as they are.
format_version <- 2L

saved_fields <- list(
  model = c("outcome", "variables", "learner", "candidates", "design", "fit"),
  study = c("cohort", "learners", "pipelines", "design", "results", "final", "models")
)

#' Every function that takes a model or a study starts with this
#'
#' @param x A `prognos_model` or a `prognos_study`, which may have come from a file.
#' @param reads_all Flag. A caller that only takes a model from a study can spare its checksum.
#' @returns `x`.
#' @noRd
check_saved <- function(x, reads_all = TRUE) {
  kind <- if (inherits(x, "prognos_study")) "study" else "model"
  has_format <- is.list(x) && rlang::is_scalar_integerish(x[["format"]], finite = TRUE)
  if (has_format && x$format > format_version) {
    stop_prognos(c(
      "This {kind} was saved by a newer version of prognos. Update the package.",
      i = "Its format is {x$format}, and this version reads up to {format_version}."
    ))
  }
  is_whole <- has_format &&
    x$format >= 1 &&
    all(vapply(.subset(x, saved_fields[[kind]]), is.list, NA)) &&
    if (reads_all) identical(x[["checksum"]], checksum_of(x)) else has_its_choice(x)
  if (!is_whole) {
    stop_prognos("This {kind} has been altered or damaged, and cannot be used.")
  }
  x
}

#' @param study A `prognos_study`, which may be damaged.
#' @returns A flag: is its `selected` learner the one that its final task chose?
#' @noRd
has_its_choice <- function(study) {
  chosen <- tryCatch(selected_learner(study$final$result, names(study$models)), error = identity)
  identical(study[["selected"]], chosen)
}

#' @param x A model or a study that has just been made or changed.
#' @returns `x`, with its `checksum`.
#' @noRd
with_checksum <- function(x) {
  x$checksum <- checksum_of(x)
  x
}

#' @inheritParams check_saved
#' @returns A number that depends on what it learned, or `NA` if that cannot be read.
#' @noRd
checksum_of <- function(x) {
  learned <- tryCatch(
    if (inherits(x, "prognos_study")) {
      c(
        x[c("splits", "results", "selected", "performance", "seed")],
        x$cohort[c("rows", "values", "patient", "flow")],
        without_code(c(list(x$cohort$outcome), x$cohort$variables))
      )
    } else {
      c(
        x[c("fit", "summaries", "selected", "update", "flow", "chosen", "seed")],
        without_code(c(list(x$outcome), x$variables))
      )
    },
    error = function(e) NULL
  )
  if (is.null(learned)) NA else call_core("checksum", unname(learned))$checksum
}

#' @param specs List of columns' specs.
#' @returns Them, with each term as a list of its functions' names and its constants.
#' @noRd
without_code <- function(specs) {
  flatten <- function(expr) {
    if (is.call(expr)) {
      c(
        list(all.names(expr[[1]])),
        unlist(lapply(unname(as.list(expr)[-1]), flatten), recursive = FALSE)
      )
    } else {
      list(if (is.symbol(expr)) "" else expr)
    }
  }
  is_term <- lengths(lapply(specs, `[[`, "expr")) > 0
  specs[is_term] <- lapply(specs[is_term], function(spec) {
    replace(spec, "expr", list(flatten(spec$expr)))
  })
  specs
}
