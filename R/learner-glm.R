#' Regression
#'
#' Logistic, multinomial, linear or Poisson regression by maximum likelihood, as [glm()] gives.
#' Where there is no maximum, because some predictors separate the classes or there are more
#' coefficients than rows, each coefficient gets a weak normal prior instead: a standard deviation
#' of 2.5 log odds for an indicator, or for two standard deviations of a number. The model's
#' `print()` says when that happened. See [coef()][coef.prognos_model] for the fitted equation.
#'
#' In every learner, a setting is fixed when given one value, and tuned when given several or a
#' [tune_range()].
#'
#' @param family String: `"binomial"`, `"multinomial"`, `"gaussian"` or `"poisson"`. `NULL` follows
#'   the outcome, and is Gaussian for numbers.
#' @param splines Numeric vector: the knots of restricted cubic splines, from 3 to 7, or 0 for
#'   straight lines. `TRUE` is 4 and `FALSE` is 0. Each number with ten or more distinct values gets
#'   knots at Harrell's quantiles of the training part; interactions stay linear.
#' @param prep `NULL` to use the study's steps, or a list of steps to use in their place.
#' @param variables `NULL` for all the formula's predictors, or a character vector of columns. The
#'   learner then gets only the terms that are made from those.
#' @returns A `prognos_learner` object, for [run_study()] and [fit_model()].
#' @family learners
#' @examplesIf rlang::is_installed("MASS")
#' fit_model(type ~ glu + bmi + age, MASS::Pima.tr, learner_glm(splines = c(0, 3)), seed = 1)
#' fit_model(Days ~ ., MASS::quine, learner_glm("poisson"))
#' @export
learner_glm <- function(family = NULL, splines = 0, prep = NULL, variables = NULL) {
  if (is.logical(splines)) {
    splines <- 4 * splines
  }
  if (is_range(splines)) {
    splines <- check_setting(splines, 3, 7, whole = TRUE)
  } else if (is.numeric(splines) && length(splines) > 0 && all(splines %in% c(0, 3:7))) {
    splines <- unique(as.double(splines))
  } else {
    stop_argument(splines, "0, or a number of knots from 3 to 7", "splines")
  }
  new_regression("glm", "regression", family, list(splines = splines), prep, variables)
}

#' A learner with a `family`
#'
#' @inheritParams new_learner
#' @inheritParams learner_glm
#' @returns A `prognos_learner`.
#' @noRd
new_regression <- function(kind, title, family, settings, prep, variables) {
  families <- c(
    binomial = "binary",
    multinomial = "multiclass",
    gaussian = "numeric",
    poisson = "numeric"
  )
  if (is.function(family) || inherits(family, "family")) {
    stop_prognos("Give {.arg family} as a string, such as {.val poisson}.")
  }
  if (!is.null(family)) {
    check_choice(family, names(families))
  }
  learner <- new_learner(
    kind,
    if (identical(family, "poisson")) paste("Poisson", title) else title,
    settings,
    prep,
    variables,
    outcomes = if (is.null(family)) outcome_types else families[[family]],
    is_regression = TRUE
  )
  if (identical(family, "poisson")) {
    learner$constants <- list(family = family)
    class(learner) <- c("prognos_poisson", class(learner))
  }
  learner
}

#' @export
check_outcome_values.prognos_poisson <- function(learner, label, outcome, values) {
  if (min(values) < 0) {
    stop_prognos(
      "Learner {.val {label}} needs counts, but {.var {outcome$name}} has {min(values)}."
    )
  }
}
