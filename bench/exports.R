# Seconds and added memory of each export that computes, on tables of every shape, beside any peer.
# A fitted model's AUC on new rows follows. learners.R and evidence.R time the learners left out
# here.
#   Rscript bench/exports.R [pattern of shapes] [pattern of jobs]

library(prognos)
source("bench/shapes.R")
source("bench/timing.R")
source("bench/export_peers.R")
options(cli.progress_show_after = Inf, width = 200)

prepared <- function(step) prepare_cohort(y ~ ., gappy, list(step), seed = 1)
selected <- function(selector) select_variables(y ~ ., data, selector, seed = 1)
fitted <- function(learner) fit_model(y ~ ., data, learner, seed = 1)
pair <- list(learner_enet(1, c(0.003, 0.03)), learner_gbdt(100, 3, 0.1))
nested <- function() run_study(y ~ ., data, pair, design = design_nested(5, 4, 1), seed = 1)
designed <- function(design) run_study(y ~ . - day, dated, pair[[1]], design = design, seed = 1)
searched <- function(search) {
  lasso <- learner_enet(1, tune_range(0.001, 0.1, log = TRUE))
  fit_model(y ~ ., data, lasso, search = search, seed = 1)
}
own <- learner_custom(
  function(x, y) glm(y ~ x1 + x2, binomial, cbind(x, y)),
  function(model, x) predict(model, x, type = "response")
)
few <- y ~ x1 + x2 + x3 + x4 + x5

# A focal set for every 100 rows, among 20 states.
random_mass <- function() {
  sets <- unique(replicate(nrow(data) / 100, sort(sample(letters[1:20], 4)), simplify = FALSE))
  ds_mass(sets, proportions(runif(length(sets))), letters[1:20])
}
cut_all <- function(x) {
  single <- c(cut_age, cut_alcohol, cut_any, cut_bmi, cut_diastolic, cut_height, cut_percent)
  list(
    lapply(c(single, cut_rank, cut_smoking, cut_systolic, cut_weight), function(cut) cut(x)),
    lapply(c(cut_blood_pressure, cut_map), function(cut) cut(x + 40, x))
  )
}
rastrigin <- function(x) rowSums(x^2 - 10 * cos(2 * pi * x) + 10)

jobs <- alist(
  run_study = nested(),
  design_bootstrap = designed(design_bootstrap(20)),
  design_holdout = designed(design_holdout()),
  design_temporal = designed(design_temporal("day")),
  design_by_site = designed(design_by_site("day")),
  search_random = searched(search_random()),
  search_tpe = searched(search_tpe()),
  audit_cohort = audit_cohort(y ~ ., gappy),
  describe_cohort = describe_cohort(y ~ ., gappy),
  required_sample_size = required_sample_size(study),
  simulate_cohort = simulate_cohort(nrow(data), noise = ncol(data), seed = 1),
  "cut_*" = cut_all(round(35 + 2 * data$x1)),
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
  select_sets = selected(select_sets(list(first = c("x1", "x2")))),
  learner_cascade = fitted(learner_cascade(pair)),
  learner_ncarbs = fit_model(few, data, learner_ncarbs(), seed = 1),
  learner_custom = fitted(own),
  learner_vote = fitted(learner_vote(pair)),
  learner_stack = fitted(learner_stack(pair)),
  learner_dynamic = fitted(learner_dynamic(pair)),
  learner_bagged = fitted(learner_bagged(learner_enet(1, 0.01), 10)),
  learner_rulefit = fitted(learner_rulefit()),
  "predict, one" = predict(model, one),
  "predict, all" = predict(model, data),
  augment = augment(study),
  assess = assess(study),
  roc_points = roc_points(study),
  calibration_curve = calibration_curve(study),
  decision_curve = decision_curve(study),
  confusion_matrix = confusion_matrix(study),
  compare_learners = compare_learners(study),
  fold_scores = fold_scores(study),
  chosen_settings = chosen_settings(study),
  selection_frequency = selection_frequency(selecting),
  rank_sets = rank_sets(selecting),
  autoplot = ggplot2::ggplotGrob(autoplot(study, "roc")),
  add_predictions = add_predictions(study, held_out[held_out$.learner == "enet", ], "again"),
  odds_ratio = odds_ratio(table(data$y, data$x1 > 0)),
  pathway_months = pathway_months(day, day + 90, day + 150, day + 400),
  summarise_window = summarise_window(visits, "id", "hour"),
  inner_scores = inner_scores(study),
  study_splits = study_splits(study),
  validate_external = validate_external(model, data),
  recalibrate = recalibrate(model, data),
  instability = instability(study, resamples = 20),
  hardness = hardness(y ~ ., data),
  interrogate = interrogate(study),
  similar_patients = similar_patients(study, one),
  explain_shap = explain_shap(model, ten),
  explain_lime = explain_lime(model, ten),
  explain_evidence = explain_evidence(evidential, data),
  ds_combine = ds_combine(mass, ds_discount(mass, 0.9)),
  "ds_*" = lapply(c(ds_belief, ds_plausibility, ds_commonality, ds_pignistic, ds_conflict), \(f) {
    f(mass)
  }),
  tde = tde(
    rastrigin,
    rep(-5, ncol(data)),
    5,
    generations = 50,
    runs = 1,
    vectorised = TRUE,
    seed = 1
  ),
  variable_importance = variable_importance(study),
  discover_rules = discover_rules(y ~ ., data, seed = 1),
  test_rules = test_rules("x1 > 0 & x2 < 0", y ~ ., data, seed = 1),
  write_report = write_report(study, tempfile(fileext = ".html")),
  write_calculator = write_calculator(model, tempfile())
)

