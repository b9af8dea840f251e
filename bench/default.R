# The default study on simulated cohorts of 20 variables.
#   Rscript bench/default.R

library(prognos)
options(cli.progress_show_after = Inf)

set.seed(1)
for (n in c(500, 2000, 20000)) {
  data <- as.data.frame(matrix(rnorm(n * 20), n))
  data[1:5] <- lapply(data[1:5], `>`, 0)
  data$y <- rbinom(n, 1, with(data, plogis(-1 + V1 + V20 + V18 * V19 + sin(2 * V17) / 2)))
  cat(sprintf("%6d patients: %.1f s\n", n, system.time(run_study(y ~ ., data))[["elapsed"]]))
}

# The International Stroke Trial, on what was known at randomisation.
source("bench/cohorts.R")
source("bench/timing.R")
if (nzchar(Sys.getenv("PROGNOS_DATA"))) {
  data <- file_cohorts$stroke(1)
  seconds <- system.time(run_study(y ~ ., data, seed = 1))[["elapsed"]]
  cat(sprintf(
    "%6d stroke patients: %.1f s, peak %.0f MB\n",
    nrow(data),
    seconds,
    process_megabytes("VmHWM")
  ))
}
