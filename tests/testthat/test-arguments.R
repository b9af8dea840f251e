data <- simulated(50)

test_that("bad settings are refused by name", {
  expect_refused(learner_glm(splines = 2), "`splines`")
  expect_refused(learner_glm(family = "gamma"), "`family`")
  expect_refused(learner_enet(alpha = c(0, 2)), "`alpha` must be numbers from 0 to 1, not 2")
  expect_refused(learner_enet(lambda = 0), "`lambda`")
  expect_refused(learner_svm(kernel = "poly"), "`kernel`")
  expect_refused(learner_svm(cost = NA), "`cost`")
  expect_refused(learner_knn(k = 2.5), "`k` must be whole")
  expect_refused(learner_forest(trees = "many"), "`trees`")
  expect_refused(learner_gbdt(depth = numeric()), "`depth`")
  expect_refused(learner_gbdt(variables = 1), "`variables`")
  expect_refused(learner_glm(prep = list(prep_smote)), "`prep\\[\\[1\\]\\]`")
  expect_refused(learner_glm(prep = list(prep_smote(), prep_impute())), "must come after")
  expect_refused(learner_glm(prep = list(prep_smote(), prep_smote())), "twice")
  expect_refused(prep_smote(k = 0), "`k`")
  expect_refused(design_nested(outer = 1), "`outer`")
  expect_refused(design_nested(inner = 1:2), "`inner`")
  expect_refused(design_holdout(test = 30), "`test`")
})

test_that("bad arguments to a study are refused by name", {
  expect_refused(run_study(data, y ~ .), "`formula`")
  expect_refused(run_study(y ~ .), "`data` is missing")
  expect_refused(run_study(y ~ ., as.matrix(data)), "`data`")
  expect_refused(run_study(y ~ ., data[0, ]), "no rows")
  expect_refused(run_study(y ~ ., data, "glm"), "`learners`")
  expect_refused(run_study(y ~ ., data, list()), "empty")
  expect_refused(run_study(y ~ ., data, list(selected = learner_glm())), "selected")
  expect_refused(run_study(y ~ ., data, list(a = learner_glm(), a = learner_knn())), '"a"')
  expect_refused(run_study(y ~ ., data, learner_gbdt(1:200, 1:20, 1:5 / 10)), "20,000 combinations")
  expect_refused(run_study(y ~ ., data, design = 5), "`design`")
  expect_refused(run_study(y ~ ., data, metric = "kappa"), "`metric`")
  expect_refused(run_study(y ~ ., data, search = "grid"), "`search`")
  expect_refused(run_study(y ~ ., data, seed = "a"), "`seed`")
  expect_refused(run_study(y ~ ., data, threads = 0), "`threads`")
  expect_refused(
    withr::with_options(list(prognos.threads = "a"), run_study(y ~ ., data)),
    "prognos.threads"
  )
  expect_refused(run_study(y ~ ., data, group = "id"), "no column called `id`")
  expect_refused(run_study(y ~ x1 + x2, data, group = "x1"), "`x1` belongs to `group`")
  expect_refused(run_study(y ~ ., cbind(data, id = c(1:49, NA)), group = "id"), "missing in row 50")
  expect_refused(fit_model(y ~ ., data, default_learners()), "`learner`")
  expect_refused(final_model(data), "`study`")
})

test_that("bad formulas are refused", {
  outside <- rnorm(50)
  expect_refused(run_study(~x1, data), "outcome on its left")
  expect_refused(run_study(y ~ 1, data), "no predictors")
  expect_refused(run_study(Y ~ ., data), "no column called `Y`")
  expect_refused(run_study(y ~ . - x9, data), "no column called `x9`")
  expect_refused(run_study(y ~ x1 + outside, data), "no column called `outside`")
  expect_refused(run_study(y ~ log(x9), data), "x9")
  expect_refused(run_study(y ~ x1 + offset(x2), data), "offset")
  expect_refused(run_study(y ~ x1 + 2, data), "cannot read")
  expect_refused(run_study(y ~ .^3, simulated(20, 45)), "limit is 10,000")
  expect_refused(run_study(y ~ ., cbind(data, x1 = 1)), "More than one column is called `x1`")
})

test_that("an error names the function that the user called", {
  called <- function(code) conditionCall(tryCatch(code, error = identity))[[1]]
  expect_identical(called(run_study(y ~ x9, data)), quote(run_study))
  expect_identical(called(run_study(y ~ ., data, learner_knn(k = 0))), quote(learner_knn))
})

test_that("learners are named after their functions unless given names", {
  learners <- list(learner_knn(3), knn = learner_knn(5), `my {glm}` = learner_glm(), learner_glm())
  expect_equal(
    unique(tidy(quick_study(data, learners))$learner),
    c("knn_1", "knn", "my {glm}", "glm", "selected")
  )
})

test_that("learners, steps and designs print their settings", {
  expect_match(
    printed(learner_svm(cost = 1:2, prep = prep_smote(3), variables = "age")),
    "cost = 1, 2.*k = 3.*age"
  )
  expect_match(printed(learner_enet()), "19 values")
  expect_match(printed(design_holdout()), "30%; tuned on 3 repeats of 10")
  expect_match(printed(prep_impute()), "median")
})
