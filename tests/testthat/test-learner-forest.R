test_that("held-out risks are as good as ranger's, and close to them", {
  test <- simulated(1000, seed = 2)
  ranger <- oracle("trees-held-out")$ranger
  for_each_instruction_set({
    risk <- fitted_risks(y ~ ., simulated(1500), learner_forest(500, 2, 10), test)
    expect_gt(pair_auc(test$y, risk), pair_auc(test$y, ranger) - 0.005)
    expect_lt(mean((risk - test$y)^2), mean((ranger - test$y)^2) + 0.002)
    expect_lt(mean(abs(risk - ranger)), 0.025)
  })
})

test_that("a cut lies in the middle of the gap between the classes", {
  data <- data.frame(x = c(1:20, 81:100), y = rep(0:1, each = 20))
  risk <- fitted_risks(
    y ~ x,
    data,
    learner_forest(200, 1, 1),
    data.frame(x = c(10, 50, 51, 90)),
    keep = "x"
  )
  expect_equal(risk[c(1, 4)], c(0, 1))
  expect_near(mean(risk[2:3]), 0.5, 0.1)
  expect_gt(risk[3] - risk[2], 0.4)
})

test_that("a node of min_node rows is not split", {
  data <- simulated(50)
  expect_length(unique(fitted_risks(y ~ ., data, learner_forest(20, 2, 50))), 1)
  expect_gt(length(unique(fitted_risks(y ~ ., data, learner_forest(20, 2, 49)))), 1)
})

test_that("equally good columns are used equally", {
  data <- data.frame(a = rep(0:1, 30), b = rep(0:1, 30), y = rep(0:1, 30))
  risk <- fitted_risks(
    y ~ .,
    data,
    learner_forest(2000, 2, 1),
    data.frame(a = 1, b = 0),
    keep = c("a", "b")
  )
  expect_near(risk, 0.5, 0.05)
})
