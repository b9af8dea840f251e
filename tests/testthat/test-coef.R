# What a reader would do: work out each printed term, multiply and add.
by_hand <- function(model, data) {
  equation <- coef(model)
  for (name in names(attr(equation, "fill"))) {
    data[[name]][is.na(data[[name]])] <- attr(equation, "fill")[[name]]
  }
  equation <- as.matrix(equation)
  code <- gsub(
    "(\\w+) (>?=) (\\w+)",
    "(\\1 \\2= '\\3')",
    sub("(Intercept)", "1", rownames(equation), fixed = TRUE)
  )
  terms <- sapply(gsub(">==", ">=", code), function(term) {
    rep_len(as.numeric(eval(str2lang(term), data)), nrow(data))
  })
  unname(drop(terms %*% unclass(equation)))
}

test_that("coefficients are glm()'s, under the variables' own names", {
  data <- na.omit(simulated_mixed(200))
  found <- coef(fit_model(y ~ x1 + sex + smoker, data, learner_glm()))
  expect_named(found, c("(Intercept)", "x1", "sex = male", "smoker = TRUE"))
  expect_equal(
    as.numeric(found),
    unname(coef(glm(y ~ x1 + sex + smoker, binomial, data))),
    tolerance = 1e-7
  )
})

test_that("the equation gives the risks through scaling, splines, SMOTE and recalibration", {
  data <- transform(simulated_mixed(400), x1 = 60 + 10 * x1)
  for (learner in list(learner_glm(splines = 4), learner_enet(0.5, 0.01), learner_lda())) {
    for (prep in list(list(), list(prep_scale(), prep_impute(), prep_smote()))) {
      model <- fit_model(y ~ . + x1:x3 + x1:sex, data, learner, prep, seed = 1)
      model <- recalibrate(model, data[1:200, ], "slope")
      expect_near(plogis(by_hand(model, data)), risks(model, data), 1e-6)
    }
  }
})

test_that("so it does for classes, numbers, counts and hurdles", {
  classes <- simulated_classes(150)
  model <- fit_model(y ~ ., classes, learner_enet(1, 0.02))
  expect_equal(proportions(exp(by_hand(model, classes)), 1), risks(model, classes))
  stays <- simulated_stays(200)
  model <- fit_model(y ~ ., stays, learner_glm())
  expect_equal(by_hand(model, stays), risks(model, stays))
  model <- fit_model(y ~ ., stays, learner_glm("poisson"))
  expect_equal(exp(by_hand(model, stays)), risks(model, stays))
  model <- fit_model(y ~ ., stays, learner_hurdle())
  parts <- by_hand(model, stays)
  expect_equal(
    plogis(parts[, 1]) * exp(parts[, 2]) / (1 - exp(-exp(parts[, 2]))),
    risks(model, stays)
  )
  expect_refused(coef(fit_model(y ~ ., stays, learner_knn(3))), "not a regression")
})
