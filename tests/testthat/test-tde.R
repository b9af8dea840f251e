rosenbrock <- function(x) (1 - x[1])^2 + 100 * (x[2] - x[1]^2)^2

test_that("the trigonometric mutant is that of the worked example", {
  mutant <- function(values) {
    c(
      cbind(c(0, 0), c(1, 0), c(0, 1)) %*%
        call_core("trigonometric", list(values = values))$factors
    )
  }
  expect_equal(mutant(c(1, 2, 5)), c(7 / 12, -13 / 24))
  expect_equal(mutant(c(3, 3, 3)), c(1, 1) / 3)
})

test_that("standard test functions are solved, and the best value never rises", {
  for_each_instruction_set({
    found <- tde(rosenbrock, -5, c(5, 5), population = 30, generations = 300, seed = 1)
    expect_lt(max(found$runs$value), 1e-15)
    expect_near(found$par, c(1, 1), 1e-7)
  })
  expect_true(all(tapply(found$trace$value, found$trace$run, function(x) all(diff(x) <= 0))))
  rastrigin <- function(x) rowSums(x^2 - 10 * cos(2 * pi * x) + 10)
  ackley <- function(x) {
    20 + exp(1) - 20 * exp(-0.2 * sqrt(rowMeans(x^2))) - exp(rowMeans(cos(2 * pi * x)))
  }
  for (fn in list(rastrigin, ackley)) {
    found <- tde(fn, rep(-5, 4), 6, vectorised = TRUE, runs = 2, seed = 1)
    expect_lt(found$value, 1e-6)
    expect_equal(found$convergence, 0)
  }
  expect_match(printed(found), "gained under 1e-06 in 200 generations")
  expect_draws(autoplot(found))
})

test_that("points stay within bounds, keep their names, and are counted", {
  seen <- NULL
  slope <- function(x, by) {
    seen <<- rbind(seen, x)
    by * x[["a"]] + x[["c"]]
  }
  found <- tde(
    slope,
    c(a = 1, b = 2, c = -1),
    c(3, 2, 0),
    by = -2,
    population = 10,
    generations = 90,
    runs = 1,
    seed = 1
  )
  expect_true(all(t(seen) >= c(1, 2, -1) & t(seen) <= c(3, 2, 0)))
  expect_equal(found$par, c(a = 3, b = 2, c = -1), tolerance = 1e-4)
  expect_equal(c(found$counts[[1]], found$convergence), c(nrow(seen), 1))
})

test_that("a trial has the stated share of its mutant's coordinates", {
  for (crossover in c(0, 0.85, 1)) {
    seen <- list()
    flat <- function(x) {
      seen[[length(seen) + 1]] <<- x
      rep(1, nrow(x))
    }
    tde(
      flat,
      rep(0, 21),
      1,
      generations = 1,
      runs = 1,
      crossover = crossover,
      vectorised = TRUE,
      seed = 1
    )
    expect_near(mean(seen[[1]] != seen[[2]]), (1 + 20 * crossover) / 21, 0.015)
  }
})

test_that("one seed gives one answer, by either way of calling", {
  run <- function(...) tde(lower = c(-2, -2), upper = 2, generations = 20, population = 8, ...)
  by_rows <- run(function(x) apply(x, 1, rosenbrock), vectorised = TRUE, seed = 3)
  expect_identical(run(rosenbrock, seed = 3), by_rows)
  expect_identical(withr::with_seed(1, run(rosenbrock)), withr::with_seed(1, run(rosenbrock)))
  expect_length(unique(tidy(by_rows)$value), 5)
})

test_that("missing values lose, and failures and bad bounds are named", {
  holes <- function(x) {
    if (x < 0) {
      NA
    } else if (x > 3) {
      -Inf
    } else {
      (x - 1)^2
    }
  }
  expect_near(tde(holes, -9, 9, population = 20, runs = 1, seed = 1)$par, 1, 1e-4)
  expect_refused(tde(function(x) NaN, 0, 1, population = 4), "no finite value")
  expect_refused(tde(function(x) stop("out of {ink}"), 0, 1), "failed at 0.*out of \\{ink\\}")
  expect_refused(tde(identity, c(0, 0), 1), "must give 1 number")
  expect_refused(tde(function(x) "low", 0, 1), "must give 1 number")
  expect_refused(tde(sum, c(0, 2), c(1, 1)), "above `upper` in position 2")
  expect_refused(tde(sum, -Inf, 1), "`lower`")
  expect_refused(tde(sum, 1:2, 3:5), "2 values")
  expect_refused(tde(sum, c(a = 0, b = 0), c(b = 1, c = 1)), "has the names")
  expect_refused(tde(sum, 0, 1, population = 3), "`population`")
})
