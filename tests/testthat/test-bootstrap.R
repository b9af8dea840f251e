data <- simulated(150)
study <- quick_study(data, list(learner_glm(), learner_knn(9)), design = design_bootstrap(20))
resamples <- lapply(split(study_splits(study), ~.repeat), function(rows) {
  rows$.row[rows$.set == "train"]
})

test_that("a regression is corrected for optimism, and the rest are scored out of bag", {
  optimism <- sapply(resamples, function(rows) {
    risk <- glm_risks(y ~ ., data[rows, ], data)
    pair_auc(data$y[rows], risk[rows]) - pair_auc(data$y, risk)
  })
  expect_equal(
    estimate_of(study, "glm", "auc"),
    pair_auc(data$y, glm_risks(y ~ ., data)) - mean(optimism)
  )
  out_of_bag <- subset(augment(study), .learner == "knn")
  expect_setequal(out_of_bag$.row[out_of_bag$.repeat == 3], setdiff(1:150, resamples[[3]]))
  expect_equal(
    estimate_of(study, "knn", "brier"),
    mean((out_of_bag$.pred_1 - data$y[out_of_bag$.row])^2)
  )
  expect_match(printed(study), "Corrected for optimism: glm. Scored out of bag: knn, selected.")
})

test_that("copies of a patient stay in one inner fold", {
  inner <- unique(study_splits(study, inner = TRUE))
  expect_equal(anyDuplicated(inner[c(".repeat", ".row")]), 0)
})

test_that("on noise, neither a forest nor a wide regression looks good", {
  aucs <- sapply(1:12, function(seed) {
    noise <- simulated(100, 60, seed, signal = 0)
    study <- quick_study(
      noise,
      list(learner_forest(50, 5, 1), learner_glm()),
      design = design_bootstrap(10)
    )
    c(estimate_of(study, "forest", "auc"), estimate_of(study, "glm", "auc"))
  })
  expect_near(rowMeans(aucs), c(0.5, 0.5), 0.05)
})

test_that("instability summarises each patient's risk across refits", {
  refits <- sapply(resamples, function(rows) glm_risks(y ~ ., data[rows, ], data))
  original <- glm_risks(y ~ ., data)
  table <- tidy(instability(study, "glm", threshold = 0.3))
  expect_equal(table$mape, rowMeans(abs(refits - original)))
  expect_equal(table$conf.high, apply(refits, 1, quantile, 0.975, names = FALSE))
  expect_equal(table$reclassified, rowMeans((refits >= 0.3) != (original >= 0.3)))
  nested <- quick_study(data, learner_glm())
  expect_equal(tidy(instability(nested, resamples = 20, threshold = 0.3)), table)
  expect_match(printed(instability(study)), "20 bootstrap refits")
})
