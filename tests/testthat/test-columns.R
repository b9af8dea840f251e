test_that("tibbles and data.tables give what a data frame gives", {
  skip_if_not_installed("tibble")
  skip_if_not_installed("data.table")
  data <- simulated_mixed(80)
  data$y[5] <- NA
  expected <- quick_study(data)
  expect_identical(quick_study(tibble::as_tibble(data)), expected)
  table <- data.table::as.data.table(data)
  study <- quick_study(table)
  expect_identical(predict(study, table[-5, ]), predict(expected, data[-5, ]))
  data.table::set(table, 1L, "x1", 99)
  expect_identical(study, expected)
})

test_that("any column name works", {
  data <- simulated(60, 8)
  odd <- data
  names(odd) <- c(
    "LDL (mmol/L)",
    "a`b",
    "{stop()}",
    "...1",
    "if",
    "\u00e2ge",
    "2nd dose",
    "x\\y",
    "died?"
  )
  expect_equal(fitted_risks(`died?` ~ ., odd), glm_risks(y ~ ., data))
  expect_equal(
    fitted_risks(`died?` ~ abs(`LDL (mmol/L)`) * `if`, odd),
    glm_risks(y ~ abs(x1) * x5, data)
  )
  odd[4, 3] <- Inf
  expect_refused(fit_model(`died?` ~ ., odd, learner_glm()), "`\\{stop\\(\\)\\}` is Inf in row 4")
})

test_that("spaces, blanks and the case of words give the clean table's result", {
  data <- simulated_mixed(120)
  data$sex[1:4] <- NA
  typed <- data
  typed$sex <- paste0(c("", " ", "\u00a0"), data$sex, c("\t", ""))
  typed$sex[10:30] <- toupper(typed$sex[10:30])
  typed$sex[1:4] <- c("", " ", NA, "\u00a0")
  typed$site <- factor(ifelse(
    1:120 %% 4 == 0,
    sub("^(.)", " \\U\\1", data$site, perl = TRUE),
    paste(data$site)
  ))
  typed$site[is.na(data$site)] <- NA
  study <- quick_study(typed, learner_glm())
  expect_equal(augment(study), augment(quick_study(data, learner_glm())))
  expect_match(printed(study), "value merged in sex, site")
})

test_that("genotypes stay apart in a factor, and are an error in text", {
  data <- simulated(120, 3)
  for (types in list(c("AA", "Aa", "aa"), c("AABB", "AaBb", "aabb"))) {
    data$gene <- rep(types, 40)
    expect_refused(
      fit_model(y ~ ., data, learner_glm()),
      "`gene`.*differ only in case.*tolower.*factor"
    )
    data$gene <- factor(data$gene)
    expect_equal(fitted_risks(y ~ ., data), glm_risks(y ~ ., data))
  }
})

test_that("a level that a training part lacks is missing there", {
  data <- simulated(60, 3)
  data$site <- c("rare", rep(c("a", "b", "b"), length.out = 59))
  held_out <- subset(
    augment(quick_study(data, learner_glm(), design = design_custom(rep(1:2, 30)))),
    .row == 1
  )
  expect_equal(
    held_out$.pred_1[1],
    glm_risks(y ~ ., data[seq(2, 60, 2), ], transform(data[1, ], site = "b"))
  )
})

test_that("dates are days and durations keep their training units", {
  data <- simulated(60, 3)
  timed <- data.frame(
    y = data$y,
    day = as.Date("2020-01-01") + round(100 * data$x1),
    stay = as.difftime(data$x2, units = "hours"),
    seen = as.POSIXct("2021-06-01", tz = "UTC") + 1e5 * data$x3
  )
  model <- fit_model(y ~ ., timed, learner_glm())
  expected <- glm_risks(y ~ round(100 * x1) + x2 + x3, data)
  expect_near(risks(model, timed), expected, 1e-8)
  units(timed$stay) <- "mins"
  timed$day <- as.POSIXct(format(timed$day), tz = "Asia/Tokyo")
  expect_near(risks(model, timed), expected, 1e-8)
  expect_refused(predict(model, transform(timed, stay = 3)), "`stay` must hold durations")
  expect_refused(predict(model, transform(timed, day = "3/4/2020")), "`day` must hold dates")

  expect_refused(fit_model(y ~ as.numeric(seen - day), timed, learner_glm()), "difftime")
  gap <- fit_model(y ~ difftime(seen, day, units = "hours"), timed, learner_glm())
  expect_identical(risks(gap, timed[2, ]), risks(gap, timed)[2])
})

