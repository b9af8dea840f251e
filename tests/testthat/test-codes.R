clean <- withr::with_seed(1, {
  age <- round(rnorm(400, 60, 10))
  data.frame(
    age = age,
    bmi = round(rnorm(400, 27, 4), 1),
    pain = sample(1:5, 400, TRUE),
    smoker = rbinom(400, 1, 0.3),
    crp = round(rlnorm(400, 4, 1.5)),
    seen = as.Date("2020-01-01") + sample(900, 400, TRUE),
    y = rbinom(400, 1, plogis(0.1 * (age - 60)))
  )
})
with_values <- function(name, rows, values, data = clean) {
  data[[name]][rows] <- values
  data
}

test_that("a code for missing is refused, and its advice gives the clean table's model", {
  cases <- list(
    list("age", 1:10, 998:999),
    list("age", 1, 999),
    list("age", 1, -1),
    list("age", 1:4, c(-99, 9999)),
    list("age", 1:40, 99),
    list("bmi", 1, 99.9),
    list("bmi", 1:2, 99),
    list("pain", 1:4, 8:9),
    list("smoker", 1, 9),
    list("smoker", 1:8, -1),
    list("crp", 1:20, 999),
    list("crp", 1:5, -9),
    list("seen", 1:150, as.Date("9999-12-31")),
    list("seen", 1, as.Date("1900-01-01"))
  )
  for (case in cases) {
    d <- do.call(with_values, case)
    followed <- follow_advice(quote(fit_model(y ~ ., d, learner_glm())), d)
    expect_match(followed$errors, sprintf("`%s` is .* like a code for missing", case[[1]]))
    expect_equal(followed$d, with_values(case[[1]], case[[2]], NA))
  }
  expect_near(coef(followed$value)[["age"]], 0.1, 0.02)
  kept <- with_values("age", 1, 999)
  expect_equal(fitted_risks(y ~ age, kept, keep = "age"), glm_risks(y ~ age, kept))
})

test_that("a term cannot hide a code, but can deal with it", {
  coded <- with_values("age", 1:9, 999)
  for (formula in c(y ~ log(age), y ~ I(age > 65), I(age > 65) ~ bmi)) {
    expect_equal(errors_in(formula, coded), "age")
  }
  expect_length(errors_in(y ~ ifelse(age > 900, NA, age), coded), 0)
  expect_length(errors_in(y ~ factor(pain), with_values("pain", 1:9, 9)), 0)
})

test_that("a yes-or-no outcome with a few other values never becomes another kind", {
  expected <- tidy(glm_study(y ~ age, with_values("y", 1:6, NA)))
  words <- transform(clean, y = c("no", "yes")[y + 1])
  damaged <- c(
    lapply(list(c(7, 9), -1, 99, 3, "NULL", "N/A"), with_values, name = "y", rows = 1:6),
    lapply(
      list("NULL", "#N/A", "Unknown", "?", "9"),
      with_values,
      name = "y",
      rows = 1:6,
      data = words
    )
  )
  for (d in damaged) {
    expect_equal(tidy(follow_advice(quote(glm_study(y ~ age, d)), d)$value), expected)
  }
  d <- with_values("y", 1:6, 9, transform(clean, y = y + 1))
  expect_equal(tidy(follow_advice(quote(glm_study(y ~ age, d, event = 2)), d)$value), expected)
  expect_refused(glm_study(factor(y) ~ age, d), "`y` is 9 in 6 rows")
  three <- with_values("y", 1:60, "unknown", words)
  expect_length(predict(glm_study(y ~ age, three, keep = "y"), clean[1, ]), 3)
})

test_that("what a file labels or declares as missing is missing", {
  expected <- fitted_risks(y ~ age + bmi, with_values("age", 1:9, NA))
  coded <- replace(clean$age, 1:9, 95)
  columns <- list(
    labelled(coded, c("Don't know" = 95)),
    labelled(coded, c("95 = Keine Angabe" = 95)),
    labelled(coded, NULL, na_values = 95),
    labelled(coded, NULL, na_range = c(94, 96)),
    structure(coded, value.labels = c(Refused = 95))
  )
  for (column in columns) {
    d <- replace(clean, "age", list(column))
    expect_equal(fitted_risks(y ~ age + bmi, d), expected)
    expect_equal(is.na(cut_age(column)), 1:400 <= 9)
    expect_equal(is.na(outcome_split(column, 60)), 1:400 <= 9)
  }
  asked <- replace(clean, "y", list(labelled(replace(clean$y, 1:9, 2), c(No = 0, Yes = 1, DK = 2))))
  expect_match(printed(glm_study(y ~ age, asked)), "9 rows without an outcome")
  expect_equal(as.character(cut_bmi(labelled(c(22, 99), NULL, na_values = 99))), c("normal", NA))
})

