events_by <- function(data, rows, ...) c(tapply(data$y[rows$.row], rows[c(...)], sum))

test_that("10 events in 125 rows give two a fold, and every row is held out once a repeat", {
  data <- transform(simulated(125), y = rep(1:0, c(10, 115)))
  study <- quick_study(data, learner_glm(), design = design_nested(repeats = 3))
  tests <- subset(study_splits(study), .set == "test")
  expect_equal(events_by(data, tests, ".repeat", ".fold"), rep(2, 15))
  expect_equal(c(table(tests$.repeat, tests$.fold)), rep(25, 15))
  expect_true(all(table(tests$.row, tests$.repeat) == 1))
  expect_false(identical(tests$.row[1:125], tests$.row[126:250]))
  inner <- study_splits(study, inner = TRUE)
  expect_equal(events_by(data, inner, ".repeat", ".fold", ".inner_fold"), rep(2, 60))
  expect_equal(nrow(merge(inner, tests)), 0)
})

test_that("patients stay whole and folds stay stratified, in both loops", {
  data <- simulated(400, intercept = -1.5)
  data$id <- withr::with_seed(
    1,
    sample(c(paste0("ab", 1:60), paste0("AB", 1:60)), 400, replace = TRUE)
  )
  study <- quick_study(data, learner_glm(), group = "id", design = design_nested(repeats = 3))
  outer <- transform(study_splits(study), id = data$id[.row])
  inner <- transform(study_splits(study, inner = TRUE), id = data$id[.row])
  expect_false(anyDuplicated(unique(outer[c(".repeat", ".fold", "id", ".set")])[1:3]) > 0)
  expect_false(anyDuplicated(unique(inner[c(".repeat", ".fold", "id", ".inner_fold")])[1:3]) > 0)
  tests <- subset(outer, .set == "test")
  expect_near(events_by(data, tests, ".repeat", ".fold"), rep(sum(data$y) / 5, 15), 2)
  expect_near(
    events_by(data, inner, ".repeat", ".fold", ".inner_fold"),
    rep(sum(data$y) / 5, 60),
    3
  )
  expect_match(printed(study), paste(length(unique(data$id)), "with 400 rows"))
})

test_that("a few patients with events reach every fold, however unequal their sizes", {
  sizes <- c(60, 1, 2, 30, 1, rep(3, 20))
  data <- data.frame(id = rep(seq_along(sizes), sizes), x = sin(seq_len(sum(sizes))))
  data$y <- as.numeric(data$id <= 5 & !duplicated(data$id))
  study <- quick_study(data, learner_glm(), group = "id", design = design_nested(repeats = 10))
  expect_equal(
    events_by(data, subset(study_splits(study), .set == "test"), ".repeat", ".fold"),
    rep(1, 50)
  )
})

test_that("too few events are refused before fitting, with a design that works", {
  with_events <- function(k) transform(simulated(60), y = rep(1:0, c(k, 60 - k)))
  expect_refused(
    quick_study(with_events(3)),
    "Only 3 patients have `y` = \"1\".*outer = 3, inner = 2"
  )
  expect_refused(quick_study(with_events(4)), "outer = 4, inner = 3")
  expect_s3_class(quick_study(with_events(4), design = design_nested(4, 3, 1)), "prognos_study")
  expect_refused(quick_study(with_events(2)), "at least 3")
  expect_refused(quick_study(with_events(10), design = design_holdout()), "inner = 7")
  expect_refused(fit_model(y ~ ., with_events(3), learner_knn()), "inner = 3")
})

test_that("the default holdout is 70:30, tuned on 3 repeats of 10 folds", {
  data <- transform(simulated(200), y = rep(1:0, c(50, 150)))
  study <- quick_study(data, design = design_holdout())
  splits <- study_splits(study)
  expect_equal(c(table(splits$.set)), c(test = 60, train = 140))
  expect_equal(events_by(data, splits, ".set"), c(test = 15, train = 35))
  inner <- study_splits(study, inner = TRUE)
  expect_equal(c(table(inner$.inner_repeat, inner$.inner_fold)), rep(14, 30))
  expect_equal(nrow(augment(study)), 60 * 7)
})

test_that("default repeats follow the documented rule, which is printed", {
  for (case in list(c(300, 10), c(301, 5), c(1001, 2), c(3001, 1))) {
    study <- run_study(y ~ x1, simulated(case[1]), learner_glm())
    expect_equal(max(augment(study)$.repeat), case[2])
    expect_match(printed(study), paste0(case[2], " repeats? \\(the default for"))
  }
})

test_that("custom folds are used as given, by the rows of the user's table", {
  data <- simulated(90)
  data$y[2] <- NA
  labels <- rep(c("b", "a", "c"), 30)
  held_out <- subset(
    augment(quick_study(data, learner_glm(), design = design_custom(labels))),
    .learner == "glm"
  )
  expect_equal(c("a", "b", "c")[held_out$.fold], labels[held_out$.row])
  expect_setequal(held_out$.row, setdiff(1:90, 2))

  twice <- quick_study(
    data,
    learner_glm(),
    design = design_custom(cbind(rep(1:3, 30), rep(1:2, 45)))
  )
  expect_equal(unique(study_splits(twice)[c(".repeat", ".fold")])$.repeat, c(1, 1, 1, 2, 2))
  listed <- list(list(train = 1:50, test = 51:90), list(train = 1:60, test = 61:90))
  expect_equal(
    unique(augment(quick_study(data, learner_glm(), design = design_custom(listed)))$.repeat),
    1:2
  )
})

test_that("custom folds that leak or do not fit are refused", {
  data <- cbind(simulated(60), pair = rep(1:30, each = 2))
  custom <- function(folds, ...) {
    quick_study(data, learner_glm(), y ~ x1, design = design_custom(folds), ...)
  }
  expect_refused(
    custom(rep(1:3, 20), group = "pair"),
    "both trains and tests on the patient in row 1"
  )
  expect_refused(custom(list(list(train = 1:40, test = 40:60))), "row 40")
  expect_refused(custom(list(list(train = 1:40, test = 41:61))), "folds\\[\\[1\\]\\]\\$test")
  expect_refused(custom(1:3), "3 rows, but `data` has 60")
  expect_refused(custom(rep(1, 60)), "both training and test")
  expect_refused(custom(c(NA, rep(1:2, length.out = 59))), "missing for row 1")
  expect_refused(design_custom(list(1:3)), "`folds`")
})

test_that("a held-out part with one class has no AUC, and the study says so", {
  data <- simulated(90)
  fold <- replace(rep(1:3, 30), which(data$y == 0)[1:3], 4)
  study <- quick_study(data, learner_glm(), design = design_custom(fold))
  aucs <- subset(fold_scores(study), learner == "glm" & metric == "auc")$estimate
  expect_equal(is.na(aucs), c(FALSE, FALSE, FALSE, TRUE))
  expect_equal(estimate_of(study, "glm", "auc"), mean(aucs[1:3]))
  expect_match(printed(study), "not estimable in 1 of 4")
})