test_that("labels become levels when all values have one, and declared codes are missing", {
  plain <- simulated(120, 3)
  plain$arm <- factor(rep(c("drug", "placebo", "none", NA), 30), c("drug", "placebo", "none"))
  plain$pain <- rep(c(0:4, NA), 20)
  spss <- plain
  spss$y <- labelled(plain$y, c("0_alive" = 0, "1_dead" = 1))
  arms <- c(drug = 1, placebo = 2, none = 3, unknown = 9)
  spss$arm <- labelled(rep(c(1, 2, 3, 9), 30), arms, na_values = 9)
  spss$pain <- labelled(rep(c(0:4, 98), 20), c(none = 0, refused = 98), na_range = c(90, 99))
  model <- fit_model(y ~ ., spss, learner_glm())
  expected <- fitted_risks(y ~ ., plain)
  expect_equal(predict(model, spss)$.pred_1_dead, expected)
  expect_equal(risks(model, plain), expected)
  expect_equal(risks(model, transform(plain, arm = rep(c(1, 2, 3, 9), 30))), expected)
  recoded <- plain
  recoded$arm <- labelled(rep(c(2, 1, 3, NA), 30), c(placebo = 1, drug = 2, none = 3))
  expect_equal(risks(model, recoded), expected)
  expect_equal(fitted_risks(y ~ I(arm == 2), spss), fitted_risks(y ~ I(arm == "placebo"), plain))
})

test_that("a constant in a term is matched to the levels, or refused", {
  data <- simulated_mixed(80)
  expect_equal(fitted_risks(y ~ I(sex == "Male"), data), glm_risks(y ~ sex, data))
  expect_refused(fitted_risks(y ~ I(sex == "m"), data), "never is.*female")
  expect_refused(fitted_risks(y ~ I(x1 > "0"), data), "holds numbers")
  expect_refused(fitted_risks(y ~ log(x1), data), "log\\(x1\\).*where `x1` is")
  expect_refused(fitted_risks(y ~ log(abs(round(x1))), data), "-Inf where `x1` is.*log1p")
})

test_that("columns that would be misread are refused by name", {
  data <- simulated(60, 3)
  refused <- function(column, pattern) {
    data$z <- column
    expect_refused(fit_model(y ~ ., data, learner_glm()), pattern)
  }
  refused(paste0("P", 1:60), "`z` has 60 different values")
  refused(as.list(1:60), "`z` must hold one number")
  refused(matrix(1:120, 60), "`z` must hold one number")
  refused(c(1e200, 1:59), "in row 1")
  invalid <- "caf\xe9"
  Encoding(invalid) <- "UTF-8"
  refused(rep(c("tea", invalid), 30), "encoding")
})

test_that("a level typed with a stop, wide letters or a loose accent is that level", {
  clean <- transform(simulated(100), ward = rep(c("h\u00f4pital", "day case", "AA", "Aa"), 25))
  typed <- clean
  typed$ward[1:6] <- c(
    "ho\u0302pital",
    "day  case",
    "\uff21A",
    "Aa.",
    "H\u00f4pital.",
    "day case\u200b"
  )
  expected <- fitted_risks(y ~ ., transform(clean, ward = factor(ward)))
  expect_equal(fitted_risks(y ~ ., transform(typed, ward = factor(ward))), expected)
  expect_equal(
    fitted_risks(y ~ ., transform(clean, ward = factor(ward)), new_data = typed),
    expected
  )
})

test_that("a missing column's error shows what the table has instead", {
  data <- simulated(50, 3)
  expect_refused(fit_model(Y ~ ., data, learner_glm()), "It does have `y`")
  expect_refused(fit_model(y ~ ., data.frame(x1.x2.y = "1;2;0"), learner_glm()), "separator")
})