held_out_auc <- function(value) {
  predicted <- switch(
    class(value)[1],
    prognos_model = suppressWarnings(predict(value, new_rows))[[2]],
    pre = predict(value, new_rows, type = "response")
  )
  if (is.null(predicted)) "" else sprintf("AUC %.3f", accuracy(predicted, new_rows$y))
}

measure <- function(job) {
  tryCatch(
    timed(function() suppressMessages(suppressWarnings(eval(job, globalenv())))),
    # Rcpp turns a limit on time into an interrupt.
    interrupt = function(e) list(refusal = "reached elapsed time limit"),
    error = function(e) list(refusal = strtrim(gsub("\\s+", " ", conditionMessage(e)), 120))
  )
}

# A peer gets 10 seconds, and the large table only if the medium one took it under 2.
slow_on_medium <- NULL
describe_peer <- function(job, shape, seconds) {
  if (is.null(peers[[job]])) {
    return("")
  }
  setTimeLimit(elapsed = 10)
  on.exit(setTimeLimit())
  found <- if (shape == "large" && job %in% slow_on_medium) {
    list(refusal = "too slow to run")
  } else {
    measure(peers[[job]][[1]])
  }
  setTimeLimit()
  if (shape == "medium" && !isTRUE(found$seconds < 2)) {
    slow_on_medium <<- c(slow_on_medium, job)
  }
  ratio <- sprintf("%.1f times, %.0f MB", found$seconds / seconds, found$megabytes)
  paste0(
    "| ",
    names(peers[[job]]),
    ": ",
    c(found$refusal, ratio)[1],
    " ",
    held_out_auc(found$value)
  )
}

wanted <- c(commandArgs(trailingOnly = TRUE), "", "")
for (shape in grep(wanted[1], names(shapes), value = TRUE)) {
  set.seed(2)
  simulated <- simulate_shape(shapes[[shape]])
  data <- gappy <- simulated$frame
  new_rows <- simulate_shape(shapes[[shape]], n = 2000)$frame
  gappy[1:10] <- lapply(data[1:10], function(x) replace(x, runif(length(x)) < 0.1, NA))
  day <- as.Date("2020-01-01") + seq_len(nrow(data)) %% 1000
  visits <- cbind(id = seq_len(nrow(data)) %/% 10, hour = runif(nrow(data), 0, 48), data[1:10])
  dated <- cbind(data, day = seq_len(nrow(data)) %% 5)
  sets <- select_sets(list(first = c("x1", "x2"), second = c("x3", "x4")))
  selecting <- run_study(few, data, pair[[1]], sets, design_nested(5, 4, 1), seed = 1)
  evidential <- fit_model(few, head(data, 1000), learner_ncarbs(), seed = 1)
  mass <- random_mass()
  one <- data[1, ]
  ten <- data[1:10, ]
  study <- nested()
  model <- final_model(study, "gbdt")
  held_out <- augment(study)
  held_out <- held_out[order(held_out$.row), ]
  risks <- split(held_out$.pred_1, held_out$.learner)
  x <- simulated$x
  truth <- as.numeric(data$y) - 1
  booster <- boost()
  for (job in grep(wanted[2], names(jobs), value = TRUE)) {
    found <- measure(jobs[[job]])
    figures <- sprintf(
      "%9.4f s %6.0f MB %9s",
      found$seconds,
      found$megabytes,
      held_out_auc(found$value)
    )
    peer <- if (is.null(found$refusal)) describe_peer(job, shape, found$seconds) else ""
    cat(sprintf("%-7s %-21s %s %s\n", shape, job, c(found$refusal, figures), peer))
  }
}
