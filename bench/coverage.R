# Do a study's intervals mean what they say? Simulated cohorts with known risks.
#   Rscript bench/coverage.R [cohorts a cell at 126, 442 and 2,000 patients]
#
# In each cohort the default study is run. The true AUC, Brier score and calibration slope of its
# final model come from the true risks of 10,000 new patients. Cohorts with too few events for the
# design are counted.

library(prognos)
source("bench/cells.R")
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

runs <- as.numeric(c(commandArgs(trailingOnly = TRUE), 100, 100, 80)[1:3])
table <- do.call(
  rbind,
  lapply(split(cells, seq_len(nrow(cells))), function(cell) {
    population <- simulate_cohort(10000, cell$prevalence, cell$auc, true_risk = TRUE, seed = 1)
    n <- runs[match(cell$patients, c(126, 442, 2000))]
    found <- as.data.frame(repeatedly(n, cell, judge_study, population))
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
      slope = round(median(found$slope, na.rm = TRUE), 2)
    )
    message(paste(row, collapse = "  "))
    row
  })
)
print(table, row.names = FALSE)
