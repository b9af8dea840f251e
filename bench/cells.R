# The cells of the simulations in coverage.R and comparison.R.

cells <- expand.grid(
  prevalence = c(0.09, 0.25),
  auc = c(0.5, 0.65, 0.8),
  patients = c(126, 442, 2000)
)
cells$first_seed <- 1e5 * seq_len(nrow(cells))

repeatedly <- function(n, cell, f, ...) {
  results <- parallel::mclapply(cell$first_seed + 2 * seq_len(n), mc.cores = 2, function(seed) {
    tryCatch(f(seed, cell, ...), prognos_error = function(e) NULL)
  })
  do.call(rbind, results)
}

with_error <- function(happened) {
  sprintf("%.1f (%.1f)", 100 * mean(happened), 100 * sd(happened) / sqrt(length(happened)))
}
