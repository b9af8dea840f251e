fixtures <- lapply(list.files(test_path("fixtures"), "^format-", full.names = TRUE), readRDS)
saved <- readRDS(test_path("fixtures", sprintf("format-%d.rds", format_version)))

test_that("every format's files predict what they did, on every instruction set", {
  for (old in fixtures) {
    for_each_instruction_set({
      # Kernels and networks compute in single precision.
      expect_equal(lapply(old$models, risks, old$patients), old$predictions, tolerance = 1e-5)
    })
    expect_equal(suppressWarnings(predict(old$study, old$patients)), old$study_predictions)
    expect_identical(augment(old$study), old$held_out)
    expect_identical(tidy(old$study), old$performance)
  }
  kept <- unlist(lapply(fixtures, function(old) sub("[.].*", "", names(old$models))))
  expect_identical(setdiff(names(every_learner()), kept), character())
})

test_that("every format's files can still be printed, judged and explained", {
  for (old in fixtures) {
    for (model in old$models) {
      expect_match(printed(model), "Prediction model of y")
      explained <- suppressWarnings(tidy(explain_shap(model, old$patients[1, ])))
      expect_near(
        explained$prediction[1],
        suppressWarnings(risks(model, old$patients[1, ]))[1],
        1e-4
      )
    }
    expect_match(printed(old$study), "selected")
    expect_equal(tidy(assess(old$study))$estimate, old$performance$estimate, tolerance = 1e-6)
    expect_equal(nrow(tidy(interrogate(old$study))), 60)
    expect_equal(nrow(tidy(variable_importance(old$study))), 7)
  }
})

test_that("a model that was saved as text is whole", {
  reread <- unserialize(serialize(saved$models, NULL, ascii = TRUE))
  expect_false(identical(reread, saved$models))
  expect_equal(
    lapply(reread, risks, saved$patients),
    lapply(saved$models, risks, saved$patients),
    tolerance = 1e-6
  )
})

test_that("everything that takes a model or a study refuses a newer format", {
  newer <- function(x) structure(list(format = format_version + 1L), class = class(x))
  patients <- saved$patients
  for_both <- alist(
    print(x),
    tidy(x),
    coef(x),
    predict(x, patients),
    explain_shap(x, patients),
    explain_lime(x, patients),
    explain_rules(x),
    explain_evidence(x, patients),
    variable_importance(x, patients),
    validate_external(x, patients),
    recalibrate(x, patients),
    calculator(x),
    write_calculator(x, tempfile())
  )
  for_studies <- alist(
    augment(x),
    autoplot(x),
    assess(x),
    roc_points(x),
    calibration_curve(x),
    decision_curve(x),
    confusion_matrix(x),
    compare_learners(x),
    final_model(x),
    interrogate(x),
    instability(x),
    similar_patients(x, patients),
    required_sample_size(x),
    study_splits(x),
    inner_scores(x),
    chosen_settings(x),
    fold_scores(x),
    selection_frequency(x),
    rank_sets(x),
    add_predictions(x, patients, "a"),
    write_report(x, tempfile(fileext = ".html"))
  )
  for (call in for_both) {
    expect_refused(eval(call, list(x = newer(saved$models[[1]]))), "model was saved by a newer")
  }
  for (call in c(for_both, for_studies)) {
    expect_refused(eval(call, list(x = newer(saved$study))), "study was saved by a newer")
  }
  expect_refused(print(replace(saved$study, "format", NA)), "damaged")
  expect_refused(print(replace(saved$study, "results", list(NULL))), "damaged")
})

# Changes one leaf or drops one branch. Most values are ones that an index or a count could have.
damage <- function(x) {
  if (is.list(x) && length(x) > 0) {
    i <- sample(
      length(x),
      1,
      prob = sqrt(vapply(x, function(own) length(unlist(own, use.names = FALSE)), 0)) + 1
    )
    x[[i]] <- if (runif(1) > 0.04) damage(x[[i]])
    return(x)
  }
  if (!is.numeric(x)) {
    return(sample(list("", "glm", "impute", "vote", 1, list()), 1)[[1]])
  }
  odd <- c(
    -1,
    0,
    1,
    2,
    3,
    7,
    300,
    1e5,
    2^31 - 1,
    1 - 2^31,
    NA,
    if (is.double(x)) c(0.5, Inf, -Inf, 1e300)
  )
  odd <- as.vector(sample(odd, 1), typeof(x))
  edits <- list(x[-1], c(x, odd), rev(x), rep(odd, length(x)), as.character(x), x[0])
  if (runif(1) < 0.4) sample(edits, 1)[[1]] else replace(x, sample(max(length(x), 1), 1), odd)
}

