# The reference study, whole call, against the expert loop, in turn in one run.
#   Rscript bench/study.R [cohort ...]
# Accuracy is compared on the same outer splits: the loop's, which are replayed from its seed.

library(prognos)
source("bench/expert_loop.R")
source("bench/reference.R")
source("bench/cohorts.R")
source("bench/timing.R")
options(cli.progress_show_after = Inf, width = 120)

# Draws what expert_study() draws, in its order, and keeps the outer folds.
expert_folds <- function(y, repeats, seed) {
  set.seed(seed)
  sample.int(1e9, 2 * 25 * repeats)
  replicate(repeats, {
    fold <- stratified_folds(y, 5)
    for (outer in 1:5) {
      stratified_folds(y[fold != outer], 4)
    }
    fold
  })
}

# A build without OpenMP or CPU dispatch, in a library of its own.
plain_library <- local({
  folder <- tempfile()
  dir.create(folder)
  writeLines(c("SHLIB_OPENMP_CFLAGS =", "CPPFLAGS = -DPG_NO_DISPATCH"), file.path(folder, "mk"))
  withr::local_envvar(R_MAKEVARS_USER = file.path(folder, "mk"))
  callr::rcmd("INSTALL", c("--preclean", "--clean", "-l", folder, "."), fail_on_status = TRUE)
  folder
})

time_plain <- function(data, repeats) {
  run <- function(data, repeats) {
    library(prognos)
    source("bench/reference.R")
    system.time(reference_study(data, design_nested(5, 4, repeats)))[["elapsed"]]
  }
  callr::r(run, list(data, repeats), libpath = c(plain_library, .libPaths()))
}

compare <- function(name) {
  data <- cohorts[[name]]()
  repeats <- if (nrow(data) > 5000) 1 else 10
  ours <- timed(function() reference_study(data, design_nested(5, 4, repeats)))
  seconds <- ours$seconds
  expert <- expert_study(data[names(data) != "y"], data$y, repeats)
  same_splits <- design_custom(expert_folds(as.integer(data$y) - 1L, repeats, seed = 1))
  own <- tidy(reference_study(data, same_splits))
  own <- own[own$metric == "auc" & own$learner != "selected", ]
  cat(sprintf(
    "\n%s: %d rows, %d columns, %d x\nloop %.2f s, prognos %.2f s: %.1f times; %.0f MB more\n",
    name,
    nrow(data),
    encoded_columns(data),
    repeats,
    attr(expert, "total_seconds"),
    seconds,
    attr(expert, "total_seconds") / seconds,
    ours$megabytes
  ))
  cat(sprintf(
    "plain build: %.1f times\n",
    attr(expert, "total_seconds") / time_plain(data, repeats)
  ))
  print(round(rbind(loop = setNames(expert$auc, expert$learner), prognos = own$estimate), 3))
}

wanted <- commandArgs(trailingOnly = TRUE)
for (name in if (length(wanted) > 0) wanted else c(rev(names(cohorts)[1:5]), "gbsg", "biopsy")) {
  compare(name)
}
