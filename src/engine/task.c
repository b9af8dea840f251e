#include "engine/task.h"

#include <math.h>

#include "core/random.h"
#include "pipeline/fitting.h"
#include "pipeline/model.h"

enum { REFIT = -1 };

static size_t width_of(const pg_plan *plan) { return pg_prediction_width(&plan->data.y); }

double pg_task_bytes(const pg_plan *plan, const pg_task *task) {
  double columns = 2;
  for (int p = 0; p < plan->n_pipelines; p++)
    columns += pg_n_candidates(&plan->pipelines[p]) + 1;
  return columns * task->train.n * task->n_repeats *
         (double)(width_of(plan) * sizeof(double));
}

/* Lists the training rows that are, or are not, in an inner split's fold. */
static int list_rows(const pg_task *task, int split, bool in_fold, int *rows) {
  const int *fold = task->inner_fold + (size_t)(split / task->n_folds) * task->train.n;
  int n = 0;
  for (int i = 0; i < task->train.n; i++) {
    if ((fold[i] == split % task->n_folds) == in_fold) rows[n++] = task->train.index[i];
  }
  return n;
}

static pg_status lay_out_inner_folds(pg_arena *arena, pg_task_run *run) {
  const pg_task *task = run->task;
  const int n_splits = task->n_folds * task->n_repeats;
  int *start = PG_NEW(arena, int, n_splits + 1);
  run->held_out_rows = PG_NEW(arena, int, (size_t)task->train.n * task->n_repeats);
  if (arena->exhausted) return PG_NO_MEMORY;
  for (int split = 0; split < n_splits; split++) {
    start[split + 1] =
        start[split] + list_rows(task, split, true, run->held_out_rows + start[split]);
  }
  run->inner = (pg_inner_folds){
      .start = start, .n_folds = task->n_folds, .n_repeats = task->n_repeats};
  return pg_outcome_take(arena, &run->plan->data.y,
                         (pg_rows){run->held_out_rows, start[n_splits]},
                         &run->inner.truth);
}

pg_status pg_begin_task(pg_arena *arena, const pg_plan *plan, const pg_task *task,
                        pg_record *result, pg_task_run *out) {
  const size_t n_splits = (size_t)task->n_folds * task->n_repeats, width = width_of(plan);
  const int n_items = plan->n_pipelines + plan->n_combinations;
  *out = (pg_task_run){.plan = plan,
                       .task = task,
                       .result = result,
                       .held_out = PG_NEW(arena, double *, n_splits * plan->n_pipelines),
                       .tunings = PG_NEW(arena, pg_tuning, plan->n_pipelines),
                       .items = PG_NEW(arena, pg_record *, n_items)};
  PG_TRY(lay_out_inner_folds(arena, out));
  for (int i = 0; i < n_items; i++) out->items[i] = pg_put_record(result, "");
  if (result->arena->exhausted) return PG_NO_MEMORY;

  const int *start = out->inner.start;
  for (int p = 0; p < plan->n_pipelines; p++) {
    const size_t n_candidates = pg_n_candidates(&plan->pipelines[p]);
    double *scores = PG_NEW(arena, double, start[n_splits] * n_candidates * width);
    out->tunings[p].predictions = PG_NEW(arena, double, start[n_splits] * width);
    out->tunings[p].scores = pg_put_doubles(out->items[p], "inner_scores", n_candidates);
    if (arena->exhausted || result->arena->exhausted) return PG_NO_MEMORY;
    for (size_t split = 0; split < n_splits; split++) {
      out->held_out[p * n_splits + split] = scores + start[split] * n_candidates * width;
    }
  }
  return PG_OK;
}

/* The only place where fits meet rows: the test rows' outcomes are not passed on. */
static pg_status serve_split(const pg_context *context, const pg_task_run *run, int split,
                             pg_rows train_rows, pg_rows test_rows, pg_request *requests,
                             int n_requests) {
  pg_data train;
  pg_table test;
  PG_TRY(pg_data_take(context->arena, &run->plan->data, train_rows, &train));
  PG_TRY(pg_table_take(context->arena, &run->plan->data.x, test_rows, &test));
  pg_context own = *context;
  own.seed = pg_seed_for(pg_seed_for(context->seed, run->task->key), split);
  return pg_serve_requests(&own, &train, &test, requests, n_requests);
}

static double **held_out_of(const pg_task_run *run, int pipeline) {
  return run->held_out + (size_t)pipeline * pg_n_inner_splits(&run->inner);
}

