# How often does compare_learners() separate two regressions that are equally good by symmetry?
#   Rscript bench/comparison.R [simulated cohorts a cell]

library(prognos)
source("bench/cells.R")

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

runs <- as.numeric(c(commandArgs(trailingOnly = TRUE), 300)[1])
rows <- lapply(split(cells, seq_len(nrow(cells))), function(cell) {
  separated <- repeatedly(runs, cell, compare_equals)
  data.frame(cell[3:1], run = nrow(separated), false = t(apply(separated, 2, with_error)))
})
print(do.call(rbind, rows), row.names = FALSE)
