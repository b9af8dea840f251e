/* Choosing a pipeline's candidate from its inner held-out scores. */
#ifndef PG_PIPELINE_TUNING_H
#define PG_PIPELINE_TUNING_H
#include "metrics/metric.h"
#include "pipeline/calibrator.h"

/* A task's inner held-out rows, fold after fold and repeat after repeat. */
typedef struct {
  pg_outcome truth;
  const int *start; /* [n_folds * n_repeats + 1]: where each fold begins */
  int n_folds, n_repeats;
} pg_inner_folds;

static inline int pg_n_inner_splits(const pg_inner_folds *inner) {
  return inner->n_folds * inner->n_repeats;
}

typedef struct {
  double *scores; /* [candidate]: the metric's mean over the folds; NaN if a fit failed */
  int chosen;     /* the first of the best; -1 if every candidate failed */
  pg_calibrator calibrator;
  /* The chosen candidate's inner held-out predictions. Each fold's are calibrated on the
   * other folds, so they can be compared with any other pipeline's. */
  double *predictions;
} pg_tuning;

/* held_out[split] is [candidate][row of that fold]. The caller provides out->scores and
 * out->predictions. With no inner splits, the first candidate is chosen. */
pg_status pg_tune(const pg_context *context, const pg_pipeline *pipeline,
                  const pg_metric *metric, const pg_inner_folds *inner,
                  double *const *held_out, pg_tuning *out);

/* The first of the best of scores[n] that is not NaN, or -1. */
int pg_best_score(const pg_metric *metric, const double *scores, int n);

#endif
