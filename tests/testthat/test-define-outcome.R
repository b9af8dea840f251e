test_that("the MCID is half a standard deviation of change, or given, in either direction", {
  before <- c(40, 55, 70, 62, 98)
  after <- c(70, 57, 88, NA, 100)
  found <- outcome_mcid(before, after)
  expect_equal(attr(found, "mcid"), sd(after - before, na.rm = TRUE) / 2)
  expect_equal(c(found), c(TRUE, FALSE, TRUE, NA, FALSE))
  expect_equal(c(outcome_mcid(after, before, 18, "lower")), c(TRUE, FALSE, TRUE, NA, FALSE))
  expect_equal(c(outcome_mcid(0.1, 0.3, 0.2)), TRUE)
  capped <- suppressWarnings(suppressMessages(outcome_mcid(before, after, 10, best = 100)))
  expect_equal(which(attr(capped, "ceiling")), 5)
  expect_refused(outcome_mcid(before, after[-1]), "`follow_up`")
})

test_that("a transition is a move to a better class", {
  expect_equal(outcome_transition(c(73, 0, 42, 15), c(94, 6, 42, 87)), c(TRUE, FALSE, FALSE, TRUE))
  expect_equal(outcome_transition(c(12, 12, 9), c(9, 14, 12), 10, "lower"), c(TRUE, FALSE, NA))
  expect_refused(outcome_transition(50, 120), "`follow_up`")
})

test_that("a split is above a stated value or the median", {
  expect_equal(c(outcome_split(c(2, 7, 8, NA), at = 7)), c(FALSE, FALSE, TRUE, NA))
  expect_equal(attr(outcome_split(c(2, 11, 5, 30)), "at"), 8)
})

test_that("groupings change at their published limits", {
  expect_equal(as.integer(cut_bmi(c(18.4, 18.5, 24.9, 25, 30, NA))), c(1, 2, 2, 3, 4, NA))
  pressure <- cut_blood_pressure(c(118, 125, 125, 150), c(70, 75, 85, 70))
  expect_true(is.ordered(pressure) && all(diff(as.integer(pressure)) == 1))
  expect_equal(cut_map(120, 60), cut_map(90, 75))
  expect_refused(cut_blood_pressure(70, 120), "systolic")
})

test_that("every grouping puts a value on its limit where the paper does", {
  expect_groups <- function(cut, values, families) expect_equal(as.integer(cut(values)), families)
  expect_groups(cut_age, c(25, 25.1, 30, 30.1, NA), c(1, 2, 2, 3, NA))
  expect_groups(cut_rank, 0:3, c(1, 2, 3, 3))
  expect_groups(function(x) cut_rank(x, 3), 0:4, c(1, 2, 3, 4, 4))
  expect_groups(cut_height, c(169.9, 170, 179.9, 180), c(1, 2, 2, 3))
  expect_groups(cut_weight, c(74.9, 75, 84.9, 85, 94.9, 95), c(1, 2, 2, 3, 3, 4))
  expect_groups(cut_systolic, c(119, 120, 129, 130, 139, 140), c(1, 2, 2, 3, 3, 4))
  expect_groups(cut_diastolic, c(79, 80, 89, 90), c(1, 2, 2, 3))
  expect_groups(function(x) cut_map(x, x), c(59.9, 60, 99.9, 100), c(1, 2, 2, 3))
  expect_groups(cut_smoking, c(0, 0.5, 9, 10, 20, 21), c(1, 2, 2, 3, 3, 4))
  expect_groups(cut_alcohol, c(0, 14, 14.5), c(1, 1, 2))
  expect_groups(cut_percent, c(0, 19, 20, 39, 40, 59, 60, 79, 80, 100), rep(1:5, each = 2))
  expect_groups(cut_any, c(0, 1, 7), c(1, 2, 2))
  expect_refused(cut_height(1.8), "1.8")
  expect_refused(cut_percent(101), "101")
})

test_that("pathway times are months, and dates out of order are refused", {
  day <- as.Date("2020-01-01")
  months <- pathway_months(day, day + 90, day + 150, day + 400)
  expect_near(unlist(months), c(400, 90, 60, 310, 250) / 30.4375, 0.02)
  expect_refused(pathway_months(day, day - 9, day + 150, day + 400), "presentation")
})

test_that("a window gives each patient's first, least and greatest value inside it", {
  vitals <- data.frame(
    id = c(1, 1, 1, 1, 2, 3),
    hour = c(5, 0, 30, 1, 2, 40),
    pulse = c(110, NA, 150, 80, 72, 60)
  )
  expect_equal(
    as.data.frame(summarise_window(vitals, "id", "hour", to = 24)),
    data.frame(
      id = 1:3,
      pulse_first = c(80, 72, NA),
      pulse_min = c(80, 72, NA),
      pulse_max = c(110, 72, NA)
    )
  )
})

test_that("scores on another scale are not put in the Barthel classes", {
  expect_refused(outcome_transition(1:12, 9:20), "Give your scale's `cuts`")
  expect_refused(outcome_transition(30, 60, direction = "lower"), "Give your scale's `cuts`")
})

test_that("a window's summaries equal those of each patient's own rows", {
  withr::local_seed(1)
  long <- data.frame(id = sample(60, 400, TRUE), hour = sample(0:9 * 8, 400, TRUE), x = rnorm(400))
  long$x[runif(400) < 0.2] <- NA
  expected <- sapply(unique(long$id), function(id) {
    own <- na.omit(long[long$id == id & long$hour <= 24, ])
    if (nrow(own) == 0) rep(NA, 3) else c(mean(own$x[own$hour == min(own$hour)]), range(own$x))
  })
  expect_true(anyNA(expected))
  expect_equal(unname(as.matrix(summarise_window(long, "id", "hour")[-1])), t(expected))
})
