/* The one resampling loop. A task tunes every pipeline on the inner folds of its training
 * rows, refits the chosen candidates on all of them, and predicts its test rows or keeps
 * the models. Its result depends on the seed and the task alone, so any subset of tasks
 * may be run anywhere, on any number of threads. */
#ifndef PG_ENGINE_ENGINE_H
#define PG_ENGINE_ENGINE_H
#include "pipeline/combiner.h"

typedef struct {
  int key; /* names the task's random streams */
  pg_rows train, test;
  const int *inner_fold; /* [n_repeats][train.n], from 0 */
  int n_folds, n_repeats;
  bool keeps_models; /* then it has no test rows */
} pg_task;

typedef struct {
  const pg_combiner *combiner;
  const pg_record *settings;
  const int *members; /* positions among the pipelines */
  int n_members;
} pg_combination;

typedef struct {
  pg_data data;
  const pg_metric *metric;
  const pg_pipeline *pipelines;
  const pg_combination *combinations;
  const pg_task *tasks;
  int n_pipelines, n_combinations, n_tasks;
} pg_plan;

/* results[task] is an empty record with an arena of its own. It gets an item for each
 * pipeline and then each combination, with these fields:
 *
 *   inner_scores, chosen  of a pipeline; see pg_tuning
 *   state                 of a combination
 *   predictions           for the test rows; NaN after a failure
 *   model                 of a pipeline, if the task keeps models; see model.h
 *   failed                1 if there is no usable fit */
pg_status pg_run_plan(const pg_context *context, const pg_plan *plan, pg_record *results);

#endif
