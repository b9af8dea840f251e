exam <- ds_mass(list("a", c("a", "b"), c("a", "b", "c")), c(0.5, 0.3, 0.2))
scan <- ds_mass(c(b = 0.4, "b, c" = 0.4, "c, a, b" = 0.2))

random_mass <- function(states) {
  sets <- replicate(sample(5, 1), sample(states, sample(length(states), 1)), simplify = FALSE)
  ds_mass(c(sets, list(states)), prop.table(runif(length(sets) + 1)), states)
}

test_that("the worked example holds", {
  both <- ds_combine(exam, scan)
  expect_equal(ds_conflict(both), 0.4)
  expect_equal(tidy(both)$set, c("a", "b", "a, b", "b, c", "a, b, c"))
  expect_equal(tidy(both)$mass, c(1 / 6, 8 / 15, 1 / 10, 2 / 15, 1 / 15))
  expect_equal(ds_belief(both, list(c("b", "a"))), c("a, b" = 0.8))
  expect_equal(ds_commonality(both, "a, b"), c("a, b" = 1 / 6))
  expect_equal(ds_plausibility(both), c(a = 1 / 3, b = 5 / 6, c = 1 / 5))
  expect_near(ds_pignistic(both), c(0.238889, 0.672222, 0.088889), 1e-6)
  expect_equal(tidy(ds_discount(exam, 0.8))$mass, c(0.4, 0.24, 0.36))
  expect_match(printed(both), "\\{a, b\\} 0.100 0.800.*any \\(ignorance\\).*Conflict.*0.400")
})

test_that("the laws of the algebra hold for random bodies", {
  withr::local_seed(1)
  for (trial in 1:40) {
    states <- letters[seq_len(sample(2:7, 1))]
    m <- replicate(3, random_mass(states), simplify = FALSE)
    all <- ds_combine(m)
    pair <- ds_combine(m[[2]], m[[3]])
    expect_equal(tidy(ds_combine(pair, m[[1]])), tidy(all))
    expect_equal(ds_conflict(ds_combine(m[[1]], pair)), ds_conflict(all))
    expect_equal(tidy(ds_combine(all, ds_discount(m[[1]], 0))), tidy(all))
    set <- list(sample(states, sample(length(states) - 1, 1)))
    expect_equal(
      ds_plausibility(all, set)[[1]],
      1 - ds_belief(all, list(setdiff(states, set[[1]])))[[1]]
    )
    expect_false(is.unsorted(round(
      c(ds_belief(all, set), ds_pignistic(all, set), ds_plausibility(all, set)),
      12
    )))
    expect_equal(
      ds_commonality(all, set)[[1]] * (1 - ds_conflict(all)),
      prod(sapply(m, ds_commonality, set))
    )
    expect_equal(sum(ds_pignistic(all)), 1)
  }
  expect_gt(ds_belief(ds_combine(exam, exam))[["a"]], 0.5)
})

test_that("any name is a state, a repeated set is one, and 30 states fit", {
  odd <- ds_mass(c("T3, T4" = 0.5, "T3, T4" = 0.25, "{x}" = 0.25), states = c("T3, T4", "{x}"))
  expect_equal(ds_belief(odd), c("T3, T4" = 0.75, "{x}" = 0.25))
  states <- paste0("s", 1:30)
  wide <- ds_mass(list("s30", states), c(0.4, 0.6), states)
  expect_equal(ds_pignistic(ds_combine(wide, wide))[["s30"]], 0.64 + 0.36 / 30)
})

test_that("impossible masses and total conflict are refused", {
  expect_refused(ds_mass(c("a", "b"), c(1.2, -0.2)), "`mass`")
  expect_refused(ds_mass(c("a", "b"), c(0.5, NA)), "`mass`")
  expect_refused(ds_mass(c(a = 0.5, b = 0.3)), "sum to 1, not 0.8")
  expect_refused(ds_mass(c("a", "b"), 1), "2 sets")
  expect_refused(ds_mass(list("a", character()), c(0.5, 0.5)), "empty set")
  expect_refused(ds_mass("a", 1, c("b", "c")), "\"a\" is not among")
  expect_refused(ds_mass(list(paste0("s", 1:31)), 1), "`states`")
  expect_refused(
    ds_combine(ds_mass("a", 1, c("a", "b")), ds_mass("b", 1, c("a", "b"))),
    "total conflict"
  )
  expect_refused(ds_combine(exam, ds_mass("a", 1)), "same `states`")
  expect_refused(ds_combine(exam, 3), "mass function")
  expect_refused(ds_discount(exam, 2), "`reliability`")
  expect_refused(ds_belief(exam, "z"), "\"z\"")
})
