test_that("one grammar reads numbers as they are written", {
  written <- c("1 234,5", "1.234,5", "1,234.5", "1'234.5", "\u22121,5e2", "+.5", "1,234,567", "7.")
  expect_equal(parse_numbers(written, NULL), c(rep(1234.5, 4), -150, 0.5, 1234567, 7))
  expect_equal(parse_numbers(c("1,234", "1.234")), c(NA, 1.234))
  expect_equal(parse_numbers(c("1,234", "2,5")), c(1.234, 2.5))
  expect_equal(parse_numbers(c("1,234", "2.5")), c(1234, 2.5))
  expect_equal(parse_numbers(c("1.234", "2,5")), c(NA, 2.5))
  expect_equal(parse_numbers(c("242", "3.502", "147")), c(242, NA, 147))
  expect_equal(parse_numbers(c("7", "7.352")), c(7, 7.352))
  expect_equal(parse_numbers(c("<5", "> 90", "<=5", "\u226590")), c(4.995, 90.09, 5, 90))
  expect_true(all(is.na(parse_numbers(c("0x1A", "1,2,3", "12 mg", "-", ".", "1e", "Inf", NA)))))
})

test_that("one grammar reads dates", {
  expect_equal(
    parse_dates(c("1970-01-02", "1970/1/2 06:00", "1970-01-02T18:00:00", "2021-02-30", "2/1/1970")),
    c(1, 1.25, 1.75, NA, NA)
  )
})

data <- withr::with_seed(1, {
  troponin <- round(pmin(rlnorm(600, 1.2, 1.3), 80), 1)
  data.frame(troponin, age = rnorm(600), y = rbinom(600, 1, plogis(-1.9 + 0.09 * troponin)))
})

test_that("numbers with markers or decimal commas give the clean table's model", {
  clean <- transform(data, troponin = replace(troponin, 1:9, NA))
  for (marker in c("?", ".", "NULL", "n/a", "#DIV/0!", "#BO\u015e!", "-", "not done")) {
    for (mark in c(".", ",")) {
      d <- transform(data, troponin = replace(sub(".", mark, troponin, fixed = TRUE), 1:9, marker))
      expect_equal(fitted_risks(y ~ ., d), fitted_risks(y ~ ., clean))
    }
  }
  d$troponin <- factor(d$troponin)
  expect_equal(
    fitted_risks(y ~ sqrt(troponin), d),
    fitted_risks(y ~ sqrt(troponin), clean, new_data = d)
  )
})

test_that("patients below a limit of detection get the risk that they have", {
  for (limit in c(2, 5)) {
    is_low <- data$troponin < limit
    for (text in c(paste0("<", limit), "undetectable")) {
      d <- transform(data, troponin = replace(troponin, is_low, text))
      followed <- follow_advice(quote(fit_model(y ~ ., d, learner_glm())), d)
      expect_length(coef(followed$value), 3)
      expect_near(mean(risks(followed$value, followed$d)[is_low]), mean(data$y[is_low]), 0.03)
    }
  }
  d <- transform(data, troponin = replace(troponin, is_low, "<5"))
  expect_equal(fitted_risks(y ~ I(troponin < 5), d), glm_risks(y ~ I(troponin < 5), data))
  by_hand <- y ~ as.numeric(ifelse(troponin == "<5", "2.5", troponin))
  expect_equal(fitted_risks(by_hand, d), glm_risks(by_hand, d))
})

test_that("other text among numbers is refused, with advice that keeps those patients' risk", {
  is_odd <- data$troponin > 15
  d <- transform(data, troponin = replace(troponin, is_odd, "see note"))
  followed <- follow_advice(quote(fit_model(y ~ ., d, learner_glm())), d)
  expect_match(followed$errors, "`troponin` has \"see note\" among its numbers")
  expect_near(mean(risks(followed$value, followed$d)[is_odd]), mean(data$y[is_odd]), 0.01)
  for (text in list(paste(data$troponin, "ng/L"), format(data$troponin))) {
    d <- transform(data, troponin = text)
    followed <- follow_advice(quote(fit_model(y ~ ., d, learner_glm())), d)
    expect_equal(risks(followed$value, data), glm_risks(y ~ ., data))
  }
})

test_that("bands and codes stay categories", {
  for (levels in list(
    c("<18", "18-65", ">65"),
    c("0", "1", "2", ">2"),
    c(11:25, "11A", "11B", "V5")
  )) {
    d <- transform(data, band = rep_len(levels, 600))
    expect_length(coef(fit_model(y ~ band, d, learner_glm())), length(levels) + 1)
  }
})

test_that("dates as text are read if the year comes first, and otherwise refused with a cure", {
  dated <- transform(data, seen = as.Date("2020-01-01") + round(10 * age))
  expected <- glm_risks(y ~ seen, dated)
  for (layout in c("%Y-%m-%d", "%d/%m/%Y", "%m-%d-%y")) {
    d <- transform(dated, seen = format(seen, layout))
    followed <- follow_advice(quote(fit_model(y ~ seen, d, learner_glm())), d)
    expect_length(followed$errors, as.integer(layout != "%Y-%m-%d"))
    expect_equal(risks(followed$value, dated), expected)
  }
  serials <- replace(format(dated$seen, "%d/%m/%Y"), 1:9, 43831:43839)
  for (text in list(serials, format(dated$seen, "%d-Jan-%Y"))) {
    expect_refused(fitted_risks(y ~ ., transform(data, seen = text)), "`seen` holds dates")
  }
})

test_that("integer64 is read as its numbers, and long ids stay apart", {
  counts <- transform(data, count = round(100 * age))
  stored <- replace(counts, "count", list(integer64(counts$count)))
  expect_equal(fitted_risks(y ~ count, stored), glm_risks(y ~ count, counts))
  expect_equal(fitted_risks(y ~ count, counts, new_data = stored), glm_risks(y ~ count, counts))
  expect_equal(
    decode_integer64(integer64(c(1, -1, 0, 5), c(2^21, -2^22, NA, 0))),
    c("9007199254740993", "-18014394214514689", NA, "5")
  )
  # As doubles, these bits are all NaN.
  for (high in c(2^28, 2^31 - 1)) {
    d <- replace(data, "who", list(integer64(rep(1:100, 6), high)))
    expect_match(printed(glm_study(y ~ ., d, group = "who")), "100 with 600 rows")
  }
})

test_that("units and spans of time keep their meaning", {
  in_units <- function(x, unit) {
    structure(x, units = list(numerator = unit, denominator = "L"), class = "units")
  }
  model <- fit_model(y ~ ., replace(data, 1, list(in_units(data$troponin, "ng"))), learner_glm())
  expect_equal(risks(model, data), glm_risks(y ~ ., data))
  expect_refused(
    predict(model, replace(data, 1, list(in_units(data$troponin, "ug")))),
    "`troponin` is in ug/L. Give it in ng/L"
  )
  mixed <- replace(data, 1:2, list(in_units(data$troponin, "ng"), in_units(data$age, "ug")))
  expect_refused(fit_model(y ~ I(troponin - age), mixed, learner_glm()), "ng/L and ug/L")
  expect_refused(outcome_mcid(mixed$troponin, mixed$age, 5), "is in ug/L")
  days <- round(data$troponin)
  period <- asS4(structure(rep(30, 600), day = days, hour = 0 * days, class = "Period"))
  d <- structure(c(data, list(wait = period)), class = "data.frame", row.names = 1:600)
  expect_equal(fitted_risks(y ~ wait, d), glm_risks(y ~ days, cbind(data, days)))
})
