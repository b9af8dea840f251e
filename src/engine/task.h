/* The phases of one task, in the order in which they run. */
#ifndef PG_ENGINE_TASK_H
#define PG_ENGINE_TASK_H
#include "engine/engine.h"

typedef struct {
  const pg_plan *plan;
  const pg_task *task;
  pg_record *result;
  pg_inner_folds inner;
  int *held_out_rows; /* in the order of inner.truth */
  double **held_out;  /* [pipeline][inner split]; see pg_tune() */
  pg_tuning *tunings; /* [pipeline] */
  pg_record **items;  /* of the result */
} pg_task_run;

/* The memory that pg_begin_task() takes from its arena, roughly. */
double pg_task_bytes(const pg_plan *plan, const pg_task *task);

pg_status pg_begin_task(pg_arena *arena, const pg_plan *plan, const pg_task *task,
                        pg_record *result, pg_task_run *out);

/* Calls for different splits, and then for different pipelines, may run concurrently. */
pg_status pg_fit_inner_split(const pg_context *context, const pg_task_run *run,
                             int split);
pg_status pg_tune_pipeline(const pg_context *context, const pg_task_run *run,
                           int pipeline);

/* Refits, and then learns and applies the combinations. */
pg_status pg_finish_task(const pg_context *context, const pg_task_run *run);

#endif
