test_that("risks equal glm()'s, with factors, interactions and terms", {
  data <- na.omit(simulated_mixed(300))
  formulas <- c(
    y ~ ., y ~ x1 * site + sex:x2, y ~ (x1 + x2 + sex)^2 - x1:x2, y ~ grade:x1 + smoker:sex,
    y ~ log(abs(x1)) + I(x2^2) + cut(x3, c(-Inf, 0, 1, Inf)) + I(site %in% c("north", "west"))
  )
  for_each_instruction_set(for (formula in formulas) {
    expect_near(fitted_risks(formula, data), glm_risks(formula, data), 1e-8)
  })
})

test_that("splines span the natural cubic splines on Harrell's knots, also far outside them", {
  data <- simulated(400)
  new_data <- rbind(simulated(30, seed = 2), c(-9, 0, 12, 0, 0, 0, 0))
  for (k in c(3, 5, 7)) {
    edge <- c(0.1, 0.05, 0.025)[(k - 1) / 2]
    expand <- function(rows) {
      bases <- lapply(c("x1", "x3"), function(name) {
        knots <- quantile(data[[name]], seq(edge, 1 - edge, length.out = k))
        splines::ns(rows[[name]], knots = knots[-c(1, k)], Boundary.knots = knots[c(1, k)])
      })
      data.frame(y = rows$y, bases)
    }
    expected <- glm_risks(y ~ ., expand(data), expand(new_data))
    expect_near(fitted_risks(y ~ x1 + x3, data, learner_glm(splines = k), new_data), expected, 1e-7)
  }
})

test_that("a column with few values stays linear", {
  data <- simulated_counts(200, 1)
  expect_equal(fitted_risks(y ~ x1 + x5, data, learner_glm(splines = TRUE)), glm_risks(y ~ x1 + x5, data))
})

test_that("redundant and constant columns change nothing", {
  data <- simulated(100, 3)
  padded <- cbind(data, total = data$x1 + data$x2, same = 7, unknown = NA)
  expect_near(fitted_risks(y ~ ., padded), glm_risks(y ~ ., data), 1e-8)
})

test_that("under separation the fit is the posterior mode of the stated prior", {
  data <- simulated(80, 3)
  data$rare <- as.numeric(seq_len(80) %in% which(data$y == 0)[1:2])
  x <- as.matrix(data[c("x1", "rare")])
  prior_sd <- c(2.5 / (2 * sqrt(mean((x[, 1] - mean(x[, 1]))^2))), 2.5)
  loss <- function(b) {
    -sum(dbinom(data$y, 1, plogis(b[1] + x %*% b[-1]), log = TRUE)) + sum((b[-1] / prior_sd)^2) / 2
  }
  mode <- optim(c(0, 0, 0), loss, method = "BFGS", control = list(reltol = 1e-15))$par
  model <- fit_model(y ~ x1 + rare, data, learner_glm())
  expect_near(risks(model, data), plogis(mode[1] + drop(x %*% mode[-1])), 1e-5)
  expect_match(printed(model), "weak prior")
})

test_that("risks stay inside (0, 1) with complete separation and with more columns than rows", {
  separated <- data.frame(x = 1:20, y = rep(0:1, each = 10))
  for (data in list(separated, wide_noise())) {
    risk <- fitted_risks(y ~ ., data)
    expect_true(all(risk > 1e-6 & risk < 1 - 1e-6))
    expect_equal(pair_auc(data$y, risk), 1)
  }
})
