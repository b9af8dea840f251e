#' Elastic net
#'
#' Logistic regression with a mix of ridge and lasso penalties. Columns are standardised in each
#' training part, so the settings mean what they do in glmnet.
#'
#' @param alpha Numeric vector from 0 (ridge) to 1 (lasso).
#' @param lambda Numeric vector above 0: the strength of the penalty.
#' @inheritParams learner_glm
#' @inherit learner_glm return
#' @family learners
#' @examples
#' fit_model(type ~ ., MASS::Pima.tr, learner_enet(alpha = 1), seed = 1)
#' @export
learner_enet <- function(alpha = c(0, 0.5, 1), lambda = 10^seq(1, -3.5, by = -0.25),
                         prep = NULL, variables = NULL) {
  settings <- list(
    alpha = check_numbers(alpha, 0, 1),
    lambda = check_numbers(lambda, 0, 1e9, above = TRUE)
  )
  new_learner("enet", "elastic net", settings, prep, variables)
}
