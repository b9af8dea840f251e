test_that("changing a held-out row leaves its fold's model unchanged", {
  data <- simulated_mixed(120)
  fold <- rep(1:3, 40)
  changed <- data
  changed[1, c("x1", "x2", "sex", "y")] <- list(1e6, NA, "unrecorded", 1 - data$y[1])
  fold_one <- function(data) {
    study <- quick_study(
      data,
      c(default_learners(), list(curved = learner_glm(splines = 3))),
      prep = prep_smote(),
      design = design_custom(fold),
      keep = "x1"
    )
    list(
      inner = subset(inner_scores(study), .fold == 1),
      others = subset(augment(study), .fold == 1 & .row != 1),
      rest = subset(augment(study), .fold != 1)
    )
  }
  before <- fold_one(data)
  after <- fold_one(changed)
  expect_identical(after[c("inner", "others")], before[c("inner", "others")])
  expect_false(identical(after$rest, before$rest))
})

test_that("so does changing a held-out class or number, with steps that read the outcome", {
  fold <- rep(1:3, 40)
  steps <- list(prep_impute("pmm"), select_screen(0.5, permutations = 20))
  for (type in c("multiclass", "numeric")) {
    data <- table_for(NULL, type, 120)
    changed <- data
    changed$y[1] <- data$y[data$y != data$y[1]][1]
    held_out <- lapply(list(data, changed), function(table) {
      predicted <- augment(quick_study(table, prep = steps, design = design_custom(fold)))
      split(predicted[names(predicted) != ".truth"], predicted$.fold == 1)
    })
    expect_identical(held_out[[1]][["TRUE"]], held_out[[2]][["TRUE"]])
    expect_false(identical(held_out[[1]][["FALSE"]], held_out[[2]][["FALSE"]]))
  }
})

test_that("on pure noise every learner's mean AUC is 0.5, with SMOTE too", {
  for (prep in list(list(), list(prep_smote()))) {
    aucs <- sapply(1:50, function(seed) {
      data <- simulated(150, 10, seed, signal = 0, intercept = -1.2)
      subset(
        tidy(quick_study(data, prep = prep, metric = "auc", seed = seed)),
        metric == "auc"
      )$estimate
    })
    expect_near(rowMeans(aucs), rep(0.5, 7), 0.03)
  }
})

test_that("with `group`, a patient's other rows cannot give the outcome away", {
  patients <- simulated(80, signal = 0)
  visits <- cbind(patients, id = seq_len(80))[rep(1:80, 4), ]
  leaky <- quick_study(visits, learner_knn(1), y ~ . - id, keep = "id")
  sound <- quick_study(visits, learner_knn(1), group = "id")
  expect_gt(estimate_of(leaky, "knn", "auc"), 0.95)
  expect_lt(estimate_of(sound, "knn", "auc"), 0.65)
  expect_gt(min(inner_scores(sound)$score), 3)
})

test_that("terms that learn from all the rows are refused, with what to use", {
  data <- simulated(50)
  refused <- function(formula, pattern) {
    expect_refused(fit_model(formula, data, learner_glm()), pattern)
  }
  own <- function(x) x / max(x)
  lookup <- seq_len(50)
  refused(y ~ scale(x1), "prep_scale")
  refused(y ~ I(x1 - mean(x1)), "prep_scale")
  refused(y ~ splines::ns(x1, 3), "splines")
  refused(y ~ poly(x1, 2), "splines")
  refused(y ~ cut(x1, 3), "breaks")
  refused(y ~ cut(x1, quantile(x1)), "breaks")
  refused(y ~ as.numeric(factor(x1)), "other rows")
  refused(y ~ I(x1 %in% x2), "other rows")
  refused(y ~ I(x1 * lookup), "other rows")
  refused(y ~ rank(x1), "other rows")
  refused(y ~ own(x1), "as a column")
  refused(y ~ x1 + I(y * 2), "cannot also predict")
})
