# One fit of a learner, and its prediction of 10,000 new rows, against its peers on simulated
# tables. Accuracy is on those rows: the AUC, or for several classes and for numbers the mean
# squared error. Each side may use two threads. scikit-learn is run from the `python` beside R.
#   Rscript bench/learners.R [pattern of titles] [pattern of shapes]

library(prognos)
source("bench/shapes.R")
source("bench/timing.R")
options(cli.progress_show_after = Inf)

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
      if (inherits(model, "svm")) {
        predicted <- attr(predicted, "decision.values") * c(-1, 1)[as.integer(train$y[1])]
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
    arguments <- c("bench/scikit.py", shQuote(model), files, ncol(train$x))
    seconds <- as.numeric(system2(python, arguments, stdout = TRUE))
    predicted <- matrix(readBin(files[3], "double", 1e6), nrow(test$x), byrow = TRUE)
    structure(function() structure(predicted, seconds = seconds[2]), seconds = seconds[1])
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

xgboost <- function() {
  params <- list(objective = "binary:logistic", max_depth = 4, eta = 0.1, nthread = 2)
  table <- xgboost::xgb.DMatrix(train$x, label = as.numeric(train$y) - 1, nthread = 2)
  xgboost::xgb.train(params, table, 200)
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

# Neighbours do all their work on being asked, so both sides are timed over the fit and its use.
at_once <- function(contender) {
  function() {
    fitted <- contender()
    predicted <- fitted()
    seconds <- attr(fitted, "seconds") + attr(predicted, "seconds")
    structure(function() predicted, seconds = if (length(seconds) == 1) seconds)
  }
}

cases <- list(
  "logistic regression, binary" = list(
    prognos = ours(learner_glm()),
    glmnet = peer(glmnet::glmnet(train$x, train$y, "binomial", lambda = 0), new = "x"),
    scikit = scikit("LogisticRegression(C=1e9)")
  ),
  "lasso, binary" = list(
    prognos = ours(learner_enet(1, 0.005)),
    glmnet = peer(lasso("binomial"), type = "response", new = "x")
  ),
  "kernel SVM, binary" = list(
    prognos = function() ours(learner_svm("rbf", 1, 1 / ncol(train$x)))(),
    libsvm = peer(e1071::svm(train$x, train$y, fitted = FALSE), decision.values = TRUE, new = "x")
  ),
  "neighbours, binary" = list(
    prognos = at_once(ours(learner_knn(25))),
    scikit = at_once(scikit("KNeighborsClassifier(25, algorithm='brute', n_jobs=2)"))
  ),
  "forest, binary" = list(
    prognos = ours(learner_forest(100, 5, 10)),
    ranger = peer(ranger(), new = "x")
  ),
  "boosting, binary" = list(
    prognos = boosted(1),
    LightGBM = peer(lightgbm("binary"), new = "x"),
    XGBoost = peer(xgboost(), new = "x")
  ),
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
    )
  ),
  "LDA, classes" = list(
    prognos = ours(learner_lda()),
    scikit = scikit("LinearDiscriminantAnalysis(solver='lsqr')")
  ),
  "linear regression, numeric" = list(
    prognos = ours(learner_glm()),
    scikit = scikit("LinearRegression()")
  ),
  "Poisson regression, counts" = list(
    prognos = ours(learner_glm("poisson")),
    scikit = scikit("PoissonRegressor(alpha=0, solver='newton-cholesky')")
  ),
  "multinomial regression, classes" = list(
    prognos = ours(learner_glm()),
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

# Only five of the main learners run on the wide and many-level tables, and kernels stop at 20,000
# rows.
suits <- function(title, shape) {
  is_main <- title %in% names(cases)[2:6]
  switch(shape, wide = , levels = is_main, large = !grepl("SVM", title), TRUE)
}

wanted <- c(commandArgs(trailingOnly = TRUE), "", "")
for (title in grep(wanted[1], names(cases), value = TRUE)) {
  for (shape in Filter(
    function(shape) suits(title, shape),
    grep(wanted[2], names(shapes), value = TRUE)
  )) {
    set.seed(shapes[[shape]]$n)
    train <- simulate_shape(shapes[[shape]], sub(".*, ", "", title))
    test <- simulate_shape(shapes[[shape]], sub(".*, ", "", title), 10000)
    heading <- paste0(title, ", ", shape)
    if (startsWith(title, "neighbours")) {
      report(paste0(heading, ": both"), cases[[title]], function(own) accuracy(own(), test$y))
    } else {
      predictors <- report(paste0(heading, ": fit"), cases[[title]], function(result) 0)
      report(paste0(heading, ": predict"), predictors, function(p) accuracy(p, test$y))
    }
  }
}
