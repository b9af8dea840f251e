test_that("one seed gives one study on 1 and 2 threads", {
  data <- simulated_mixed(150)
  on_threads <- function(n) quick_study(data, prep = prep_smote(copies = 2), threads = n)
  expect_identical(on_threads(1), on_threads(2))
})

test_that("a single large fit, which is threaded inside, gives one model", {
  data <- simulated(6000, 12)
  for (learner in list(
    learner_forest(10, 3, 5),
    learner_gbdt(5, 3),
    learner_knn(5),
    learner_svm(cost = 0.1, gamma = 0.1)
  )) {
    models <- lapply(1:2, function(n) fit_model(y ~ ., data, learner, seed = 1, threads = n))
    expect_identical(models[[1]], models[[2]])
    expect_identical(risks(models[[1]], data, threads = 1), risks(models[[1]], data, threads = 2))
  }
})

test_that("boosting that is shared out by rows gives one model on any threads", {
  data <- simulated_classes(20001)
  fit <- function(n) fit_model(y ~ ., data, learner_gbdt(4, 4, 0.3, 5, 0.6), seed = 1, threads = n)
  expect_identical(fit(2), fit(1))
  skip_on_cran()
  expect_identical(fit(3), fit(1))
})

test_that("a forked child, after threads have run in its parent, gives the same", {
  skip_on_os("windows")
  data <- simulated_mixed(100)
  study <- quick_study(data, threads = 2)
  job <- parallel::mcparallel(list(quick_study(data, threads = 2), predict(study, data)))
  result <- parallel::mccollect(job, wait = FALSE, timeout = 60)
  if (is.null(result)) {
    tools::pskill(job$pid)
  }
  expect_identical(result[[1]], list(study, predict(study, data)))
})

test_that("set.seed() governs, and a given seed leaves R's stream alone", {
  data <- simulated(60)
  run <- function(seed) augment(quick_study(data, learner_forest(10, 2, 5), seed = seed))
  expect_identical(withr::with_seed(1, run(NULL)), withr::with_seed(1, run(NULL)))
  expect_false(identical(withr::with_seed(1, run(NULL)), withr::with_seed(2, run(NULL))))
  expect_identical(withr::with_seed(1, list(run(7), runif(1)))[[2]], withr::with_seed(1, runif(1)))
})

test_that("saved models predict the same in a new R process", {
  skip_if_not_installed("callr")
  data <- simulated_mixed(100)
  cutoff <- 0.3
  study <- quick_study(data, formula = y ~ . + I(x1 > cutoff), prep = prep_smote())
  path <- withr::local_tempfile()
  saveRDS(study$models, path)
  elsewhere <- callr::r(args = list(path, data), function(path, data) {
    loadNamespace("prognos")
    lapply(readRDS(path), predict, data)
  })
  expect_identical(elsewhere, lapply(study$models, predict, data))
})
