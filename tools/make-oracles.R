# Stores the answers of oracles that are too heavy to install for every test run.
# Run from the project's root, with glmnet, ranger, lightgbm, pscl, pROC, rms, dcurves and MatchIt
# installed.

source("tests/testthat/helper-data.R")

store <- function(name, columns) {
  path <- file.path("tests/testthat/fixtures", paste0(name, ".csv"))
  write.csv(signif(as.data.frame(columns, check.names = FALSE), 7), path, row.names = FALSE)
}

predictors <- function(data) as.matrix(data[!names(data) %in% c("y", "type")])

glmnet_predictions <- function(train, y, test, lambda, family = "binomial") {
  paths <- lapply(c(0, 0.5, 1), function(alpha) {
    fit <- glmnet::glmnet(
      predictors(train),
      y,
      family,
      alpha = alpha,
      lambda = lambda,
      control = list(thresh = 1e-15)
    )
    predicted <- matrix(predict(fit, predictors(test), type = "response"), ncol = length(lambda))
    colnames(predicted) <- paste(alpha, lambda)
    predicted
  })
  do.call(cbind, paths)
}

store(
  "glmnet-pima",
  glmnet_predictions(MASS::Pima.tr, MASS::Pima.tr$type, MASS::Pima.te[1:30, ], c(0.1, 0.01, 0.001))
)
store(
  "glmnet-wide",
  glmnet_predictions(wide_noise(), wide_noise()$y, simulated(30, 150, seed = 6), c(0.2, 0.02))
)
makers <- list(
  multinomial = simulated_classes,
  gaussian = simulated_numbers,
  poisson = simulated_stays
)
for (family in names(makers)) {
  data <- makers[[family]](200)
  store(
    paste0("glmnet-", family),
    glmnet_predictions(data, data$y, data[1:15, ], c(0.2, 0.01), family)
  )
}

stays <- simulated_stays(300)
hurdle <- pscl::hurdle(y ~ ., stays, reltol = 1e-14)
store("pscl-hurdle", list(mean = predict(hurdle, stays[1:30, ], type = "response")))

risks <- simulated_risks(400)
curves <- lapply(risks[c("a", "b")], pROC::roc, response = risks$y, direction = "<", levels = 0:1)
calibration <- rms::val.prob(risks$a, risks$y, pl = FALSE)
benefit <- dcurves::dca(y ~ a, risks, thresholds = c(0.1, 0.5))
benefit <- dcurves::net_intervention_avoided(benefit, nper = 100)$dca
classes <- simulated_classes(200)
class_risks <- proportions(
  round(exp(cbind(a = -classes$x1, b = -classes$x2, c = classes$x1)), 1) + 0.1,
  1
)
store(
  "judging",
  as.list(c(
    auc = pROC::ci.auc(curves$a)[1:3],
    paired_p = pROC::roc.test(curves$a, curves$b)$p.value,
    calibration[c("Brier", "Slope", "Eavg", "E90")],
    net_benefit = benefit$net_benefit[benefit$variable == "a"],
    avoided = benefit$net_intervention_avoided[benefit$variable == "a"],
    hand_till = c(pROC::multiclass.roc(classes$y, class_risks, direction = ">")$auc)
  ))
)

lightgbm_risks <- function(train, test, depth, min_leaf) {
  params <- list(
    objective = "binary",
    max_depth = depth,
    num_leaves = 2^depth,
    learning_rate = 0.1,
    min_data_in_leaf = min_leaf,
    min_data_in_bin = 1,
    lambda_l2 = 1,
    verbosity = -1
  )
  data <- lightgbm::lgb.Dataset(predictors(train), label = train$y, params = params)
  predict(lightgbm::lgb.train(params, data, 40), predictors(test))
}

counts <- simulated_counts(400, seed = 1)
store("lightgbm-counts", list(risk = lightgbm_risks(counts, counts[1:100, ], 2, 1)))

train <- simulated(1500, seed = 1)
test <- simulated(1000, seed = 2)
forest <- ranger::ranger(y ~ ., train, num.trees = 1000, mtry = 2, min.node.size = 10, seed = 1)
store(
  "trees-held-out",
  list(
    ranger = round(predict(forest, test)$predictions, 4),
    lightgbm = round(lightgbm_risks(train, test, 4, 10), 4)
  )
)

held_out_error <- function(make) {
  train <- make(1500)
  test <- make(1000, seed = 3)
  k <- nlevels(train$y)
  target <- if (k > 0) outer(as.integer(test$y), seq_len(k), "==") else test$y
  forest <- ranger::ranger(
    y ~ .,
    train,
    mtry = 2,
    min.node.size = 10,
    probability = k > 0,
    seed = 1
  )
  params <- list(
    objective = if (k > 0) "multiclass" else "regression",
    num_class = max(k, 1),
    max_depth = 3,
    learning_rate = 0.1,
    min_data_in_leaf = 10,
    lambda_l2 = 1,
    verbosity = -1
  )
  data <- lightgbm::lgb.Dataset(
    predictors(train),
    label = as.numeric(train$y) - (k > 0),
    params = params
  )
  boosted <- predict(lightgbm::lgb.train(params, data, 60), predictors(test))
  c(
    ranger = mean((predict(forest, test)$predictions - target)^2),
    lightgbm = mean((boosted - target)^2)
  )
}

store(
  "trees-squared-error",
  list(
    numbers = held_out_error(simulated_numbers),
    three = held_out_error(simulated_classes),
    seven = held_out_error(function(...) simulated_classes(..., k = 7))
  )
)

# MatchIt's greedy pairs on a given score, with and without a caliper.
scores <- simulated(300, 3)
store(
  "matchit",
  lapply(c(caliper = 0.05, none = 100), function(caliper) {
    found <- MatchIt::matchit(y ~ x1, scores, distance = scores$x1, caliper = caliper)
    as.integer(found$match.matrix)
  })
)
