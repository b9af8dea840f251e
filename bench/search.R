# TPE against random search at the same budget: the best inner score that each finds.
#   Rscript bench/search.R

library(prognos)
source("bench/cohorts.R")
options(cli.progress_show_after = Inf)

learners <- list(
  svm = learner_svm(
    cost = tune_range(1e-2, 1e2, log = TRUE),
    gamma = tune_range(1e-4, 10, log = TRUE)
  ),
  gbdt = learner_gbdt(
    trees = tune_range(5, 300, log = TRUE),
    depth = tune_range(1, 6),
    rate = tune_range(0.003, 1, log = TRUE),
    min_leaf = tune_range(1, 40),
    subsample = tune_range(0.3, 1)
  )
)
runs <- expand.grid(
  seed = 1:20,
  learner = names(learners),
  cohort = c("birthwt", "pima", "biopsy", "bodyfat"),
  stringsAsFactors = FALSE
)
ratio <- mapply(runs$seed, runs$learner, runs$cohort, FUN = function(seed, learner, cohort) {
  data <- cohorts[[cohort]]()
  best <- function(search) {
    event <- if (is.factor(data$y)) levels(data$y)[2]
    min(
      tidy(fit_model(
        y ~ .,
        data,
        learners[[learner]],
        event = event,
        search = search,
        seed = seed
      ))$score
    )
  }
  best(search_tpe(40)) / best(search_random(40))
})
cat("TPE's best loss over random search's, after 40 trials\n")
print(round(tapply(ratio, runs[c("cohort", "learner")], mean), 4))
cat(sprintf(
  "mean %.4f (standard error %.4f); TPE is better in %d of %d runs\n",
  mean(ratio),
  sd(ratio) / sqrt(length(ratio)),
  sum(ratio < 1),
  length(ratio)
))