test_that("every entry point refuses codes", {
  model <- fit_model(y ~ age, clean, learner_glm())
  d <- with_values("age", 1:3, 999)
  followed <- follow_advice(quote(validate_external(model, d)), d)
  expect_match(followed$errors[1], "`age` is 999")
  expect_refused(recalibrate(model, d), "`age` is 999")
  truth <- replace(clean$y, 1:3, 9)
  expect_refused(assess(truth, risks(model, clean)), "truth\\[truth %in% 9\\] <- NA")
  expect_refused(outcome_mcid(clean$age, d$age), "`d\\$age` has 999")
  expect_refused(cut_bmi(replace(clean$bmi, 1:3, 99)), "has 99")
  expect_equal(sum(outcome_split(I(d$age), 200)), 3)
})

test_that("a wild value is refused, and its advice restores the study", {
  data <- transform(simulated(200), y = 3 * x1 + 3 * x2 + x4, skewed = exp(x5))
  expect_gt(headline(glm_study(y ~ x1 + x2 + skewed, data)), 0.93)
  for (wild in list(1e5, -1e4, c(1e5, 2e5, 3e6))) {
    d <- with_values("skewed", seq_along(wild), wild, data)
    followed <- follow_advice(quote(glm_study(y ~ x1 + x2 + skewed, d)), d)
    expect_match(followed$errors, "`skewed` is .* in row 1")
    expect_gt(headline(followed$value), 0.93)
  }
  expect_length(errors_in(y ~ x1 + x2 + log(skewed), with_values("skewed", 1, 1e5, data)), 0)
  expect_equal(errors_in(y ~ ., with_values("age", 7, 650)), "age")
  expect_equal(errors_in(bmi ~ age, with_values("bmi", 7, 2710)), "bmi")
})

test_that("rounding error is no information", {
  data <- simulated(120, 3)
  new <- transform(data[1:5, ], flat = c(0.3, 0.1 + 0.2, 0.31, 5, 0))
  for (flat in list(
    c(0.3, 0.1 + 0.2),
    c(0, 0.1 + 0.2 - 0.3),
    c(100.3 - 100, 0.3),
    c(0.3, 0.300000011920928955078125)
  )) {
    d <- cbind(data, flat = flat[1 + data$y * (data$x1 > 0)])
    expect_equal(fitted_risks(y ~ ., d, new_data = new), glm_risks(y ~ ., data, new))
    expect_equal(
      fitted_risks(y ~ ., d, learner_knn(7), new, prep = prep_scale()),
      fitted_risks(y ~ ., data, learner_knn(7), new, prep = prep_scale())
    )
  }
  expect_equal(as.character(cut_bmi(64 / 1.6^2)), "overweight")
  expect_false(c(outcome_split(0.1 + 0.2, 0.3)))
  sized <- transform(data, kg = 64 + 4 * (x1 > 0) - 8 * (x1 < -0.5), m = 1.6)
  expect_equal(fitted_risks(y ~ I(kg / m^2 >= 25), sized), glm_risks(y ~ I(kg >= 64), sized))
})

test_that("zeros far below a measurement are codes, and so is a label beyond its scale", {
  for (case in list(list("bmi", 1:10, 0), list("age", 1:20, 200))) {
    expect_equal(errors_in(y ~ ., do.call(with_values, case)), case[[1]])
  }
  asked <- labelled(replace(clean$pain, 1:40, 6), c("Ei vastausta" = 6))
  expect_equal(errors_in(y ~ ., replace(clean, "pain", list(asked))), "pain")
  for (labels in list(c(none = 1, worst = 5), c("5 or more" = 5))) {
    expect_length(errors_in(y ~ ., replace(clean, "pain", list(labelled(clean$pain, labels)))), 0)
  }
  signed <- with_values("smoker", 1:60, -1)
  expect_length(errors_in(y ~ ., signed), 0)
})

test_that("many -1s or a lone 2 do not make a yes-or-no outcome a number, and a count is one", {
  expect_equal(errors_in(y ~ age, with_values("y", 1:80, -1)), "y")
  expect_equal(errors_in(y ~ age, with_values("y", 1, 2)), "y")
  expect_length(errors_in(y ~ age, transform(clean, y = qpois(ppoints(400), 0.3))), 0)
})

test_that("a wild value is found among zeros, and a whole column of them in other patients", {
  sparse <- transform(clean, units = c(3, 8, 12, 5, 1e5, rep(0, 395)))
  expect_equal(errors_in(y ~ ., sparse), "units")
  model <- fit_model(y ~ age + bmi, clean, learner_glm())
  for (other in list(-99, 999, clean$age / 12)) {
    expect_refused(recalibrate(model, transform(clean, age = other)), "`age` has a median of")
  }
})
