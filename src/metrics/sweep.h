/* The AUC of a growing set of rows, with a bootstrap band. */
#ifndef PG_METRICS_SWEEP_H
#define PG_METRICS_SWEEP_H
#include "metrics/measure.h"

typedef struct {
  pg_sample sample; /* in the order in which the rows join, with no NaN */
  pg_rows stops;    /* rising numbers of rows at which the AUC is wanted */
  const int *patient;
  int n_patients, n_draws;
  double level;
} pg_sweep;

/* Writes auc[stop], as pg_measure_auc defines it, and its percentile band low[stop] and
 * high[stop] over resamples of patients. They are NaN with only one class. */
pg_status pg_sweep_auc(const pg_context *context, const pg_sweep *sweep, double *auc,
                       double *low, double *high);

#endif
