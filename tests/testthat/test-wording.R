# Snapshots of what users read. The learners are those whose numbers do not depend on the processor.

learners <- list(learner_glm(), learner_enet(0.5, c(0.1, 0.01)))
tables <- list(
  binary = simulated_mixed(200),
  multiclass = simulated_classes(200),
  numeric = simulated_numbers(200)
)
studies <- lapply(tables, quick_study, learners)

show <- function(...) {
  for (x in list(...)) {
    print(x)
    cat("\n")
  }
}

for (type in names(tables)) {
  study <- studies[[type]]
  data <- tables[[type]]

  test_that(paste("printouts of a", type, "outcome"), {
    expect_snapshot_output(quietly(show(
      study,
      final_model(study, "glm"),
      assess(study, learners = "glm"),
      compare_learners(study),
      calibration_curve(study, learners = "glm"),
      validate_external(study, data[1:120, ]),
      describe_cohort(y ~ ., data),
      required_sample_size(study),
      variable_importance(study),
      explain_shap(study, data[1, ])
    )))
  })

  test_that(paste("the report of a", type, "outcome"), {
    page <- sub("(?s)<style.*</style>", "", report_of(study), perl = TRUE)
    blocks <- trimws(words_of(strsplit(page, "</(p|h[1-3]|tr|li|dd|caption|figcaption)>")[[1]]))
    blocks <- blocks[nzchar(blocks) & !grepl("R version|^Date|prognos [0-9]", blocks)]
    expect_snapshot_output(writeLines(iconv(blocks, "UTF-8", "ASCII", "Unicode")))
  })
}

test_that("printouts that need classes", {
  study <- studies$binary
  expect_snapshot_output(show(
    roc_points(study, learners = "glm"),
    decision_curve(study, thresholds = 1:3 / 4, learners = "glm"),
    confusion_matrix(study, learners = "glm"),
    instability(study, "glm", 20),
    recalibrate(study, tables$binary[1:150, ], "slope")
  ))
})

test_that("printouts of learners, steps and designs", {
  catalogue <- c(every_learner(), every_step(), every_design(6))
  expect_snapshot_output(do.call(show, unname(catalogue)))
})

test_that("errors", {
  d <- tables$binary
  model <- final_model(studies$binary, "glm")
  calls <- alist(
    run_study(y ~ x9, d),
    run_study(y ~ scale(x1), d),
    run_study(site ~ ., d, event = "north"),
    run_study(sex ~ x1, d),
    run_study(y ~ ., d[1:12, ]),
    run_study(y ~ ., d, learner_hurdle()),
    run_study(x1 ~ ., d, prep = prep_smote()),
    run_study(y ~ ., d, metric = "rmse"),
    run_study(y ~ ., cbind(d, id = 1:200)),
    run_study(y ~ ., cbind(d, id = rep(1:50, 4))),
    run_study(y ~ ., transform(d, late = ifelse(y == 1, x1, NA))),
    run_study(y ~ ., transform(d, x1 = replace(x1, 3, 999))),
    run_study(y ~ cut(x1, c(-1, 0, 1)), d),
    run_study(y ~ ., rbind(d, d)),
    learner_knn(k = 0),
    learner_knn(k = c(age = 3)),
    predict(model, d[1:2]),
    predict(model, transform(d, sex = "x")),
    assess(d$y, d$x1),
    roc_points(studies$numeric),
    decision_curve(studies$numeric),
    interrogate(studies$numeric),
    explain_shap(model)
  )
  expect_snapshot_output(
    for (call in calls) {
      error <- tryCatch(eval(call), prognos_error = conditionMessage)
      writeLines(c(paste(">", deparse1(call)), error, ""))
    }
  )
})
