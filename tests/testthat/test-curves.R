data <- simulated(200)
study <- quick_study(
  data,
  list(learner_glm(), learner_knn(15)),
  design = design_nested(repeats = 2)
)
risks <- simulated_risks(300)

area_under <- function(points) {
  sum(-diff(points$specificity) * (points$sensitivity[-1] + points$sensitivity[-nrow(points)]) / 2)
}

test_that("ROC points are the rates at each risk, and enclose the AUC", {
  points <- tidy(roc_points(risks$y, risks$a))
  expect_equal(points$threshold, c(Inf, sort(unique(risks$a), decreasing = TRUE)))
  expect_equal(
    points$sensitivity,
    sapply(points$threshold, function(t) mean(risks$a[risks$y == 1] >= t))
  )
  expect_equal(area_under(points), pair_auc(risks$y, risks$a))
  for (label in c("glm", "knn")) {
    expect_near(
      area_under(tidy(roc_points(study, learners = label))),
      estimate_of(study, label, "auc"),
      0.003
    )
  }
})

test_that("the calibration band covers the truth about as often as it says", {
  withr::local_seed(1)
  covered <- replicate(60, {
    risk <- runif(400, 0.1, 0.9)
    with(
      tidy(calibration_curve(rbinom(400, 1, risk), risk)),
      mean(conf.low <= predicted & predicted <= conf.high)
    )
  })
  expect_near(mean(covered), 0.945, 0.035)
})

test_that("net benefit is as counted, for every strategy", {
  curve <- tidy(decision_curve(study, thresholds = 0.2, reference = "glm"))
  benefit <- function(y, risk) mean((risk >= 0.2) * (y - (1 - y) / 4))
  held_out <- augment(study)
  expect_equal(
    curve$learner,
    c("glm", "knn", "selected", "best single predictor", "treat all", "treat none")
  )
  expected <- sapply(c("glm", "knn", "selected"), function(label) {
    with(subset(held_out, .learner == label), benefit(data$y[.row], .pred_1))
  })
  expect_equal(curve$net_benefit[-4], unname(c(expected, benefit(data$y, 1), 0)))
  expect_equal(curve$difference, curve$net_benefit - curve$net_benefit[1])
  expect_equal(curve$difference.high[1], 0)
  expect_lt(
    curve$difference.high[2] - curve$difference[2],
    curve$conf.high[2] - curve$net_benefit[2]
  )
})

test_that("the best single predictor is chosen and fitted in each training part", {
  data <- simulated(200, 4)
  data$x4 <- data$x4 + 3 * data$y
  study <- quick_study(data, list(all = learner_knn(9), alone = learner_glm(variables = "x4")))
  curve <- split(tidy(decision_curve(study))$net_benefit, tidy(decision_curve(study))$learner)
  expect_equal(curve[["best single predictor"]], curve$alone)
})

test_that("a class of several is judged against the rest", {
  study <- quick_study(simulated_classes(150), learner_glm())
  rows <- subset(augment(study), .learner == "glm")
  bare <- tidy(calibration_curve(rows$.truth == "b", rows$.pred_b))
  expect_equal(
    subset(tidy(calibration_curve(study)), learner == "glm" & class == "b")$observed,
    bare$observed
  )
  own <- tidy(decision_curve(study, event = "b"))
  expect_equal(
    own$net_benefit[1:99],
    tidy(decision_curve(rows$.truth == "b", rows$.pred_b))$net_benefit[1:99]
  )
  expect_refused(decision_curve(study), "`event`")
  expect_refused(roc_points(quick_study(simulated_numbers(60), learner_glm())), "is numeric")
})

test_that("every picture draws, for every outcome that it suits", {
  withr::local_pdf(NULL)
  tuned <- list(`{a} <b>` = learner_glm(), learner_knn(c(5, 15)))
  studies <- lapply(list(data, simulated_classes(120), simulated_numbers(120)), quick_study, tuned)
  types <- c("metrics", "calibration", "tuning", "roc", "confusion", "decision")
  plots <- c(
    unlist(
      Map(function(study, n) lapply(types[1:n], autoplot, object = study), studies, c(6, 5, 3)),
      recursive = FALSE
    ),
    lapply(c("standardised", "avoided", "difference"), autoplot, object = decision_curve(study)),
    lapply(
      list(
        compare_learners(study),
        instability(study, resamples = 10),
        assess(study, by = data$x1 > 0)
      ),
      autoplot
    )
  )
  for (plot in plots) {
    expect_s3_class(plot, "ggplot")
    expect_silent(print(plot))
  }
  drawn <- ggplot2::layer_data(autoplot(roc_points(risks$y, risks$a)), 2)
  expect_equal(drawn$y, tidy(roc_points(risks$y, risks$a))$sensitivity)
  expect_s3_class(plot(study, type = "roc"), "ggplot")
})

test_that("by default a difference is from the better of treating all and none", {
  curve <- split(tidy(decision_curve(risks$y, risks$a)), ~learner)
  expect_equal(
    curve$model$difference,
    curve$model$net_benefit - pmax(curve$`treat all`$net_benefit, 0)
  )
  expect_equal(curve$model$difference.low[70], curve$model$conf.low[70])
})

test_that("a calibration curve of risks stays between 0 and 1", {
  truth <- c(0, 0, 1, 0, 0, 1, 0, 1, 1, 1, 1, 1, 1, 1)
  expect_equal(max(tidy(calibration_curve(truth, seq(0.1, 0.9, length.out = 14)))$observed), 1)
})
