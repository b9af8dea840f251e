# How often the audit refuses a clean table or misses repeated patients, and how far what it lets
# pass can move an estimate. All tables are simulated.
#   Rscript bench/audit.R [clean tables] [first seed]

library(prognos)
`%||%` <- rlang::`%||%`
source("tests/testthat/helper-clinical.R")
settings <- c(tables = 5000, seed = 100001)
given <- as.integer(commandArgs(trailingOnly = TRUE))
settings[seq_along(given)] <- given

errors_of <- function(data) {
  found <- tidy(audit_cohort(y ~ ., data, design = design_holdout(inner = 2, inner_repeats = 1)))
  setdiff(found$problem[found$severity == "error"], "too few patients")
}

# A small table can happen to have no event, and is then not counted.
alarms <- lapply(settings[2] + seq_len(settings[1]), function(seed) {
  data <- clean_table(seed)
  if (length(unique(data$y)) > 1) errors_of(data)
})
alarms <- Filter(Negate(is.null), alarms)
cat(sprintf("False alarms: %d of %d clean tables\n", sum(lengths(alarms) > 0), length(alarms)))
print(table(unlist(alarms)))

forest_auc <- function(data, ...) {
  forest <- learner_forest(100, min_node = 5)
  study <- run_study(y ~ ., data, forest, design = design_nested(repeats = 1), seed = 1, ...)
  subset(tidy(study), learner == "forest" & metric == "auc")$estimate
}

# Sixty patients with four visits each and five numbers. The outcome is a coin's toss.
visits <- function(spread, has_id, is_sorted) {
  patient <- rep(1:60, each = 4)
  patient <- if (is_sorted) patient else sample(patient)
  x <- matrix(rnorm(300), 60)[patient, ] + rnorm(1200, sd = spread)
  data <- data.frame(x, y = sample(rep(0:1, 30))[patient], nummer = sample(1e4, 60)[patient])
  data[seq_len(6 + has_id)]
}

set.seed(settings[2])
cat("\nRepeated patients, 40 tables a line. The true AUC is 0.5.\n")
cases <- expand.grid(spread = c(0.1, 0.3, 0.5, 1), layout = c("id", "in order", "shuffled"))
print(cbind(
  cases,
  round(
    digits = 2,
    t(mapply(cases$spread, cases$layout, FUN = function(spread, layout) {
      figures <- replicate(40, {
        data <- visits(spread, layout == "id", layout == "in order")
        is_found <- "repeated patients" %in% errors_of(data)
        group <- if (is_found) c(".patient", "nummer")[1 + (layout == "id")]
        c(
          found = is_found,
          unchecked = forest_auc(data, keep = names(data)),
          advised = forest_auc(data, group = group, keep = names(data))
        )
      })
      rowMeans(figures)
    }))
  )
))

cat("\nA forest's AUC on noise, with 20 of 400 rows copied, less that without:\n")
rises <- replicate(200, {
  data <- data.frame(matrix(rnorm(2000), 400), y = 0:1)
  forest_auc(rbind(data, data[1:20, ])) - forest_auc(data)
})
cat(sprintf("%.3f (SE %.3f)\n", mean(rises), sd(rises) / sqrt(200)))