test_that("an edit to what a model learned is refused", {
  model <- saved$models$glm.binary
  edits <- alist(
    x$fit$members[[1]]$fit$coefficients[2] <- 1.001 * x$fit$members[[1]]$fit$coefficients[2],
    x$fit$members[[1]]$fit$coefficients <- rev(x$fit$members[[1]]$fit$coefficients),
    x$outcome$event <- 1L,
    x$variables[[4]]$levels <- rev(x$variables[[4]]$levels),
    x$variables[[1]] <- NULL,
    x$variables[[1]] <- "x1",
    x$update <- list(intercept = 1, slope = 1),
    x$variables[[1]]$name <- "x2",
    x$variables[[1]]$missing <- list(range = 0:1),
    x$summaries <- list(),
    x$flow <- list(),
    x$checksum <- NULL,
    x$learner <- NULL
  )
  for (edit in edits) {
    x <- model
    eval(edit)
    expect_refused(predict(x, saved$patients), "altered or damaged")
  }
})

test_that("an edit to a term, or to a study's results, is refused", {
  x <- saved$models$terms
  x$variables[[1]]$expr <- quote(abs(x1))
  expect_refused(predict(x, saved$patients), "altered or damaged")
  edits <- alist(
    x$results[[1]] <- NULL,
    x$cohort$values <- rev(x$cohort$values),
    x$performance <- NULL,
    x$selected <- setdiff(names(x$models), x$selected)[1]
  )
  for (edit in edits) {
    x <- saved$study
    eval(edit)
    expect_refused(augment(x), "study has been altered or damaged")
  }
  expect_refused(predict(x, saved$patients), "study has been altered or damaged")
})

test_that("a model is whole in another encoding, and with a term of many parts", {
  data <- simulated(60, 50)
  names(data)[1] <- "caf\u00e9"
  total <- paste0("I(", paste0("x", 2:50, collapse = " + "), ")")
  model <- fit_model(reformulate(total, "y"), data, learner_glm())
  expect_equal(risks(model, data), glm_risks(reformulate(total, "y"), data))
  model <- fit_model(y ~ ., data[c(1, 2, 51)], learner_glm())
  model$variables[[1]]$name <- iconv(model$variables[[1]]$name, "UTF-8", "latin1")
  expect_identical(check_saved(model), model)
})

test_that("the core checks a damaged model even if its checksum is right", {
  withr::local_seed(1)
  patients <- saved$patients[1:3, ]
  uses <- list(
    function(model) predict(model, patients)[[1]],
    function(model) explain_shap(model, patients[1, ], patients, "tree")$table$contribution,
    function(model) explain_shap(model, patients[1, ], patients, "sampled")$table$contribution
  )
  endings <- replicate(as.integer(Sys.getenv("PROGNOS_CASES", 100)) * 15, {
    model <- sample(saved$models, 1)[[1]]
    model$fit <- damage(model$fit)
    use <- sample(uses, 1, prob = c(8, 1, 1))[[1]]
    tryCatch(
      if (all(is.finite(suppressWarnings(use(with_checksum(model)))))) "numbers" else "gaps",
      prognos_error = function(e) "refusal"
    )
  })
  expect_setequal(endings, c("numbers", "refusal"))
})

test_that("a model that took a labelled code for a number goes on doing so", {
  model <- fixtures[[1]]$models$glm.binary
  patients <- transform(fixtures[[1]]$patients, x1 = 1)
  asked <- replace(patients, "x1", list(labelled(patients$x1, c("Don't know" = 1))))
  expect_identical(risks(model, asked), risks(model, patients))
})
