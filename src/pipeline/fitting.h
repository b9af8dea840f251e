/* Fitting many pipelines on one training part. Steps that they have in common, up to the
 * first difference, are run once. */
#ifndef PG_PIPELINE_FITTING_H
#define PG_PIPELINE_FITTING_H
#include "pipeline/pipeline.h"

/* Asks for either scores or a model. With several copies of the training part, scores are
 * the mean over the copies, and a model has a member for each. */
typedef struct {
  const pg_learner *learner;
  const pg_recipe *recipe;
  pg_candidates candidates; /* only one, for a model */
  double *scores;           /* zeroed: [candidate][test row]; NaN if the fit fails */
  pg_record *members;       /* see model.h */
  /* NULL, or zeroed: the share of copies that keep each column, then each one's
   * gap flag */
  double *selected;
  bool failed; /* out */
} pg_request;

/* A fit that fails is recorded in its request, and is no failure of this call. What a fit
 * gives depends on the context's seed and its own request, never on the others. */
pg_status pg_serve_requests(const pg_context *context, const pg_data *train,
                            const pg_table *test, pg_request *requests, int n_requests);

/* Runs one recipe on *part, in the context's arena, and adds each step's state to
 * `states`. */
pg_status pg_prepare(const pg_context *context, const pg_recipe *recipe, pg_part *part,
                     pg_record *states);

#endif
