#' Describe a learner
#'
#' @param kind String: its name in src/learners/learners.h.
#' @param title String: what it is, in words.
#' @param settings Named list of checked vectors; `NULL`s are dropped.
#' @inheritParams learner_glm
#' @param needs_scaling Flag: does it measure distances?
#' @param needs_calibration Flag: does it give margins rather than risks?
#' @param unused Named list of expressions, as for `settings_grid()`.
#' @param keeps_rows An expression of the settings: does its model hold patients' rows?
#' @returns A `prognos_learner`: a list.
#' @noRd
new_learner <- function(kind, title, settings, prep, variables, needs_scaling = FALSE,
                        needs_calibration = FALSE, unused = NULL, keeps_rows = FALSE) {
  if (!is.null(variables) && (!is.character(variables) || length(variables) == 0)) {
    stop_argument(variables, "the names of columns", "variables")
  }
  structure(
    list(
      kind = kind, title = title, settings = Filter(Negate(is.null), settings),
      prep = if (!is.null(prep)) check_prep(prep), variables = variables,
      needs_scaling = needs_scaling, needs_calibration = needs_calibration, unused = unused,
      keeps_rows = keeps_rows
    ),
    class = "prognos_learner"
  )
}

#' @export
print.prognos_learner <- function(x, ...) {
  print_fields(c(
    Learner = x$title,
    Settings = format_settings(x$settings),
    Steps = if (!is.null(x$prep)) format_steps(x$prep),
    Variables = if (!is.null(x$variables)) toString(as_plain_text(x$variables))
  ))
  invisible(x)
}

#' The learners of a default study
#'
#' Six learners with grids that suit cohorts of 100 to 2,000 patients.
#'
#' @returns Named list of learners: [learner_glm()], [learner_enet()], [learner_svm()],
#'   [learner_knn()], [learner_forest()] and [learner_gbdt()].
#' @examples
#' names(default_learners())
#' c(default_learners()[c("glm", "forest")], list(curved = learner_glm(splines = 4)))
#' @export
default_learners <- function() {
  list(
    glm = learner_glm(), enet = learner_enet(), svm = learner_svm(), knn = learner_knn(),
    forest = learner_forest(), gbdt = learner_gbdt()
  )
}

#' @param learners What the user gave as a list of learners.
#' @returns List of learners, each with a name of its own.
#' @noRd
name_learners <- function(learners) {
  learners <- check_list_of(learners, "prognos_learner", "a learner such as `learner_glm()`")
  if (length(learners) == 0) stop_prognos("{.arg learners} is empty.")
  labels <- rlang::names2(learners)
  given <- labels[nzchar(labels)]
  if ("selected" %in% given) {
    stop_prognos("A learner cannot be called {.val selected}: that is the study's own choice.")
  }
  if (anyDuplicated(given)) {
    stop_prognos("More than one learner is called {.val {given[duplicated(given)][1]}}.")
  }
  kinds <- vapply(learners[!nzchar(labels)], `[[`, "", "kind")
  labels[!nzchar(labels)] <- utils::tail(make.unique(c(given, kinds), sep = "_"), length(kinds))
  rlang::set_names(learners, labels)
}
