test_that("the bindings survive a collection at every allocation", {
  skip_on_cran()
  tortured <- function(entry, arguments, progress = NULL, answerer = NULL) {
    list(entry, arguments, progress, answerer)
    gctorture(TRUE)
    on.exit(gctorture(FALSE))
    .Call(pg_r_enter, entry, arguments, progress, answerer)
  }
  # Every entry passes through the same code, and these reach all of it: nested lists with and
  # without names, text, lazy vectors, progress, questions and refusals.
  cohort <- read_cohort(y ~ x1 + site, simulated_mixed(20), NULL, NULL)
  prepared <- c(
    core_data(cohort),
    list(recipe = list_recipes(list(prep_impute()), cohort)[[1]], copies = 1)
  )
  expect_identical(tortured("prepare", prepared, identity), call_core("prepare", prepared))
  lazy <- function() list(setNames(list(1:5, as.double(1:5)), 1:2), as.character(7))
  expect_identical(tortured("checksum", lazy()), call_core("checksum", lazy()))
  search <- c(
    list(lower = 0, upper = 1, population = 4, generations = 2, run = 1, seed = 1),
    learner_carbs()$constants[1:5]
  )
  answerer <- function(question) list(values = question$points^2)
  expect_identical(
    tortured("tde", search, NULL, answerer),
    call_core("tde", search, NULL, answerer)
  )
  expect_identical(tortured("predict", list()), "malformed")
})

test_that("the core refuses a call that is not what it expects", {
  code <- vapply(Filter(is.function, as.list(asNamespace("prognos"))), deparse1, "")
  called <- unlist(regmatches(code, gregexpr("(?<=call_core\\(\")\\w+", code, perl = TRUE)))
  # These have no argument that they need.
  entries <- setdiff(called, c("checksum", "ranges", "use_isa"))
  expect_true(all(c("run_plan", "predict", "likeness") %in% entries))
  expect_error(call_core("unknown", list()), "no entry called unknown")
  for (entry in entries) {
    for (arguments in list(NULL, list(), list(x = 1, y = list(values = "a")), list(sum))) {
      expect_refused(call_core(entry, arguments), "damaged")
    }
  }
  expect_refused(find_ranges(list(1L)), "damaged")
})
