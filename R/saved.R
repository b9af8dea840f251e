#' Saved models and studies
#'
#' A model or a study is plain R data. Save it with [saveRDS()], and read it with [readRDS()] on
#' any machine.
#'
#' Each carries the version of its format. A later release of prognos opens it, and it predicts the
#' same. A release that is older than the format refuses it, and says so.
#'
#' A model also carries a checksum of what it learned, and is refused if that has been damaged or
#' edited. To change its risks, use [recalibrate()]. The checksum guards against accidents; as with
#' any R object, read only files that you trust.
#'
#' @examplesIf rlang::is_installed("MASS")
#' file <- tempfile(fileext = ".rds")
#' saveRDS(fit_model(type ~ ., MASS::Pima.tr, learner_glm()), file)
#' predict(readRDS(file), MASS::Pima.te[1, ])
#' @name prognos-saving
NULL

# CONTRIBUTING.md says what a change of format involves.
format_version <- 1L

saved_fields <- list(
  model = c("outcome", "variables", "summaries", "flow", "learner", "candidates", "design", "fit"),
  study = c("cohort", "learners", "pipelines", "design", "splits", "results", "final", "models")
)

#' Every function that takes a model or a study starts with this
#'
#' @param x A `prognos_model` or a `prognos_study`, which may have come from a file.
#' @returns `x`.
#' @noRd
check_saved <- function(x) {
  kind <- if (inherits(x, "prognos_study")) "study" else "model"
  format <- if (is.list(x) && rlang::is_scalar_integerish(x[["format"]], finite = TRUE)) {
    x$format
  } else {
    0
  }
  if (format > format_version) {
    stop_prognos(c(
      "This {kind} was saved by a newer version of prognos. Update the package.",
      i = "Its format is {format}, and this version reads up to {format_version}."
    ))
  }
  is_whole <- format == format_version &&
    all(vapply(.subset(x, saved_fields[[kind]]), is.list, NA)) &&
    (kind == "study" || identical(x[["checksum"]], checksum_of(x)))
  if (!is_whole) {
    stop_prognos("This {kind} has been altered or damaged, and cannot be used.")
  }
  x
}

#' @param model A `prognos_model` that has just been made or changed.
#' @returns `model`, with its `checksum`.
#' @noRd
with_checksum <- function(model) {
  model$checksum <- checksum_of(model)
  model
}

#' @param model A `prognos_model`, perhaps damaged.
#' @returns A number that depends on what turns a table into predictions, or `NA`.
#' @noRd
checksum_of <- function(model) {
  learned <- tryCatch(
    list(
      fit = model$fit,
      layout = core_layout(model$variables),
      levels = as.list(unlist(
        lapply(c(list(model$outcome), model$variables), `[[`, "levels"),
        use.names = FALSE
      )),
      outcome = list(model$outcome$type, model$outcome$event),
      selected = model$selected,
      update = list(model$update$intercept, model$update$slope)
    ),
    error = function(e) NULL
  )
  if (is.null(learned)) NA else call_core("checksum", learned)$checksum
}
