/* A pipeline is steps, a learner and, where its scores are not yet risks, a calibrator:
 * one thing that is tuned, fitted and asked to predict. */
#ifndef PG_PIPELINE_PIPELINE_H
#define PG_PIPELINE_PIPELINE_H
#include "core/learner.h"
#include "core/step.h"

enum { PG_MAX_STAGES = 32 };

typedef struct {
  const pg_step *step;
  const pg_record *settings;
  int copies; /* at least 1 */
} pg_stage;

/* The steps in order, with one choice of their settings. */
typedef struct {
  pg_stage stages[PG_MAX_STAGES];
  int n_stages;
} pg_recipe;

/* Candidate c is recipe c / settings.n with the learner's settings c % settings.n. */
typedef struct {
  const pg_learner *learner;
  const pg_recipe *recipes;
  int n_recipes;
  pg_candidates settings;
} pg_pipeline;

static inline int pg_n_candidates(const pg_pipeline *pipeline) {
  return pipeline->n_recipes * pipeline->settings.n;
}

#endif
