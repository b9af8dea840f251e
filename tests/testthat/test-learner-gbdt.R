# Exhaustive Newton boosting in plain R, on the training rows.
boost_by_hand <- function(data, trees, depth, rate, min_leaf, l2) {
  x <- data[names(data) != "y"]
  score <- function(g, h) sum(g)^2 / (sum(h) + l2)
  grow <- function(rows, g, h, levels) {
    best <- list(gain = 1e-9)
    for (values in if (levels > 0) x[rows, ]) {
      for (cut in sort(unique(values))) {
        left <- values <= cut
        gain <- score(g[left], h[left]) + score(g[!left], h[!left]) - score(g, h)
        if (min(sum(left), sum(!left)) >= min_leaf && gain > best$gain) {
          best <- list(gain = gain, left = left)
        }
      }
    }
    step <- rep(sum(g) / (sum(h) + l2), length(rows))
    for (side in if (!is.null(best$left)) list(best$left, !best$left)) {
      step[side] <- grow(rows[side], g[side], h[side], levels - 1)
    }
    step
  }
  log_odds <- rep(qlogis(mean(data$y)), nrow(data))
  for (tree in seq_len(trees)) {
    risk <- plogis(log_odds)
    log_odds <- log_odds + rate * grow(seq_len(nrow(data)), data$y - risk, risk * (1 - risk), depth)
  }
  plogis(log_odds)
}

test_that("risks equal exhaustive boosting by hand", {
  data <- simulated_counts(250, seed = 3)
  expected <- boost_by_hand(data, 8, 3, 0.3, 12, 2)
  for_each_instruction_set(
    expect_near(fitted_risks(y ~ ., data, learner_gbdt(8, 3, 0.3, 12, 1, l2 = 2)), expected, 1e-5)
  )
})

test_that("so do those of a table that is shared out by rows, with many columns of each width", {
  withr::local_seed(4)
  values <- rep(c(9, 20), c(7, 3))
  data <- as.data.frame(sapply(values, sample, 9001, TRUE))
  data$y <- rbinom(9001, 1, plogis(as.matrix(scale(data)) %*% (1:10 / 20 + 1) * 0.4))
  expected <- boost_by_hand(data, 5, 3, 1, 12, 2)
  for_each_instruction_set(
    expect_near(fitted_risks(y ~ ., data, learner_gbdt(5, 3, 1, 12, 1, l2 = 2)), expected, 1e-5)
  )
})

test_that("a long table's subsample has the stated share of rows", {
  data <- data.frame(x = rep(0:1, 5000), y = rep(c(0, 1, 0, 1, 1, 0), length.out = 10000))
  # The root can be split only if it has twice the least leaf, and every other row is about half.
  splits <- function(min_leaf) {
    sd(fitted_risks(y ~ ., data, learner_gbdt(5, 1, 1, min_leaf, 0.3))) > 0
  }
  expect_true(splits(1450))
  expect_false(splits(1501))
})

test_that("the last row of a long table can be drawn like any other", {
  data <- data.frame(x = c(rep(0:1, 4096), 2), y = c(sin(1:8192), 100))
  model <- fit_model(y ~ x, data, learner_gbdt(100, 1, 0.3, 1, 0.3), seed = 1, keep = "y")
  expect_gt(predict(model, data[8193, ])$.pred, 90)
})

test_that("risks equal LightGBM's when the cuts are the same", {
  data <- simulated_counts(400, seed = 1)
  risk <- fitted_risks(y ~ ., data, learner_gbdt(40, 2, 0.1, 1, 1), data[1:100, ])
  expect_near(risk, oracle("lightgbm-counts")$risk, 1e-5)
})

test_that("held-out risks are as good as LightGBM's, with and without subsampling", {
  test <- simulated(1000, seed = 2)
  lightgbm <- oracle("trees-held-out")$lightgbm
  both <- lapply(c(1, 0.6), function(share) {
    fitted_risks(y ~ ., simulated(1500), learner_gbdt(40, 4, 0.1, 10, share), test)
  })
  for (risk in both) {
    expect_gt(pair_auc(test$y, risk), pair_auc(test$y, lightgbm) - 0.005)
    expect_lt(mean_log_loss(test$y, risk), mean_log_loss(test$y, lightgbm) + 0.01)
  }
  expect_gt(mean(abs(both[[1]] - both[[2]])), 0.01)
})

test_that("on numbers and several classes, trees are as good as ranger and LightGBM", {
  makers <- list(numbers = simulated_numbers, three = simulated_classes, seven = function(...) {
    simulated_classes(..., k = 7)
  })
  for_each_instruction_set(
    for (name in names(makers)) {
      test <- makers[[name]](1000, seed = 3)
      target <- if (is.factor(test$y)) outer(test$y, levels(test$y), "==") else test$y
      errors <- vapply(
        list(learner_forest(300, 2, 10), learner_gbdt(60, 3, 0.1, 10, 1)),
        function(learner) {
          mean((fitted_risks(y ~ ., makers[[name]](1500), learner, test) - target)^2)
        },
        0
      )
      expect_lt(max(errors / oracle("trees-squared-error")[[name]]), 1.02)
    }
  )
})

test_that("AdaBoost's margins are those of reweighted stumps by hand", {
  data <- simulated_counts(200, seed = 2)
  y <- 2 * data$y - 1
  votes <- numeric(200)
  for (round in 1:12) {
    weight <- exp(-y * votes)
    sides <- do.call(cbind, lapply(data[1:5], function(x) outer(x, sort(unique(x))[-1], "<")))
    purity <- apply(sides, 2, function(left) {
      sum(tapply(weight * y, left, sum)^2 / tapply(weight, left, sum))
    })
    stump <- sign(ave(weight * y, sides[, which.max(purity)], FUN = sum))
    error <- sum(weight[stump != y]) / sum(weight)
    votes <- votes + stump * log((1 - error) / error) / 2
  }
  model <- fit_model(y ~ ., data, learner_adaboost(12, 1, 1, 1), seed = 1)
  expect_near(
    qlogis(risks(model, data)),
    model$fit$calibrator$intercept + model$fit$calibrator$slope * votes,
    1e-4
  )
})

test_that("a round for several classes takes Friedman's step", {
  data <- transform(simulated_classes(300), x1 = x1 > 0)
  is_class <- outer(data$y, levels(data$y), "==")
  share <- colMeans(is_class)
  residuals <- rowsum(sweep(is_class, 2, share), data$x1)
  steps <- 2 / 3 * residuals / outer(c(table(data$x1)), share * (1 - share))
  odds <- exp(sweep(steps, 2, log(share), "+"))[data$x1 + 1, ]
  expect_near(
    fitted_risks(y ~ x1, data, learner_gbdt(1, 1, 1, 1, 1, l2 = 0)),
    odds / rowSums(odds),
    1e-5
  )
})
