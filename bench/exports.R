# Seconds and added memory of each export that computes, on tables of every shape. The other scripts
# set those that have a peer beside it.
#   Rscript bench/exports.R [pattern of shapes] [pattern of jobs]

library(prognos)
source("bench/shapes.R")
source("bench/timing.R")
options(cli.progress_show_after = Inf, width = 200)

prepared <- function(step) prepare_cohort(y ~ ., gappy, list(step), seed = 1)
selected <- function(selector) select_variables(y ~ ., data, selector, seed = 1)
fitted <- function(learner) fit_model(y ~ ., data, learner, seed = 1)
pair <- list(learner_enet(1, c(0.003, 0.03)), learner_gbdt(100, 3, 0.1))
nested <- function() run_study(y ~ ., data, pair, design = design_nested(5, 4, 1), seed = 1)

jobs <- alist(
  run_study = nested(),
  audit_cohort = audit_cohort(y ~ ., gappy),
  describe_cohort = describe_cohort(y ~ ., gappy),
  required_sample_size = required_sample_size(study),
  simulate_cohort = simulate_cohort(nrow(data), noise = ncol(data), seed = 1),
  cut_bmi = cut_bmi(25 + 3 * data$x1),
  outcome_mcid = outcome_mcid(data$x1, data$x2),
  outcome_transition = outcome_transition(pmin(abs(data$x1), 2) * 50, pmin(abs(data$x2), 2) * 50),
  outcome_split = outcome_split(data$x1),
  prep_impute = prepared(prep_impute()),
  "prep_impute, pmm" = prepared(prep_impute("pmm")),
  prep_smote = prepared(prep_smote()),
  prep_outliers = prepared(prep_outliers()),
  prep_bin = prepared(prep_bin()),
  prep_scale = prepared(prep_scale()),
  prep_drop_missing = prepared(prep_drop_missing()),
  select_screen = selected(select_screen()),
  select_rfe = selected(select_rfe(size = 5)),
  select_taga = selected(select_taga(size = 5)),
  learner_vote = fitted(learner_vote(pair)),
  learner_stack = fitted(learner_stack(pair)),
  learner_dynamic = fitted(learner_dynamic(pair)),
  learner_bagged = fitted(learner_bagged(learner_enet(1, 0.01), 10)),
  learner_rulefit = fitted(learner_rulefit()),
  "predict, one" = predict(model, data[1, ]),
  "predict, all" = predict(model, data),
  augment = augment(study),
  assess = assess(study),
  roc_points = roc_points(study),
  calibration_curve = calibration_curve(study),
  decision_curve = decision_curve(study),
  confusion_matrix = confusion_matrix(study),
  compare_learners = compare_learners(study),
  fold_scores = fold_scores(study),
  inner_scores = inner_scores(study),
  study_splits = study_splits(study),
  validate_external = validate_external(model, data),
  recalibrate = recalibrate(model, data),
  instability = instability(study, resamples = 20),
  hardness = hardness(y ~ ., data),
  interrogate = interrogate(study),
  similar_patients = similar_patients(study, data[1, ]),
  explain_shap = explain_shap(model, data[1:10, ]),
  explain_lime = explain_lime(model, data[1:10, ]),
  variable_importance = variable_importance(study),
  discover_rules = discover_rules(y ~ ., data, seed = 1),
  test_rules = test_rules("x1 > 0 & x2 < 0", y ~ ., data, seed = 1),
  write_report = write_report(study, tempfile(fileext = ".html")),
  write_calculator = write_calculator(model, tempfile())
)

wanted <- c(commandArgs(trailingOnly = TRUE), "", "")
for (shape in grep(wanted[1], names(shapes), value = TRUE)) {
  set.seed(2)
  data <- simulate_shape(shapes[[shape]])$frame
  gappy <- data
  gappy[1:10] <- lapply(data[1:10], function(x) replace(x, runif(length(x)) < 0.1, NA))
  study <- nested()
  model <- final_model(study, "gbdt")
  for (job in grep(wanted[2], names(jobs), value = TRUE)) {
    found <- tryCatch(
      timed(function() suppressWarnings(eval(jobs[[job]], globalenv()))),
      prognos_error = function(e) list(refusal = substr(conditionMessage(e), 1, 90))
    )
    figures <- sprintf("%9.4f s %6.0f MB", found$seconds, found$megabytes)
    cat(sprintf("%-7s %-21s %s\n", shape, job, c(found$refusal, figures)))
  }
}
