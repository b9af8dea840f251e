/* The candidates that one task tries for one pipeline: a grid, or trials drawn at random
 * and then by the tree-structured Parzen estimator. */
#ifndef PG_PIPELINE_SEARCH_H
#define PG_PIPELINE_SEARCH_H
#include "pipeline/pipeline.h"

/* Each array has room for all the pipeline's candidates. */
typedef struct {
  const pg_recipe **recipes; /* neighbours with the same steps have the same pointer */
  const pg_record **settings;
  double *values; /* of a search, [trial][dimension]; a choice is its position */
  int n;
  pg_arena arena; /* holds the trials' settings */
} pg_trials;

/* Lists the candidates that need no results: the grid, or the random trials. */
pg_status pg_open_trials(const pg_context *context, const pg_pipeline *pipeline,
                         pg_trials *out);

/* Adds a trial. losses[trials->n] are the earlier ones', lower being better, or NaN. */
pg_status pg_add_trial(const pg_context *context, const pg_pipeline *pipeline,
                       const double *losses, pg_trials *trials);

#endif
