# Stores the answers of oracles that are too heavy to install for every test run.
# Run from the project's root, with glmnet, ranger and lightgbm installed.

source("tests/testthat/helper-data.R")

store <- function(name, columns) {
  path <- file.path("tests/testthat/fixtures", paste0(name, ".csv"))
  write.csv(signif(as.data.frame(columns, check.names = FALSE), 7), path, row.names = FALSE)
}

predictors <- function(data) as.matrix(data[!names(data) %in% c("y", "type")])

glmnet_risks <- function(train, y, test, lambda) {
  paths <- lapply(c(0, 0.5, 1), function(alpha) {
    fit <- glmnet::glmnet(predictors(train), y, "binomial", alpha = alpha, lambda = lambda, control = list(thresh = 1e-15))
    risk <- predict(fit, predictors(test), type = "response")
    colnames(risk) <- paste(alpha, lambda)
    risk
  })
  do.call(cbind, paths)
}

store("glmnet-pima", glmnet_risks(MASS::Pima.tr, MASS::Pima.tr$type, MASS::Pima.te[1:30, ], c(0.1, 0.01, 0.001)))
store("glmnet-wide", glmnet_risks(wide_noise(), wide_noise()$y, simulated(30, 150, seed = 6), c(0.2, 0.02)))

lightgbm_risks <- function(train, test, depth, min_leaf) {
  params <- list(
    objective = "binary", max_depth = depth, num_leaves = 2^depth, learning_rate = 0.1,
    min_data_in_leaf = min_leaf, min_data_in_bin = 1, lambda_l2 = 1, verbosity = -1
  )
  data <- lightgbm::lgb.Dataset(predictors(train), label = train$y, params = params)
  predict(lightgbm::lgb.train(params, data, 40), predictors(test))
}

counts <- simulated_counts(400, seed = 1)
store("lightgbm-counts", list(risk = lightgbm_risks(counts, counts[1:100, ], 2, 1)))

train <- simulated(1500, seed = 1)
test <- simulated(1000, seed = 2)
forest <- ranger::ranger(y ~ ., train, num.trees = 1000, mtry = 2, min.node.size = 10, seed = 1)
store("trees-held-out", list(
  ranger = round(predict(forest, test)$predictions, 4),
  lightgbm = round(lightgbm_risks(train, test, 4, 10), 4)
))
