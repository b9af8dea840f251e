# The default study against tuned peers on the same outer and inner splits, in real cohorts.
#   PROGNOS_DATA=folder Rscript bench/quality.R
# Figures are the Brier score, or for numbers the RMSE, over that of the cohort's best peer.

library(prognos)
source("bench/cohorts.R")
source("bench/peers.R")
options(cli.progress_show_after = Inf, width = 120)

settled_on <- c(
  "birthwt",
  "colon",
  "pima",
  "glaucoma",
  "biopsy",
  "pbc_stage",
  "bodyfat",
  "thoracic",
  "heart_failure",
  "vertebral",
  "support_stay"
)
sets <- list(
  "Cohorts that the defaults were settled on" = intersect(settled_on, names(cohorts)),
  "Cohorts kept back" = setdiff(names(cohorts), c(settled_on, "flchain"))
)

relative_error <- function(name) {
  data <- cohorts[[name]]()
  study_of <- function(learners) {
    event <- if (nlevels(data$y) == 2) levels(data$y)[2]
    run_study(y ~ ., data, learners, design = design_nested(repeats = 2), event = event, seed = 1)
  }
  study <- study_of(default_learners())
  for (peer in names(peers)) {
    study <- add_predictions(study, peer_predictions(peers[[peer]], study, data), peer)
  }
  error <- function(study, learners) {
    metric <- if (is.factor(data$y)) "brier" else "rmse"
    setNames(tidy(assess(study, metrics = metric, learners = learners))$estimate, learners)
  }
  six <- default_learners()[1:6]
  errors <- c(
    error(study, c("selected", "vote", names(peers))),
    without_vote = error(study_of(six), "selected")[[1]],
    stack_for_vote = error(study_of(c(six, list(learner_stack(six)))), "selected")[[1]]
  )
  errors / min(errors[names(peers)])
}

for (title in names(sets)) {
  table <- t(sapply(sets[[title]], relative_error))
  cat("\n", title, "\n", sep = "")
  print(round(rbind(table, mean = colMeans(table)), 3))
}
