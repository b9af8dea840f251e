test_that("noise drawn after the same seed copies no column", {
  withr::local_seed(1)
  expect_lt(abs(cor(simulate_cohort(500, seed = 1)$age, rnorm(500))), 0.2)
})
