# Imputation, elimination and the audit, on simulated tables.
#   Rscript bench/prepare.R

library(prognos)
source("bench/timing.R")

simulate <- function(n, p, seed) {
  set.seed(seed)
  x <- matrix(rnorm(n * p), n, dimnames = list(NULL, paste0("x", seq_len(p)))) + rnorm(n)
  data.frame(x, y = rbinom(n, 1, plogis(x[, 1] - x[, 2] + x[, 3] - x[, 4])))
}

# Accuracy is the root mean squared error of the filled values.
for (size in list(c(500, 20), c(5000, 30))) {
  whole <- simulate(size[1], size[2], 1)
  is_gap <- matrix(runif(prod(size)) < 0.1, size[1])
  gaps <- replace(whole, cbind(is_gap, FALSE), NA)
  predictors <- setdiff(names(whole), "y")
  report(
    sprintf("Matching, 5 copies of 5 sweeps, %d by %d", size[1], size[2]),
    list(
      prognos = function() prepare_cohort(y ~ ., gaps, prep_impute("pmm", copies = 5), seed = 1),
      mice = function() {
        mice::complete(mice::mice(gaps[predictors], 5, "pmm", printFlag = FALSE), "long")
      }
    ),
    function(filled) {
      errors <- as.matrix(filled[predictors] - whole[rep(seq_len(size[1]), 5), predictors])
      sqrt(sum(errors^2) / (5 * sum(is_gap)))
    }
  )
}

# Both rank afresh at each size, choose the size on 5 folds, and fit a forest of 200 trees.
# Accuracy is the Brier score of new rows.
sizes <- c(4, 8, 16, 32)
forest <- function(x, y, ...) {
  ranger::ranger(
    x = x,
    y = y,
    num.trees = 200,
    min.node.size = 5,
    probability = TRUE,
    importance = "permutation",
    num.threads = 2
  )
}
with_ranger <- modifyList(
  caret::rfFuncs,
  list(
    fit = forest,
    pred = function(object, x) factor(as.numeric(predict(object, x)$predictions[, "1"] > 0.5), 0:1),
    rank = function(object, x, y) {
      importance <- sort(object$variable.importance, decreasing = TRUE)
      data.frame(Overall = importance, var = names(importance))
    }
  )
)
for (n in c(300, 2000)) {
  train <- simulate(n, 64, 2)
  test <- simulate(5000, 64, 3)
  report(
    sprintf("Elimination, %d by 64", n),
    list(
      prognos = function() {
        learner <- learner_forest(200, min_node = 5)
        learner$settings$relative_mtry <- 1 # ranger's one value; our default tunes two
        selector <- select_rfe(c(sizes, 64), drop = 0.5)
        model <- fit_model(y ~ ., train, learner, selector, inner = 5, seed = 1)
        function() suppressWarnings(predict(model, test))[[2]]
      },
      caret = function() {
        control <- caret::rfeControl(with_ranger, rerank = TRUE, method = "cv", number = 5)
        model <- caret::rfe(train[1:64], factor(train$y), sizes, rfeControl = control)
        function() predict(model$fit, test)$predictions[, "1"]
      }
    ),
    function(predict_test) mean((predict_test() - test$y)^2)
  )
}

large <- simulate(20000, 100, 4)
large[1:20] <- lapply(large[1:20], function(x) as.character(cut(x, 4)))
large[21:40] <- lapply(large[21:40], function(x) replace(x, runif(20000) < 0.1, NA))
report("Audit, 20,000 by 100", list(prognos = function() audit_cohort(y ~ ., large)), function(x) {
  nrow(tidy(x))
})
