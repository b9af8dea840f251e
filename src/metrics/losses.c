/* Metrics that are the mean of a loss for each row. */
#include "core/numeric.h"
#include "metrics/metric.h"

/* A risk of exactly 0 or 1 that proves wrong would have an infinite log loss. */
static const double LEAST_RISK = 1e-8;

typedef double (*row_loss)(double truth, double risk);

static inline pg_estimate mean_loss(row_loss loss, const pg_outcome *truth,
                                    const double *risk) {
  const int n = truth->n_rows;
  double sum = 0, squares = 0;
  for (int i = 0; i < n; i++) {
    const double value = loss(truth->values[i], risk[i]);
    sum += value;
    squares += value * value;
  }
  const double mean = sum / n;
  return (pg_estimate){mean, n < 2 ? NAN : fmax(0, squares / n - mean * mean) / (n - 1)};
}

static double squared_error(double truth, double risk) {
  return (truth - risk) * (truth - risk);
}

static double surprise(double truth, double risk) {
  const double of_what_happened = truth * risk + (1 - truth) * (1 - risk);
  return -log(pg_clamp(of_what_happened, LEAST_RISK, 1));
}

static pg_status brier(pg_arena *arena, const pg_outcome *truth, const double *risk,
                       pg_estimate *out) {
  (void)arena;
  *out = mean_loss(squared_error, truth, risk);
  return PG_OK;
}

static pg_status log_loss(pg_arena *arena, const pg_outcome *truth, const double *risk,
                          pg_estimate *out) {
  (void)arena;
  *out = mean_loss(surprise, truth, risk);
  return PG_OK;
}

const pg_metric pg_brier = {.name = "brier", .evaluate = brier};
const pg_metric pg_log_loss = {.name = "log_loss", .evaluate = log_loss};
