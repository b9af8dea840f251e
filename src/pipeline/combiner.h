/* The interface of a combination of learners. It learns from its members' inner held-out
 * predictions and is applied to their refits' predictions, so it needs no fit of its own.
 * Taking the best member, the study's "selected", is one. */
#ifndef PG_PIPELINE_COMBINER_H
#define PG_PIPELINE_COMBINER_H
#include "pipeline/tuning.h"

typedef struct {
  const pg_inner_folds *inner;
  const pg_metric *metric;
  const pg_tuning *const *tunings;
  int n;
} pg_members;

typedef struct {
  const char *name;
  /* PG_FIT_FAILED if the members that it needs have failed. */
  pg_status (*learn)(const pg_context *context, const pg_members *members,
                     const pg_record *settings, pg_record *state);
  /* predictions[member] and `out` have n values. */
  pg_status (*apply)(const pg_record *state, const double *const *predictions,
                     int n_members, size_t n, double *out);
} pg_combiner;

/* NULL if there is none of that name. */
const pg_combiner *pg_find_combiner(const char *name);

#endif
