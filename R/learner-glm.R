#' Logistic regression
#'
#' The maximum-likelihood fit, as [glm()] gives. Where there is none, because some predictors
#' separate the classes or there are more columns than rows, each coefficient gets a weak normal
#' prior instead: a standard deviation of 2.5 log odds for an indicator, or for two standard
#' deviations of a number. The model's `print()` says when that happened.
#'
#' In every learner, a setting is fixed when given one value and tuned when given several.
#'
#' @param family String: `"binomial"`, or `NULL` to follow the outcome.
#' @param splines Numeric vector: the knots of restricted cubic splines, from 3 to 7, or 0 for
#'   straight lines. `TRUE` is 4 and `FALSE` is 0. Each number with ten or more distinct values gets
#'   knots at Harrell's quantiles of the training part; interactions stay linear.
#' @param prep `NULL` to use the study's steps, or a list of steps to use in their place.
#' @param variables `NULL` for all the formula's predictors, or a character vector of columns. The
#'   learner then gets only the terms that are made from those.
#' @returns A `prognos_learner` object, for [run_study()] and [fit_model()].
#' @family learners
#' @examples
#' fit_model(type ~ glu + bmi + age, MASS::Pima.tr, learner_glm(splines = c(0, 3)), seed = 1)
#' @export
learner_glm <- function(family = NULL, splines = 0, prep = NULL, variables = NULL) {
  if (!is.null(family)) check_choice(family, "binomial")
  if (is.logical(splines)) splines <- 4 * splines
  if (!is.numeric(splines) || length(splines) == 0 || !all(splines %in% c(0, 3:7))) {
    stop_argument(splines, "0, or a number of knots from 3 to 7", "splines")
  }
  new_learner("glm", "logistic regression", list(splines = unique(as.double(splines))), prep, variables)
}
