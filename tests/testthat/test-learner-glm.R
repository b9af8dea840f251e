test_that("risks equal glm()'s, with factors, interactions and terms", {
  data <- na.omit(simulated_mixed(300))
  formulas <- c(
    y ~ .,
    y ~ x1 * site + sex:x2,
    y ~ (x1 + x2 + sex)^2 - x1:x2,
    y ~ grade:x1 + smoker:sex,
    y ~ log(abs(x1)) + I(x2^2) + cut(x3, c(-Inf, 0, 1, Inf)) + I(site %in% c("north", "west"))
  )
  for_each_instruction_set(
    for (formula in formulas) {
      expect_near(fitted_risks(formula, data), glm_risks(formula, data), 1e-8)
    }
  )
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
  expect_equal(
    fitted_risks(y ~ x1 + x5, data, learner_glm(splines = TRUE)),
    glm_risks(y ~ x1 + x5, data)
  )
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
    risk <- fitted_risks(y ~ ., data, keep = names(data)[1])
    expect_true(all(risk > 1e-6 & risk < 1 - 1e-6))
    expect_equal(pair_auc(data$y, risk), 1)
  }
})

test_that("linear, Poisson and multinomial regression equal lm(), glm() and nnet", {
  skip_if_not_installed("nnet")
  numbers <- simulated_numbers(150)
  expect_equal(fitted_risks(y ~ . + x1:x3, numbers), unname(fitted(lm(y ~ . + x1:x3, numbers))))
  stays <- simulated_stays(150)
  expect_equal(
    fitted_risks(y ~ ., stays, learner_glm("poisson")),
    unname(fitted(glm(y ~ ., poisson, stays))),
    tolerance = 1e-7
  )
  classes <- simulated_classes(300, k = 4)
  oracle <- nnet::multinom(y ~ ., classes, trace = FALSE, reltol = 1e-14, maxit = 1000)
  expect_near(fitted_risks(y ~ ., classes), unname(fitted(oracle)), 1e-5)
})

test_that("a separated class leaves every probability inside (0, 1)", {
  model <- fit_model(Species ~ ., iris, learner_glm())
  expect_gt(min(risks(model, iris)), 0)
  expect_gt(mean(predict(model, iris, "class")$.pred_class == iris$Species), 0.95)
})

test_that("hurdle means equal pscl's, at any hurdle", {
  stays <- simulated_stays(300)
  expected <- oracle("pscl-hurdle")$mean
  expect_near(fitted_risks(y ~ ., stays, learner_hurdle(), stays[1:30, ]), expected, 1e-5)
  shifted <- transform(stays, y = y + 1)
  expect_near(fitted_risks(y ~ ., shifted, learner_hurdle(1), stays[1:30, ]), expected + 1, 1e-5)
  expect_refused(fit_model(y ~ ., shifted, learner_hurdle()), "hurdle = 1")
  expect_refused(fit_model(y ~ ., transform(stays, y = y / 2), learner_hurdle()), "0.5")
  expect_refused(fit_model(y ~ ., transform(stays, y = y - 1), learner_glm("poisson")), "-1")
})

test_that("discriminant analysis equals MASS::lda(), and survives too few rows", {
  skip_if_not_installed("MASS")
  classes <- simulated_classes(120)
  expect_near(
    fitted_risks(y ~ ., classes, learner_lda()),
    unname(predict(MASS::lda(y ~ ., classes))$posterior),
    1e-6
  )
  two <- na.omit(simulated_mixed(150))
  expect_near(
    fitted_risks(y ~ ., two, learner_lda()),
    unname(predict(MASS::lda(y ~ ., two))$posterior[, 2]),
    1e-5
  )
  expect_match(printed(fit_model(y ~ ., wide_noise(), learner_lda())), "weak prior")
})

test_that("a tall table, summed in lots, gives glm()'s fit on any number of threads", {
  data <- simulated(6001, 30)
  for_each_instruction_set(expect_equal(fitted_risks(y ~ ., data), glm_risks(y ~ ., data)))
  expect_identical(fitted_risks(y ~ ., data, threads = 1), fitted_risks(y ~ ., data, threads = 2))
})

# Harrell's restricted cubic basis, from its definition.
cubic_basis <- function(x, training, k) {
  outer <- c(0.1, 0.05, 0.05, 0.05, 0.025)[k - 2]
  t <- quantile(training, seq(outer, 1 - outer, length.out = k), names = FALSE)
  cube <- function(at) pmax(x - at, 0)^3
  curves <- sapply(t[1:(k - 2)], function(at) {
    cube(at) - (cube(t[k - 1]) * (t[k] - at) - cube(t[k]) * (t[k - 1] - at)) / (t[k] - t[k - 1])
  })
  cbind(x, curves)
}

