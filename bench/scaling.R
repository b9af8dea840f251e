# The reference study on one thread, on two, and on two workers of a future plan.
#   Rscript bench/scaling.R

library(prognos)
source("bench/reference.R")
source("bench/cohorts.R")
source("bench/timing.R")
options(cli.progress_show_after = Inf)

on_workers <- function(run) {
  future::plan(future::multisession, workers = 2)
  on.exit(future::plan(future::sequential))
  run()
  structure(list(), seconds = timed(run)$seconds)
}

for (name in c("birthwt", "pima", "flchain")) {
  data <- cohorts[[name]]()
  design <- design_nested(5, 4, if (nrow(data) > 5000) 1 else 10)
  on <- function(threads) function() reference_study(data, design, threads = threads)
  contenders <- list("2 threads" = on(2), "1 thread" = on(1), "2 workers" = function() {
    on_workers(on(1))
  })
  report(name, contenders, function(study) 0)
}
