expect_glmnet <- function(name, formula, train, test, within, family = NULL) {
  expected <- oracle(name)
  for (column in names(expected)) {
    settings <- as.numeric(strsplit(column, " ")[[1]])
    learner <- learner_enet(settings[1], settings[2], family)
    expect_near(fitted_risks(formula, train, learner, test), expected[[column]], within)
  }
}

test_that("risks equal glmnet's", {
  skip_if_not_installed("MASS")
  for_each_instruction_set(
    expect_glmnet("glmnet-pima", type ~ ., MASS::Pima.tr, MASS::Pima.te[1:30, ], 2e-5)
  )
})

test_that("risks equal glmnet's with more columns than rows", {
  expect_glmnet("glmnet-wide", y ~ ., wide_noise(), simulated(30, 150, seed = 6), 5e-4)
})

test_that("a lasso on nearly identical columns meets its optimality conditions", {
  data <- simulated(120, 40)
  data[4:40] <- data$x1 + 0.02 * data[4:40]
  x <- scale(as.matrix(data[1:40])) * sqrt(120 / 119)
  slopes <- crossprod(x, data$y - fitted_risks(y ~ ., data, learner_enet(1, 1e-3))) / 120
  expect_near(max(abs(slopes)), 1e-3, 1e-5)
})

test_that("a huge penalty leaves the prevalence", {
  data <- simulated(50)
  expect_equal(fitted_risks(y ~ ., data, learner_enet(1, 100)), rep(mean(data$y), 50))
})

test_that("multinomial, Gaussian and Poisson predictions equal glmnet's", {
  makers <- list(
    multinomial = simulated_classes,
    gaussian = simulated_numbers,
    poisson = simulated_stays
  )
  for (family in names(makers)) {
    data <- makers[[family]](200)
    expect_glmnet(paste0("glmnet-", family), y ~ ., data, data[1:15, ], 3e-4, family)
  }
})

test_that("the default grid does not depend on the outcome's units", {
  data <- simulated_numbers(80)
  expect_equal(
    fitted_risks(y ~ ., transform(data, y = y * 1e4), learner_enet()),
    1e4 * fitted_risks(y ~ ., data, learner_enet())
  )
})
