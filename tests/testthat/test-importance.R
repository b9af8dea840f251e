test_that("importance and its error are those of the paired losses under the same shuffles", {
  model <- fit_model(y ~ x1 + x2 + x3, simulated(300), learner_glm())
  new <- simulated(120, seed = 2)
  found <- tidy(variable_importance(model, new, shuffles = 3, seed = 4))
  orders <- with_own_seed(4, replicate(3, shuffle_of(120)))
  expect_true(all(orders != 1:120) && all(apply(orders, 2, sort) == 1:120))
  loss <- function(table) (risks(model, table) - new$y)^2
  change <- rowMeans(apply(orders, 2, function(o) loss(transform(new, x2 = x2[o])))) - loss(new)
  own <- found[found$variable == "x2", ]
  expect_equal(own$estimate, mean(change))
  expect_equal(own$std.error, sd(change) / sqrt(120))
  expect_equal(own$conf.low, mean(change) - qnorm(0.975) * own$std.error)
})

test_that("a linear model's importance is twice its variable's share of the variance", {
  withr::local_seed(2)
  table <- transform(simulated(3000, 3), y = 2 * x1 + x2 + rnorm(3000), flat = 1)
  study <- quick_study(table, learner_glm())
  found <- tidy(variable_importance(study))
  expect_equal(found$variable[1:2], c("x1", "x2"))
  expect_near(found$estimate[1:2] / (2 * c(4 * var(table$x1), var(table$x2))), c(1, 1), 0.1)
  expect_identical(found$estimate[found$variable == "flat"], 0)
  together <- tidy(variable_importance(study, families = list(both = c("x1", "x2"))))
  expect_near(together$estimate[1], 2 * var(2 * table$x1 + table$x2), 0.6)
})

test_that("a forest that has memorised noise shows no importance on held-out rows", {
  study <- quick_study(simulated(400, 8, signal = 0), learner_forest(50, 3, 1))
  for (metric in c("brier", "auc")) {
    found <- tidy(variable_importance(study, metric = metric))
    expect_lte(sum(found$conf.low > 0), 1)
  }
})

test_that("a patient's repeated rows do not narrow the interval", {
  table <- cbind(simulated(100, 3), id = 1:100)
  model <- fit_model(y ~ ., table, learner_glm(), group = "id")
  error <- function(new) tidy(variable_importance(model, new, shuffles = 50))$std.error[1]
  expect_near(error(table[rep(1:100, 4), ]) / error(table), 1, 0.15)
})

test_that("several classes are printed and drawn, and bad requests refused", {
  table <- simulated_classes(150)
  study <- quick_study(table, list(learner_glm(variables = c("x1", "x2")), learner_knn(9)))
  found <- variable_importance(study, metric = "log_loss")
  expect_setequal(tidy(found)$variable[1:2], c("x1", "x2"))
  expect_match(printed(found), "rise in log loss")
  expect_draws(autoplot(found))
  expect_refused(variable_importance(study, metric = "auc"), "`metric`")
  expect_refused(variable_importance(study, table), "trained this model")
  expect_refused(variable_importance(study, table[1:4]), "`y`")
  expect_refused(variable_importance(final_model(study), table[1:5, ]), "at least 10")
})
