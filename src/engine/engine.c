/* Tasks run in waves that bound the memory held by inner scores. Within a wave each phase
 * is one parallel loop over all the tasks, which keeps every thread busy. */
#include "engine/engine.h"

#include "engine/task.h"

static const double WAVE_BYTES = 128e6;

/* For the progress bar: an inner split fits every candidate, and a refit only one. */
enum { INNER_WORK = 3, REFIT_WORK = 1 };

typedef struct {
  const pg_task_run *run;
  int split;
} inner_job;

typedef struct {
  pg_task_run *runs;
  inner_job *inner_jobs;
} wave;

static int n_splits(const pg_task *task) { return task->n_folds * task->n_repeats; }

static pg_status fit_inner(const pg_context *context, void *shared, int index,
                           int worker) {
  (void)worker;
  const inner_job *job = &((const wave *)shared)->inner_jobs[index];
  PG_TRY(pg_fit_inner_split(context, job->run, job->split));
  context->control->work_done += INNER_WORK;
  return PG_OK;
}

static pg_status tune(const pg_context *context, void *shared, int index, int worker) {
  (void)worker;
  const pg_task_run *runs = ((const wave *)shared)->runs;
  const int n_pipelines = runs->plan->n_pipelines;
  return pg_tune_pipeline(context, &runs[index / n_pipelines], index % n_pipelines);
}

static pg_status finish(const pg_context *context, void *shared, int index, int worker) {
  (void)worker;
  PG_TRY(pg_finish_task(context, &((const wave *)shared)->runs[index]));
  context->control->work_done += REFIT_WORK;
  return PG_OK;
}

static pg_status run_wave(const pg_context *context, const pg_plan *plan,
                          const pg_task *tasks, int n_tasks, pg_record *results) {
  int n_inner = 0;
  for (int t = 0; t < n_tasks; t++) n_inner += n_splits(&tasks[t]);
  wave w = {PG_NEW(context->arena, pg_task_run, n_tasks),
            PG_NEW(context->arena, inner_job, n_inner)};
  if (context->arena->exhausted) return PG_NO_MEMORY;
  for (int t = 0, job = 0; t < n_tasks; t++) {
    PG_TRY(pg_begin_task(context->arena, plan, &tasks[t], &results[t], &w.runs[t]));
    for (int split = 0; split < n_splits(&tasks[t]); split++) {
      w.inner_jobs[job++] = (inner_job){&w.runs[t], split};
    }
  }
  PG_TRY(pg_parallel_for(context, n_inner, fit_inner, &w));
  PG_TRY(pg_parallel_for(context, n_tasks * plan->n_pipelines, tune, &w));
  return pg_parallel_for(context, n_tasks, finish, &w);
}

/* At least a task for each thread, and more while they fit. */
static int wave_size(const pg_context *context, const pg_plan *plan, int first) {
  int size = 0;
  for (double bytes = 0; first + size < plan->n_tasks; size++) {
    if (bytes > WAVE_BYTES && size % context->threads == 0) break;
    bytes += pg_task_bytes(plan, &plan->tasks[first + size]);
  }
  return size;
}

pg_status pg_run_plan(const pg_context *context, const pg_plan *plan,
                      pg_record *results) {
  for (int t = 0; t < plan->n_tasks; t++) {
    context->control->work_total += n_splits(&plan->tasks[t]) * INNER_WORK + REFIT_WORK;
  }
  const pg_arena mark = *context->arena;
  for (int first = 0, size; first < plan->n_tasks; first += size) {
    size = wave_size(context, plan, first);
    PG_TRY(run_wave(context, plan, plan->tasks + first, size, results + first));
    pg_arena_rewind(context->arena, mark);
  }
  return PG_OK;
}
