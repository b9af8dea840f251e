# Do a study's intervals and comparisons mean what they say? Simulated cohorts with known risks.
#   Rscript bench/coverage.R [cohorts a cell at 126, 442 and 2,000 patients]
#
# In each cohort the default study is run. The true AUC, Brier score and calibration slope of its
# final model come from the true risks of 10,000 new patients. Separately, two regressions that are
# equally good by symmetry are compared. Cohorts with too few events for the design are counted.

library(prognos)
options(cli.progress_show_after = Inf, width = 160)

true_performance <- function(predicted, risk) {
  events <- c(rowsum(risk, predicted))
  controls <- c(rowsum(1 - risk, predicted))
  log_odds <- qlogis(pmin(pmax(predicted, 1e-8), 1 - 1e-8))
  c(
    auc = sum(events * (cumsum(controls) - controls / 2)) / (sum(events) * sum(controls)),
    brier = mean(risk * (1 - predicted)^2 + (1 - risk) * predicted^2),
    slope = glm.fit(cbind(1, log_odds), risk, family = quasibinomial())$coefficients[[2]]
  )
}

judge_study <- function(seed, cell, population) {
  cohort <- simulate_cohort(cell$patients, cell$prevalence, cell$auc, seed = seed)
  study <- run_study(outcome ~ ., cohort, seed = seed, threads = 1)
  predicted <- suppressWarnings(predict(study, population, threads = 1))$.pred_yes
  truth <- true_performance(predicted, population$true_risk)
  rows <- subset(tidy(study), learner == "selected" & metric %in% c("auc", "brier"))
  c(
    covers = rows$conf.low <= truth[1:2] & truth[1:2] <= rows$conf.high,
    width = rows$conf.high - rows$conf.low,
    miss = abs(rows$estimate - truth[1:2]),
    truth["slope"]
  )
}

compare_equals <- function(seed, cell) {
  cohort <- simulate_cohort(cell$patients, cell$prevalence, cell$auc, true_risk = TRUE, seed = seed)
  set.seed(seed + 1)
  signal <- qlogis(cohort$true_risk)
  cohort[c("a", "b")] <- signal + rnorm(2 * nrow(cohort), sd = max(sd(signal), 0.1) / 2)
  learners <- list(
    a = learner_glm(variables = c("a", "noise_1")),
    b = learner_glm(variables = c("b", "noise_2"))
  )
  study <- run_study(
    outcome ~ a + b + noise_1 + noise_2,
    cohort,
    learners,
    seed = seed,
    threads = 1
  )
  vapply(
    c("auc", "brier"),
    function(metric) tidy(compare_learners(study, metric))$p.value < 0.05,
    NA
  )
}

repeatedly <- function(n, cell, f, ...) {
  results <- parallel::mclapply(cell$first_seed + 2 * seq_len(n), mc.cores = 2, function(seed) {
    tryCatch(f(seed, cell, ...), prognos_error = function(e) NULL)
  })
  do.call(rbind, results)
}

with_error <- function(happened) {
  sprintf("%.1f (%.1f)", 100 * mean(happened), 100 * sd(happened) / sqrt(length(happened)))
}

runs <- as.numeric(c(commandArgs(trailingOnly = TRUE), 150, 150, 80)[1:3])
cells <- expand.grid(
  prevalence = c(0.09, 0.25),
  auc = c(0.5, 0.65, 0.8),
  patients = c(126, 442, 2000)
)
cells$first_seed <- 1e5 * seq_len(nrow(cells))
table <- do.call(
  rbind,
  lapply(split(cells, seq_len(nrow(cells))), function(cell) {
    population <- simulate_cohort(10000, cell$prevalence, cell$auc, true_risk = TRUE, seed = 1)
    n <- runs[match(cell$patients, c(126, 442, 2000))]
    found <- as.data.frame(repeatedly(n, cell, judge_study, population))
    separated <- repeatedly(300, cell, compare_equals)
    # "Least" is the narrowest constant width about the estimates that would cover 95%.
    widths <- function(width, miss) sprintf("%.3f / %.3f", mean(width), 2 * quantile(miss, 0.95))
    row <- data.frame(
      cell[3:1],
      run = nrow(found),
      refused = n - nrow(found),
      auc_covered = with_error(found$covers.auc),
      auc_width_least = widths(found$width1, found$miss.auc),
      brier_covered = with_error(found$covers.brier),
      brier_width_least = widths(found$width2, found$miss.brier),
      slope = round(median(found$slope, na.rm = TRUE), 2),
      false_auc = with_error(separated[, "auc"]),
      false_brier = with_error(separated[, "brier"])
    )
    message(paste(row, collapse = "  "))
    row
  })
)
print(table, row.names = FALSE)
