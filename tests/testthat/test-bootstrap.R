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

bootstrapped <- function(data, learners, ...) {
  quick_study(data, learners, design = design_bootstrap(20), ...)
}

test_that("every parameter that a regression could choose from counts against the correction", {
  data <- simulated(130, 20, signal = 3, intercept = 0)
  data$x1[1:5] <- data$x2[6:10] <- data$x3[11:15] <- NA
  # There are patients for 12 parameters, and each learner's final model has no more.
  expect_equal(min(table(data$y)) %/% 5, 12)
  own <- function(p, ...) learner_glm(variables = paste0("x", seq_len(p)), ...)
  best <- function(size) select_screen(1, size, 0)
  learners <- list(
    plain = own(10),
    selecting = own(10, prep = best(2)),
    named = own(10, splines = c(x3 = 3)),
    wide = own(20, prep = best(2)),
    curved = own(5, splines = c(0, 7)),
    binned = own(5, prep = list(prep_bin(4), best(2))),
    flagged = own(10, prep = list(prep_impute(indicators = TRUE), best(2))),
    bagged = learner_bagged(own(20, prep = best(2)), 2)
  )
  study <- bootstrapped(data, learners)
  expect_match(printed(study), "Corrected for optimism: plain, selecting, named\\. ")
  out_of_bag <- subset(augment(study), .learner == "wide")
  expect_equal(
    estimate_of(study, "wide", "brier"),
    mean((out_of_bag$.pred_1 - data$y[out_of_bag$.row])^2)
  )

  other <- learner_glm(variables = paste0("x", c(1:2, 11:16)))
  expect_equal(optimism_corrected(bootstrapped(data, list(a = own(8), b = other))), c("a", "b"))
  expect_true("selected" %in% optimism_corrected(bootstrapped(data, list(own(8), own(9)))))
})

test_that("a regression is corrected only if it beats the mean out of bag, for every outcome", {
  for (data in list(simulated(200, 4), simulated_classes(200), simulated_numbers(200))) {
    expect_equal(optimism_corrected(bootstrapped(data, learner_glm())), c("glm", "selected"))
    data$y <- withr::with_seed(1, sample(data$y))
    study <- bootstrapped(data, learner_glm())
    expect_length(optimism_corrected(study), 0)
  }
  held_out <- subset(augment(study), .learner == "glm")
  expect_equal(
    out_of_bag_skill(study, "glm"),
    with(held_out, 1 - sum((.truth - .pred)^2) / sum((.truth - mean(data$y))^2))
  )
})

test_that("on noise, neither a selector nor a regression with just enough events looks good", {
  skip_on_cran()
  aucs <- sapply(1:60, function(seed) {
    noise <- simulated(100, 40, seed, signal = 0, intercept = 0)
    learners <- list(
      few = learner_glm(variables = paste0("x", 1:8)),
      selecting = learner_glm(prep = select_screen(1, 5, 0))
    )
    study <- bootstrapped(noise, learners)
    c(estimate_of(study, "few", "auc"), estimate_of(study, "selecting", "auc"))
  })
  expect_near(rowMeans(aucs), c(0.5, 0.5), 0.02)
})
