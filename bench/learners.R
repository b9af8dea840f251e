# One fit of a learner against its peers, on simulated tables of 30 columns, with held-out accuracy:
# the AUC, or for several classes and for numbers the mean squared error. Each side may use two
# threads. Prediction is not timed. scikit-learn is run from the `python` beside R.
#   Rscript bench/learners.R [pattern of titles]

library(prognos)
source("bench/timing.R")

simulate <- function(n, outcome) {
  x <- matrix(rnorm(n * 30), n, dimnames = list(NULL, paste0("x", 1:30)))
  score <- x[, 1] - x[, 2] + x[, 3] * x[, 4] + sin(2 * x[, 5]) + rowSums(x[, 6:15]) / 4
  y <- switch(
    outcome,
    binary = factor(rbinom(n, 1, plogis(1.5 * score))),
    classes = factor(max.col(cbind(score, x[, 16] - score, x[, 17]) - log(-log(runif(3 * n))))),
    numeric = score + rnorm(n),
    counts = rbinom(n, 1, plogis(score)) * rpois(n, exp(1 + x[, 6] / 3))
  )
  list(x = x, y = y, frame = data.frame(x, y = y))
}

accuracy <- function(predicted, y) {
  predicted <- as.matrix(predicted)
  if (nlevels(y) == 2) {
    ranks <- rank(predicted[, ncol(predicted)])[y == 1]
    return((mean(ranks) - (length(ranks) + 1) / 2) / sum(y == 0))
  }
  mean((predicted - if (is.factor(y)) outer(y, levels(y), "==") else y)^2)
}

# A contender fits, and returns a function that predicts the test rows.
ours <- function(learner) {
  function() {
    model <- fit_model(y ~ ., train$frame, learner, seed = 1)
    function() suppressWarnings(predict(model, test$frame))
  }
}

peer <- function(fit, ..., new = "frame") {
  fit <- substitute(fit)
  function() {
    model <- eval(fit)
    function() {
      predicted <- predict(model, test[[new]], ...)
      if (inherits(model, "lda")) {
        predicted <- predicted$posterior
      }
      drop(if (inherits(model, "ranger")) predicted$predictions else predicted)
    }
  }
}

scikit <- function(model) {
  function() {
    files <- replicate(3, tempfile())
    writeBin(c(train$x, as.numeric(as.character(train$y))), files[1])
    writeBin(c(test$x), files[2])
    python <- file.path(R.home(), "..", "..", "bin", "python")
    seconds <- system2(python, c("bench/scikit.py", shQuote(model), files), stdout = TRUE)
    predicted <- matrix(readBin(files[3], "double", 1e6), nrow(test$x), byrow = TRUE)
    structure(function() predicted, seconds = as.numeric(seconds))
  }
}

lightgbm <- function(objective, ...) {
  params <- list(
    objective = objective,
    max_depth = 4,
    num_leaves = 16,
    learning_rate = 0.1,
    lambda_l2 = 1,
    min_data_in_leaf = 10,
    num_threads = 2,
    force_col_wise = TRUE,
    verbosity = -1,
    ...
  )
  label <- as.numeric(train$y) - is.factor(train$y)
  lightgbm::lgb.train(params, lightgbm::lgb.Dataset(train$x, label = label), 200)
}

ranger <- function() {
  ranger::ranger(
    x = train$x,
    y = train$y,
    num.trees = 100,
    mtry = 5,
    min.node.size = 10,
    oob.error = FALSE,
    probability = is.factor(train$y),
    num.threads = 2,
    verbose = FALSE
  )
}

boosted <- function(subsample) ours(learner_gbdt(200, 4, 0.1, 10, subsample))
lasso <- function(family) glmnet::glmnet(train$x, train$y, family, lambda = 0.005)

cases <- list(
  "network, binary" = list(
    prognos = ours(learner_mlp(16, decay = 1)),
    scikit = scikit("MLPClassifier((16,), learning_rate_init=0.01, early_stopping=True)")
  ),
  "AdaBoost, binary" = list(
    prognos = ours(learner_adaboost(200, 1, 1)),
    gbm = peer(
      gbm::gbm.fit(
        train$x,
        as.numeric(train$y) - 1,
        distribution = "adaboost",
        n.trees = 200,
        shrinkage = 0.5,
        verbose = FALSE
      ),
      n.trees = 200,
      new = "x"
    ),
    scikit = scikit("AdaBoostClassifier(n_estimators=200)")
  ),
  "LDA, classes" = list(
    prognos = ours(learner_lda()),
    MASS = peer(MASS::lda(train$x, train$y), new = "x"),
    scikit = scikit("LinearDiscriminantAnalysis(solver='lsqr')")
  ),
  "linear regression, numeric" = list(
    prognos = ours(learner_glm()),
    lm = peer(lm(y ~ ., train$frame)),
    scikit = scikit("LinearRegression()")
  ),
  "Poisson regression, counts" = list(
    prognos = ours(learner_glm("poisson")),
    glm = peer(glm(y ~ ., poisson, train$frame), type = "response"),
    scikit = scikit("PoissonRegressor(alpha=0, solver='newton-cholesky')")
  ),
  "multinomial regression, classes" = list(
    prognos = ours(learner_glm()),
    nnet = peer(nnet::multinom(y ~ ., train$frame, trace = FALSE), type = "probs"),
    scikit = scikit("LogisticRegression(C=1e9)")
  ),
  "hurdle regression, counts" = list(
    prognos = ours(learner_hurdle()),
    pscl = peer(pscl::hurdle(y ~ ., train$frame))
  ),
  "lasso, classes" = list(
    prognos = ours(learner_enet(1, 0.005)),
    glmnet = peer(lasso("multinomial"), type = "response", new = "x")
  ),
  "forest, numeric" = list(prognos = ours(learner_forest(100, 5, 10)), ranger = peer(ranger())),
  "forest, classes" = list(prognos = ours(learner_forest(100, 5, 10)), ranger = peer(ranger())),
  "boosting, numeric" = list(
    prognos = boosted(1),
    LightGBM = peer(lightgbm("regression"), new = "x")
  ),
  "boosting, classes" = list(
    prognos = boosted(1),
    LightGBM = peer(lightgbm("multiclass", num_class = 3), new = "x")
  ),
  "stochastic boosting, binary" = list(
    prognos = boosted(0.5),
    LightGBM = peer(lightgbm("binary", bagging_fraction = 0.5, bagging_freq = 1), new = "x")
  )
)

for (title in grep(c(commandArgs(trailingOnly = TRUE), "")[1], names(cases), value = TRUE)) {
  for (n in c(1000, 20000)) {
    set.seed(n)
    train <- simulate(n, sub(".*, ", "", title))
    test <- simulate(10000, sub(".*, ", "", title))
    report(paste0(title, ", ", n, " rows"), cases[[title]], function(result) {
      accuracy(result(), test$y)
    })
  }
}
