#' Describe a learner
#'
#' @param kind String: its name in src/learners/learners.h, or in src/pipeline/combiner.c.
#' @param title String: what it is, in words.
#' @param settings Named list of checked settings; `NULL`s are dropped.
#' @inheritParams learner_glm
#' @param outcomes Character vector: the types of outcome that it predicts.
#' @param takes String: `"columns"`, `"scaled columns"`, `"scaled variables"`,
#'   `"columns with gaps"`, `"variables"` (not encoded) or `"nothing"`.
#' @param gives_margins Flag: must its scores for classes be calibrated?
#' @param is_regression Flag: has it an equation?
#' @param unused Named list of expressions, as for `settings_grid()`.
#' @param family `NULL`, or a string: a further class, for methods that several learners share.
#' @returns A `prognos_learner`: a list.
#' @noRd
new_learner <- function(
  kind,
  title,
  settings,
  prep,
  variables,
  outcomes = outcome_types,
  takes = "columns",
  gives_margins = FALSE,
  is_regression = FALSE,
  unused = NULL,
  family = NULL
) {
  if (!is.null(variables) && (!is.character(variables) || length(variables) == 0)) {
    stop_argument(variables, "the names of columns", "variables")
  }
  structure(
    list(
      kind = kind,
      label = kind,
      title = title,
      settings = Filter(Negate(is.null), settings),
      prep = if (!is.null(prep)) check_prep(prep),
      variables = if (!is.null(variables)) as_utf8(variables),
      outcomes = outcomes,
      takes = takes,
      gives_margins = gives_margins,
      is_regression = is_regression,
      unused = unused
    ),
    class = c(paste0("prognos_", c(kind, family)), "prognos_learner")
  )
}

#' @param learner A `prognos_learner`.
#' @param label String: its name in the results.
#' @param cohort A list, from `read_cohort()`.
#' @returns `NULL`, invisibly.
#' @noRd
check_learner_suits <- function(learner, label, cohort) {
  outcome <- cohort$outcome
  if (!outcome$type %in% learner$outcomes) {
    stop_prognos(
      "Learner {.val {label}} cannot predict {.var {outcome$name}}, which is {outcome$type}: as \\
       set up, {learner$title} is for {paste(learner$outcomes, collapse = ' or ')} outcomes."
    )
  }
  check_outcome_values(learner, label, outcome, cohort$values)
}

#' @inheritParams check_learner_suits
#' @param outcome An outcome, a list.
#' @param values Double vector: its values.
#' @returns `NULL`, invisibly; or an error, if the learner cannot take those values.
#' @noRd
check_outcome_values <- function(learner, label, outcome, values) {
  UseMethod("check_outcome_values")
}

#' @export
check_outcome_values.default <- function(learner, label, outcome, values) {
  invisible()
}

#' @param learner A `prognos_learner`.
#' @param fit A list: what the core fitted for it.
#' @returns Logical vector: does the fit read each encoded column? `NULL` if it may read any.
#' @noRd
used_columns <- function(learner, fit) {
  UseMethod("used_columns")
}

#' @export
used_columns.default <- function(learner, fit) NULL

#' @inheritParams used_columns
#' @param n,p,width Numbers: the rows, the columns, and the values of one prediction.
#' @returns A number: roughly how many doubles the learner's largest fit holds.
#' @noRd
model_size <- function(learner, n, p, width) {
  UseMethod("model_size")
}

#' @export
model_size.default <- function(learner, n, p, width) p * width

#' @export
print.prognos_learner <- function(x, ...) {
  print_fields(c(
    Learner = x$title,
    Members = if (!is.null(x$members)) toString(as_plain_text(names(x$members))),
    Settings = format_settings(x$settings),
    Steps = if (!is.null(x$prep)) format_steps(expand_steps(x$prep)),
    Variables = if (!is.null(x$variables)) toString(as_plain_text(x$variables))
  ))
  invisible(x)
}

#' The learners of a default study
#'
#' Six learners with grids that suit cohorts of 100 to 2,000 patients, and `vote`, the mean of the
#' regressions' and the tree ensembles' predictions. All adapt to a binary, multiclass or numeric
#' outcome. The vote costs no more fits and holds no patients' rows. Averaged over 19 real cohorts
#' of this size, it predicted better than tuned glmnet, libsvm, ranger or LightGBM.
#'
#' @returns Named list of learners: [learner_glm()], [learner_enet()], [learner_svm()],
#'   [learner_knn()], [learner_forest()], [learner_gbdt()] and [learner_vote()].
#' @examples
#' names(default_learners())
#' c(default_learners()[c("glm", "forest")], list(curved = learner_glm(splines = 4)))
#' @export
default_learners <- function() {
  single <- list(
    glm = learner_glm(),
    enet = learner_enet(),
    svm = learner_svm(),
    knn = learner_knn(),
    forest = learner_forest(),
    gbdt = learner_gbdt()
  )
  c(single, list(vote = learner_vote(single[c("glm", "enet", "forest", "gbdt")])))
}

#' @param learners What the user gave as a list of learners.
#' @returns List of learners, each with a name of its own.
#' @noRd
name_learners <- function(learners) {
  learners <- check_list_of(learners, "prognos_learner", "a learner such as `learner_glm()`")
  if (length(learners) == 0) {
    stop_prognos("{.arg learners} is empty.")
  }
  labels <- rlang::names2(learners)
  given <- labels[nzchar(labels)]
  if ("selected" %in% given) {
    stop_prognos("A learner cannot be called {.val selected}: that is the study's own choice.")
  }
  if (anyDuplicated(given)) {
    stop_prognos("More than one learner is called {.val {given[duplicated(given)][1]}}.")
  }
  kinds <- vapply(learners[!nzchar(labels)], `[[`, "", "label")
  labels[!nzchar(labels)] <- utils::tail(make.unique(c(given, kinds), sep = "_"), length(kinds))
  rlang::set_names(learners, labels)
}
