#include "metrics/metric.h"

#include <math.h>
#include <string.h>

static const pg_metric *const METRICS[] = {&pg_auc, &pg_brier, &pg_log_loss, NULL};

const pg_metric *pg_find_metric(const char *name) {
  const pg_metric *const *metric = METRICS;
  while (*metric != NULL && strcmp((*metric)->name, name) != 0) metric++;
  return *metric;
}

pg_status pg_evaluate(pg_arena *arena, const pg_metric *metric, const pg_outcome *truth,
                      const double *predicted, pg_estimate *out) {
  *out = (pg_estimate){NAN, NAN};
  const size_t n = (size_t)truth->n_rows * pg_prediction_width(truth);
  for (size_t i = 0; i < n; i++) {
    if (isnan(predicted[i])) return PG_OK;
  }
  return metric->evaluate(arena, truth, predicted, out);
}
