data <- simulated(103)
study <- quick_study(data, list(learner_glm(), learner_knn(3)), design = design_nested(repeats = 3))

test_that("estimates are those of the held-out predictions", {
  expect_named(tidy(study), c("learner", "metric", "estimate", "conf.low", "conf.high"))
  expect_named(augment(study), c(".row", ".repeat", ".fold", ".learner", ".truth", ".pred_0", ".pred_1"))
  for (learner in c("glm", "knn", "selected")) {
    rows <- subset(augment(study), .learner == learner)
    aucs <- sapply(split(rows, rows[c(".fold", ".repeat")]), function(f) pair_auc(f$.truth, f$.pred_1))
    scores <- fold_scores(study)
    expect_equal(scores$estimate[scores$learner == learner & scores$metric == "auc"], unname(aucs))
    expect_equal(estimate_of(study, learner, "auc"), mean(aucs))
    expect_equal(estimate_of(study, learner, "brier"), mean((data$y[rows$.row] - rows$.pred_1)^2))
    expect_equal(estimate_of(study, learner, "log_loss"), mean_log_loss(rows$.truth, rows$.pred_1))
  }
})

test_that("the AUC of sorted, tied and reversed scores of every length is the count of pairs", {
  withr::local_seed(1)
  for (n in c(2:40, 257L)) {
    y <- sample(rep_len(c(0, 1), n))
    for (score in list(round(rnorm(n)), runif(n), as.double(n:1), 1 - y)) {
      arguments <- list(metric = "auc", y = core_outcome(y), predictions = score, size = n)
      expect_equal(call_core(pg_r_evaluate, arguments)$value, pair_auc(y, score))
    }
  }
})
