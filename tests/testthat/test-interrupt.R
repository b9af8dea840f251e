test_that("Ctrl-C stops every learner within a second, and R carries on", {
  skip_on_cran()
  skip_on_os("windows")
  skip_if_not_installed("callr")
  session <- callr::r_session$new()
  withr::defer(session$close())
  session$run(
    function(data) {
      library(prognos)
      options(data = data)
    },
    list(simulated(30000, 150))
  )
  learners <- list(
    learner_glm(splines = 3:7),
    learner_enet(seq(0, 1, 0.01)),
    learner_svm(cost = 100),
    learner_knn(),
    learner_forest(5000),
    learner_gbdt(50000),
    learner_rulefit(),
    learner_rules_tabnet(),
    learner_ncarbs()
  )
  for (learner in learners) {
    session$call(args = list(learner), function(learner) {
      tryCatch(run_study(y ~ ., getOption("data"), learner), interrupt = function(e) "interrupted")
    })
    Sys.sleep(1)
    session$interrupt()
    expect_identical(session$poll_process(1000), "ready")
    expect_identical(session$read()$result, "interrupted")
  }
  expect_equal(
    session$run(function() nrow(predict(fit_model(am ~ wt, mtcars, learner_glm()), mtcars))),
    32
  )
})

test_that("a long run shows a progress bar with the time remaining", {
  withr::local_options(
    cli.progress_show_after = 0,
    cli.dynamic = FALSE,
    cli.progress_handlers_only = "cli"
  )
  shown <- capture_messages(quick_study(simulated(3000), learner_forest(200)))
  expect_match(shown, "Fitting.*%.*ETA", all = FALSE)
})

test_that("an error raised while the core runs comes out as itself", {
  on.exit(setTimeLimit())
  data <- simulated(5000)
  expect_error(
    {
      setTimeLimit(elapsed = 0.3, transient = TRUE)
      quick_study(data, learner_forest(1e5))
    },
    "time limit"
  )
})
