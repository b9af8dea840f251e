data <- simulated_mixed(150)
own_glm <- learner_custom(
  function(x, y) glm(y ~ ., binomial, cbind(x, y = y)),
  function(model, x) predict(model, x, type = "response")
)

test_that("an R model gets the same splits, steps and event as a built-in one", {
  data$y <- factor(c("well", "ill")[data$y + 1])
  for (prep in list(prep_smote(), list())) {
    study <- quick_study(data, list(own = own_glm, glm = learner_glm()), event = "ill", prep = prep)
    risk <- split(augment(study)$.pred_ill, augment(study)$.learner)
    # Before recalibration, unknown learners' risks are drawn in from 0 and 1 by 0.005.
    expect_near(risk$own, risk$glm, if (length(prep) > 0) 0.01 else 1e-5)
  }
  saved <- unserialize(serialize(final_model(study, "own"), NULL))
  expect_near(risks(saved, data), risks(final_model(study, "glm"), data), 1e-5)
  expect_length(saved$custom_fits, 1)
  expect_match(printed(saved), "may include patients' rows")
})

test_that("its settings are tuned, and its randomness is seeded without touching the user's", {
  noisy <- learner_custom(
    function(x, y, noise, flip, column) {
      list(noise = noise * runif(1, 1, 2), sign = if (flip) -1 else 1, column = column)
    },
    function(model, x) plogis(model$sign * x[[model$column]] + rnorm(nrow(x), sd = model$noise)),
    list(noise = c(5, 0.01), flip = c(TRUE, FALSE), column = c("x3", "x1"))
  )
  first <- withr::with_seed(1, list(quick_study(data, noisy), runif(1)))
  expect_identical(first[[2]], withr::with_seed(1, runif(1)))
  expect_identical(augment(first[[1]]), augment(quick_study(data, noisy)))
  chosen <- subset(tidy(final_model(first[[1]])), chosen)
  expect_equal(
    as.list(chosen[c("noise", "flip", "column")]),
    list(noise = 0.01, flip = FALSE, column = "x1")
  )
})

test_that("an error inside it is reported with the learner and fold", {
  fragile <- learner_custom(function(x, y) 0, function(model, x) {
    if (nrow(x) == 50 && data$x1[2] %in% x$x1) stop("no {luck} here") else plogis(x$x1)
  })
  learners <- list(
    mine = fragile,
    glm = learner_glm(),
    vote = learner_vote(list(fragile, learner_glm()))
  )
  warning <- expect_warning(
    study <- quick_study(data, learners, design = design_custom(rep(1:3, 50))),
    class = "prognos_warning"
  )
  expect_match(
    gsub("\\s+", " ", conditionMessage(warning)),
    "mine failed in 1 of 3 .* fold 2 of repeat 1: no \\{luck\\} here.*vote failed"
  )
  expect_true(is.na(estimate_of(study, "mine", "auc")))
  expect_true(all(is.na(tidy(compare_learners(study))$p.value[1:2])))

  broken <- learner_custom(function(x, y) stop("typo"), function(model, x) 0)
  expect_refused(quick_study(data, list(mine = broken)), "mine failed.*fold 1 of repeat 1: typo")
  expect_refused(fit_model(y ~ ., data, broken), "typo")
})

test_that("predictions that are not risks, or not one for each row, are failures", {
  returning <- function(value) learner_custom(function(x, y) 0, function(model, x) value(nrow(x)))
  expect_refused(quick_study(data, returning(function(n) rep(2, n))), "from 0 to 1")
  expect_refused(quick_study(data, returning(function(n) 0.5)), "has 1 value")
  model <- fit_model(y ~ ., data, returning(function(n) rep("a", n)))
  expect_refused(predict(model, data), "must be numeric")
})

test_that("a jump out of it leaves the core, and R carries on", {
  escape <- learner_custom(
    function(x, y) signalCondition(structure(list(), class = c("leave", "condition"))),
    function(model, x) 0
  )
  expect_identical(tryCatch(quick_study(data, escape), leave = function(e) "left"), "left")
  expect_s3_class(quick_study(data, own_glm), "prognos_study")
})

test_that("predictions from elsewhere join a study only if they match its rows and folds", {
  study <- quick_study(data, learner_glm(), design = design_nested(repeats = 2))
  made <- subset(augment(study), .learner == "glm")
  made <- made[rev(seq_len(nrow(made))), ]
  joined <- add_predictions(study, made, "elsewhere")
  expect_equal(estimate_of(joined, "elsewhere", "ici"), estimate_of(study, "glm", "ici"))
  expect_equal(tidy(compare_learners(joined))$estimate, 0)
  expect_match(printed(joined), "elsewhere")
  expect_equal(chosen_settings(joined), chosen_settings(study))
  expect_refused(add_predictions(study, made[-1, ], "x"), "lacks row")
  expect_refused(add_predictions(study, made[c(1, seq_len(nrow(made))), ], "x"), "twice")
  expect_refused(
    add_predictions(study, transform(made, .fold = rev(.fold)), "x"),
    "does not hold out"
  )
  expect_refused(add_predictions(study, transform(made, .truth = rev(.truth)), "x"), ".truth")
  expect_refused(add_predictions(study, made[1:5], "x"), ".pred_1")
  expect_refused(add_predictions(study, made, "glm"), "already")
})
