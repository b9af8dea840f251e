/* Choosing a pipeline's candidate from its inner held-out scores. */
#ifndef PG_PIPELINE_TUNING_H
#define PG_PIPELINE_TUNING_H
#include "metrics/measure.h"
#include "pipeline/calibrator.h"
#include "pipeline/inner.h"
#include "pipeline/search.h"

typedef struct {
  const pg_pipeline *pipeline;
  const pg_metric *metric;
  const pg_inner_folds *inner;
  pg_trials trials;
  double **held_out; /* [split][candidate][row of its fold][output], uncalibrated */

  /* [candidate]: the metric's mean over the folds, negated if higher is better; NaN if a
   * fit failed. */
  double *losses;
  int chosen; /* the first of the best; -1 if every candidate failed */
  pg_calibrator calibrator;
  /* The chosen candidate's inner held-out predictions, or NaN. Each fold's are calibrated
   * on the other folds, so they can be compared with any other pipeline's. */
  double *predictions;
} pg_tuning;

pg_status pg_tuning_new(const pg_context *context, const pg_pipeline *pipeline,
                        const pg_metric *metric, const pg_inner_folds *inner,
                        pg_tuning *out);

/* Where a candidate's scores for a split's fold go. */
double *pg_held_out(const pg_tuning *tuning, int split, int candidate);

/* Fills the losses of the candidates from `first` to the last that has been listed. */
pg_status pg_score_candidates(const pg_context *context, pg_tuning *tuning, int first);

/* With no inner splits, the first candidate is chosen. */
pg_status pg_choose_candidate(const pg_context *context, pg_tuning *tuning);

#endif
