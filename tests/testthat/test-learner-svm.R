# The margins that a model's calibrator was applied to.
margins <- function(model, new_data) {
  calibrator <- model$fit$calibrator
  (qlogis(risks(model, new_data)) - calibrator$intercept) / calibrator$slope
}

expect_libsvm <- function(train, kernel, cost, gamma, within) {
  test <- simulated(50, seed = 9)
  fit <- e1071::svm(
    factor(y) ~ .,
    train,
    kernel = c(rbf = "radial", linear = "linear")[[kernel]],
    cost = cost,
    gamma = gamma,
    tolerance = 1e-5
  )
  decision <- function(data) {
    value <- attr(predict(fit, data, decision.values = TRUE), "decision.values")
    if (colnames(value) == "1/0") c(value) else -c(value)
  }
  expected <- decision(test)
  model <- fit_model(y ~ ., train, learner_svm(kernel, cost, if (kernel == "rbf") gamma), seed = 1)
  expect_near(margins(model, test), expected, within)
}

test_that("margins are libsvm's decision values", {
  skip_if_not_installed("e1071")
  for_each_instruction_set({
    expect_libsvm(simulated(200), "rbf", 1, 0.2, 0.01)
    expect_libsvm(simulated(201), "rbf", 50, 0.05, 0.01)
    expect_libsvm(simulated(150), "linear", 0.5, 1, 0.01)
  })
})

test_that("so they are when the kernel matrix is too large to keep", {
  skip_if_not_installed("e1071")
  expect_libsvm(simulated(2300), "rbf", 4, 0.3, 0.01)
  expect_libsvm(simulated(2100), "linear", 0.1, 1, 0.01)
})

test_that("at a low cost on small tables, risks never reverse and classes follow them", {
  for (seed in 1:25) {
    data <- simulated(40, seed = seed, signal = 0.3)
    model <- fit_model(y ~ ., data, learner_svm(cost = 0.01, gamma = 0.1), seed = seed)
    risk <- risks(model, data)
    expect_gt(pair_auc(data$y, risk), 0.6)
    expect_equal(predict(model, data, "class")$.pred_class == "1", risk >= 0.5)
  }
})

test_that("the calibrator is Platt's fit to the inner held-out margins", {
  data <- simulated(160)
  learner <- learner_svm(cost = 1, gamma = 0.1)
  folds <- rep(1:2, c(150, 10))
  study <- quick_study(
    data,
    learner,
    design = design_custom(list(list(train = 1:150, test = 151:160)))
  )
  inner <- study_splits(study, inner = TRUE)
  held_out <- numeric(150)
  for (fold in 1:4) {
    rows <- inner$.row[inner$.inner_fold == fold]
    model <- fit_model(y ~ ., data[setdiff(1:150, rows), ], learner, seed = 1)
    held_out[rows] <- margins(model, data[rows, ])
  }
  y <- data$y[folds == 1]
  target <- ifelse(y == 1, (sum(y) + 1) / (sum(y) + 2), 1 / (sum(1 - y) + 2))
  platt <- coef(glm(target ~ held_out, quasibinomial))
  refit <- fit_model(y ~ ., data[1:150, ], learner, seed = 1)
  expected <- plogis(platt[[1]] + platt[[2]] * margins(refit, data[151:160, ]))
  expect_near(augment(study)$.pred_1[1:10], expected, 1e-6)
})

test_that("duplicated and constant rows are solved", {
  data <- data.frame(x = rep(c(0, 1), 30), y = rep(c(0, 1, 0, 1, 1, 0), 10))
  risk <- fitted_risks(y ~ x, data, learner_svm(cost = 100, gamma = 1))
  expect_near(risk[1:2], c(1 / 3, 2 / 3), 0.1)
  expect_near(fitted_risks(y ~ x, transform(data, x = 1), learner_svm()), rep(0.5, 60), 1e-6)
})

test_that("epsilon regression equals libsvm's", {
  skip_if_not_installed("e1071")
  for (n in c(150, 1100)) {
    data <- simulated_numbers(n)
    fit <- e1071::svm(y ~ ., data, cost = 2, gamma = 0.2, tolerance = 1e-5)
    expect_near(
      fitted_risks(y ~ ., data, learner_svm(cost = 2, gamma = 0.2)),
      unname(predict(fit, data)),
      0.1
    )
  }
})
