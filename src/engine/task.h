/* The phases of one task, in the order in which they run. */
#ifndef PG_ENGINE_TASK_H
#define PG_ENGINE_TASK_H
#include "engine/engine.h"
#include "pipeline/tuning.h"

/* What a pipeline has come to in a task. */
typedef struct {
  pg_tuning tuning;
  pg_record *result;   /* its item there */
  pg_record *model;    /* if the task keeps models */
  double *predictions; /* for the test rows */
  bool failed;
} pg_entrant;

typedef struct {
  const pg_plan *plan;
  const pg_task *task;
  pg_inner_folds inner;
  int *held_out_rows;   /* in the order of inner.truth */
  pg_entrant *entrants; /* [pipeline] */
} pg_task_run;

/* Learners written in R are kept out of parallel loops, and get a pass of their own. */
static inline bool pg_is_in_pass(const pg_pipeline *pipeline, bool on_host) {
  return pipeline->learner != NULL && pipeline->learner->asks_host == on_host;
}

/* The memory that pg_begin_task() takes from its context's arena, roughly. */
double pg_task_bytes(const pg_plan *plan, const pg_task *task);

pg_status pg_begin_task(const pg_context *context, const pg_plan *plan,
                        const pg_task *task, pg_record *result, pg_task_run *out);

/* Calls for different splits, and then for different pipelines, may run concurrently. */
pg_status pg_fit_inner_split(const pg_context *context, const pg_task_run *run, int split,
                             bool on_host);
pg_status pg_tune_learner(const pg_context *context, const pg_task_run *run,
                          int pipeline);

pg_status pg_refit(const pg_context *context, const pg_task_run *run, bool on_host);

/* Tunes, learns and applies a combination, once its members are closed. */
pg_status pg_combine(const pg_context *context, const pg_task_run *run, int pipeline);

/* Completes the result of a pipeline. */
void pg_close_entrant(const pg_task_run *run, int pipeline);

#endif