test_that("named splines curve those variables alone, each with its own knots", {
  data <- simulated(300, 4)
  new_data <- simulated(40, 4, seed = 2)
  formula <- y ~ cubic_basis(x1, data$x1, 3) + x2 + cubic_basis(x3, data$x3, 5) + x4
  expected <- glm_risks(formula, data, new_data)
  for (splines in list(c(x3 = 5, x1 = 3), c(x1 = 3, x2 = 0, x3 = 5), list(x1 = 3, x3 = 5))) {
    model <- fit_model(y ~ ., data, learner_glm(splines = splines), seed = 1)
    expect_near(risks(model, new_data), expected, 1e-7)
    expect_equal(nrow(tidy(model)), 1)
  }
  expect_match(printed(model), "splines_x1 = 3; splines_x3 = 5")
  curved <- grep("^pmax", names(coef(model)), value = TRUE)
  expect_equal(c(table(substr(curved, 6, 7))), c(x1 = 3, x3 = 5))
  expect_equal(learner_glm(splines = c(x1 = TRUE)), learner_glm(splines = c(x1 = 4)))
  expect_equal(learner_glm(splines = c(splines = 4)), learner_glm(splines = 4))
})

test_that("named splines follow their variable through selectors, terms and combinations", {
  data <- simulated(300, 4)
  expected <- glm_risks(y ~ x2 + cubic_basis(x3, data$x3, 4), data)
  curved <- function(...) learner_glm(splines = c(x3 = 4), ...)
  kept <- c("x2", "x3")
  selecting <- learner_glm(splines = c(x1 = 3, x3 = 4), prep = select_sets(list(own = kept)))
  expect_near(fitted_risks(y ~ ., data, selecting), expected, 1e-7)
  vote <- learner_vote(list(curved(variables = kept), learner_glm()))
  expect_near(fitted_risks(y ~ ., data, vote), (expected + glm_risks(y ~ ., data)) / 2, 1e-7)
  expect_near(
    fitted_risks(y ~ x2 + exp(x3), data, learner_glm(splines = c("exp(x3)" = 3))),
    glm_risks(y ~ x2 + cubic_basis(exp(x3), exp(data$x3), 3), data),
    1e-7
  )
  names(data)[3] <- "\u00e2ge (ans)"
  own <- learner_glm(splines = setNames(4, names(data)[3]))
  expect_near(fitted_risks(y ~ . - x1 - x4, data, own), expected, 1e-7)
})

test_that("a list tunes each variable's knots, on a grid or by search", {
  data <- simulated(200, 3)
  scores <- function(splines, ...) {
    tidy(fit_model(y ~ ., data, learner_glm(splines = splines), seed = 1, ...))
  }
  grid <- scores(list(x1 = c(0, 3), x3 = 3:7))
  expect_equal(nrow(grid), 10)
  alone <- scores(list(x3 = c(4, 5)))
  expect_equal(grid$score[grid$splines_x1 == 0 & grid$splines_x3 %in% 4:5], alone$score)
  tried <- scores(list(x1 = c(0, 3), x3 = tune_range(3, 7)), search = search_random(4))
  key <- function(table) paste(table$splines_x1, table$splines_x3)
  expect_equal(tried$score, grid$score[match(key(tried), key(grid))])
})

test_that("a name that cannot take a spline is refused", {
  data <- transform(simulated_mixed(200), few = round(x1), rare = pmax(x3, 1.4))
  refused <- function(splines, pattern, formula = y ~ ., ...) {
    expect_refused(fit_model(formula, data, learner_glm(splines = splines, ...)), pattern)
  }
  refused(c(age = 4), "`splines` names `age`.*It can name `x1`")
  refused(c(sex = 4), "`splines` names `sex`")
  refused(c(x1 = 4), "`splines` names `x1`", variables = c("x2", "x3"))
  refused(c(x1 = 4), "`splines` names `x1`", y ~ x2 + x1:x3)
  refused(c(few = 3), "`few`.*fewer than ten")
  refused(c(rare = 3), "`rare`.*knots coincide")
  refused(c(x1 = 3), "`x1`.*category", prep = prep_bin())
  refused(c(x1 = 3, 4), "`splines` must name a variable for each")
  refused(c(x1 = 3, x1 = 4), "splines = list\\(x1 = c\\(3, 4\\)\\)")
  refused(c(x1 = 2), "`splines` must be 0")
})
