# The AUC with its interval, against pROC, on simulated risks.
#   Rscript bench/judging.R

library(prognos)
source("bench/timing.R")

set.seed(1)
simulate <- function(n) {
  risk <- plogis(rnorm(n, -1))
  list(truth = rbinom(n, 1, risk), risk = risk)
}
with_proc <- function(data, ...) {
  curve <- pROC::roc(data$truth, data$risk, direction = "<", levels = 0:1)
  c(pROC::ci.auc(curve, ...))[c(2, 1, 3)]
}
with_prognos <- function(data, ...) {
  unlist(tidy(assess(data$truth, data$risk, metrics = "auc", ...))[3:5])
}

large <- simulate(1e6)
small <- simulate(1000)
report(
  "DeLong, a million rows",
  list(
    prognos = function() with_prognos(large, interval = "wald"),
    pROC = function() with_proc(large)
  )
)
report(
  "2,000 bootstraps, 1,000 rows",
  list(
    prognos = function() with_prognos(small, interval = "bootstrap"),
    pROC = function() with_proc(small, method = "bootstrap", boot.n = 2000)
  )
)
