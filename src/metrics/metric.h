/* Measures of how well predictions match outcomes. */
#ifndef PG_METRICS_METRIC_H
#define PG_METRICS_METRIC_H
#include "core/table.h"

/* NaN where there is no estimate, as for the AUC of one class. */
typedef struct {
  double value;
  double variance; /* from the sampling of these rows, the predictions being fixed */
} pg_estimate;

typedef struct {
  const char *name;
  bool higher_is_better;
  bool ranks_only; /* unchanged by calibration */
  /* `predicted` has no NaN. Leaves the arena as it found it. */
  pg_status (*evaluate)(pg_arena *arena, const pg_outcome *truth, const double *predicted,
                        pg_estimate *out);
} pg_metric;

extern const pg_metric pg_auc, pg_brier, pg_log_loss;

/* NULL if there is none of that name. */
const pg_metric *pg_find_metric(const char *name);

/* As metric->evaluate(), but one missing prediction makes the estimate NaN: the rest of
 * the rows are never scored in its place. */
pg_status pg_evaluate(pg_arena *arena, const pg_metric *metric, const pg_outcome *truth,
                      const double *predicted, pg_estimate *out);

#endif