pg_status pg_fit_inner_split(const pg_context *context, const pg_task_run *run,
                             int split) {
  const pg_plan *plan = run->plan;
  int n_requests = 0;
  for (int p = 0; p < plan->n_pipelines; p++) n_requests += plan->pipelines[p].n_recipes;
  pg_request *requests = PG_NEW(context->arena, pg_request, n_requests), *next = requests;
  int *train = PG_NEW(context->arena, int, run->task->train.n);
  if (context->arena->exhausted) return PG_NO_MEMORY;

  const int *start = run->inner.start + split;
  const pg_rows test = {run->held_out_rows + start[0], start[1] - start[0]};
  for (int p = 0; p < plan->n_pipelines; p++) {
    const pg_pipeline *pipeline = &plan->pipelines[p];
    const size_t scores_a_recipe = width_of(plan) * test.n * pipeline->settings.n;
    for (int r = 0; r < pipeline->n_recipes; r++) {
      *next++ = (pg_request){.learner = pipeline->learner,
                             .recipe = &pipeline->recipes[r],
                             .candidates = pipeline->settings,
                             .scores = held_out_of(run, p)[split] + r * scores_a_recipe};
    }
  }
  const int n_train = list_rows(run->task, split, false, train);
  return serve_split(context, run, split, (pg_rows){train, n_train}, test, requests,
                     n_requests);
}

pg_status pg_tune_pipeline(const pg_context *context, const pg_task_run *run,
                           int pipeline) {
  return pg_tune(context, &run->plan->pipelines[pipeline], run->plan->metric, &run->inner,
                 held_out_of(run, pipeline), &run->tunings[pipeline]);
}

static size_t n_predictions(const pg_task_run *run) {
  return width_of(run->plan) * run->task->test.n;
}

static pg_status request_refit(const pg_task_run *run, int p, double *predictions,
                               pg_request *out) {
  const pg_pipeline *pipeline = &run->plan->pipelines[p];
  const pg_tuning *tuning = &run->tunings[p];
  const int chosen = tuning->chosen < 0 ? 0 : tuning->chosen;
  *out = (pg_request){
      .learner = pipeline->learner,
      .recipe = &pipeline->recipes[chosen / pipeline->settings.n],
      .candidates = {pipeline->settings.settings + chosen % pipeline->settings.n, 1},
      .scores = predictions,
      .failed = tuning->chosen < 0};
  pg_put_number(run->items[p], "chosen", tuning->chosen);
  if (!run->task->keeps_models) return PG_OK;
  pg_record *model = pg_put_record(run->items[p], "model");
  if (model == NULL) return PG_NO_MEMORY;
  return pg_model_begin(pipeline->learner, &tuning->calibrator, model, &out->members);
}

/* One missing prediction fails them all. */
static void close_item(const pg_task_run *run, int item, double *predictions,
                       bool failed) {
  const size_t n = n_predictions(run);
  for (size_t i = 0; i < n; i++) failed |= !isfinite(predictions[i]);
  for (size_t i = 0; failed && i < n; i++) predictions[i] = NAN;
  pg_put_number(run->items[item], "failed", failed);
}

static pg_status combine(const pg_context *context, const pg_task_run *run, int item,
                         double *const *predictions) {
  const pg_combination *combination =
      &run->plan->combinations[item - run->plan->n_pipelines];
  const int n = combination->n_members;
  const pg_tuning **tunings = PG_NEW(context->arena, const pg_tuning *, n);
  const double **inputs = PG_NEW(context->arena, const double *, n);
  pg_record *state = pg_put_record(run->items[item], "state");
  if (state == NULL || context->arena->exhausted) return PG_NO_MEMORY;
  for (int m = 0; m < n; m++) {
    tunings[m] = &run->tunings[combination->members[m]];
    inputs[m] = predictions[combination->members[m]];
  }
  const pg_members members = {&run->inner, run->plan->metric, tunings, n};
  const pg_combiner *combiner = combination->combiner;
  pg_status status = combiner->learn(context, &members, combination->settings, state);
  if (status == PG_OK)
    status = combiner->apply(state, inputs, n, n_predictions(run), predictions[item]);
  close_item(run, item, predictions[item], status == PG_FIT_FAILED);
  return status == PG_FIT_FAILED ? PG_OK : status;
}

pg_status pg_finish_task(const pg_context *context, const pg_task_run *run) {
  const int n_pipelines = run->plan->n_pipelines;
  const int n_items = n_pipelines + run->plan->n_combinations;
  pg_request *requests = PG_NEW(context->arena, pg_request, n_pipelines);
  double **predictions = PG_NEW(context->arena, double *, n_items);
  if (context->arena->exhausted) return PG_NO_MEMORY;
  for (int i = 0; i < n_items; i++) {
    predictions[i] = pg_put_doubles(run->items[i], "predictions", n_predictions(run));
    if (predictions[i] == NULL) return PG_NO_MEMORY;
    if (i < n_pipelines) PG_TRY(request_refit(run, i, predictions[i], &requests[i]));
  }
  PG_TRY(serve_split(context, run, REFIT, run->task->train, run->task->test, requests,
                     n_pipelines));

  for (int p = 0; p < n_pipelines; p++) {
    pg_calibrate(&run->tunings[p].calibrator, predictions[p], n_predictions(run));
    close_item(run, p, predictions[p], requests[p].failed);
  }
  for (int i = n_pipelines; i < n_items; i++)
    PG_TRY(combine(context, run, i, predictions));
  return run->result->arena->exhausted ? PG_NO_MEMORY : PG_OK;
}
