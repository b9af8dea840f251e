data <- simulated(150)
svm <- learner_svm(
  cost = tune_range(0.01, 100, log = TRUE),
  gamma = tune_range(1e-3, 10, log = TRUE)
)

test_that("a grid spaces a range evenly", {
  learner <- learner_gbdt(tune_range(10, 20), 2, tune_range(0.01, 1, log = TRUE))
  tried <- tidy(fit_model(y ~ ., data, learner, search = search_grid(3), seed = 1))
  expect_equal(unique(tried$trees), c(10, 15, 20))
  expect_equal(unique(tried$rate), c(0.01, 0.1, 1))
})

test_that("random trials are uniform over ranges, whole numbers and choices", {
  learner <- learner_gbdt(
    tune_range(1, 4),
    c(1, 3),
    tune_range(1e-3, 1, log = TRUE),
    l2 = tune_range(2, 6)
  )
  tried <- tidy(fit_model(y ~ x1, data, learner, search = search_random(800), seed = 1))
  expect_gt(
    chisq.test(table(factor(tried$trees, 1:4), factor(tried$depth, c(1, 3))), p = NULL)$p.value,
    0.001
  )
  expect_gt(chisq.test(table(tried$trees))$p.value, 0.001)
  expect_gt(binom.test(sum(tried$depth == 1), 800)$p.value, 0.001)
  expect_gt(ks.test(log10(tried$rate), "punif", -3, 0)$p.value, 0.001)
  expect_gt(ks.test(tried$l2, "punif", 2, 6)$p.value, 0.001)
})

test_that("each trial's score is that of its settings on the same inner folds", {
  learner <- learner_knn(tune_range(1, 60), prep = prep_smote(tune_range(1, 9)))
  for (search in list(search_random(6), search_tpe(6, 3))) {
    tried <- tidy(fit_model(y ~ ., data, learner, search = search, seed = 1))
    alone <- mapply(tried$k, tried$smote_k, FUN = function(k, neighbours) {
      tidy(fit_model(
        y ~ .,
        data,
        learner_knn(k, prior = 1),
        prep_smote(neighbours),
        seed = 1
      ))$score
    })
    expect_equal(tried$score, alone)
  }
})

test_that("TPE finds a known optimum better than random search", {
  distance <- learner_custom(
    function(x, y, a, b, kind) (a - 0.3)^2 + (log10(b) + 2)^2 / 16 + (kind != "best") / 20,
    function(model, x) 50 + x$x1 * 0 + 100 * sqrt(model),
    list(
      a = tune_range(0, 1),
      b = tune_range(1e-4, 1, log = TRUE),
      kind = c("poor", "best", "worse")
    )
  )
  flat <- data.frame(x1 = 1:12, y = 50 + 1:12 / 1e6)
  best <- function(search) {
    mean(sapply(1:12, function(seed) {
      min(
        tidy(fit_model(
          y ~ .,
          flat,
          distance,
          inner = 2,
          search = search,
          keep = "x1",
          seed = seed
        ))$score
      )
    }))
  }
  expect_lt(best(search_tpe(40)), 0.7 * best(search_random(40)))
})

test_that("a searched study is the same on any threads, and reports each part's own trials", {
  studies <- lapply(1:2, function(n) {
    quick_study(data, list(svm, learner_glm()), search = search_tpe(14), threads = n)
  })
  expect_identical(studies[[1]], studies[[2]])
  scores <- subset(inner_scores(studies[[1]]), learner == "svm")
  expect_equal(c(nrow(scores), length(unique(scores$cost))), c(70, 70))
  expect_equal(
    subset(chosen_settings(studies[[1]]), learner == "svm")$cost,
    scores$cost[scores$chosen]
  )
})

test_that("bad ranges are refused", {
  expect_refused(tune_range(2, 1), "`upper`")
  expect_refused(tune_range(0, 1, log = TRUE), "`lower`")
  expect_refused(learner_enet(alpha = tune_range(0, 2)), "`alpha`")
  expect_refused(learner_knn(tune_range(1.5, 9)), "whole")
})
