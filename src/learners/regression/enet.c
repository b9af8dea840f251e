/* The elastic net. Settings: `alpha` and `lambda`, which act on standardised columns as
 * glmnet's do. One warm path serves every lambda of an alpha. */
#include "learners/learners.h"
#include "learners/paths.h"
#include "learners/regression/penalised.h"

static pg_status score_path(const pg_context *context, const pg_design *design,
                            const pg_path *path, const pg_table *test, double *risks) {
  pg_penalised *solver;
  PG_TRY(
      pg_penalised_start(context, design, pg_number(path->settings, "alpha"), &solver));
  for (int stop = path->n_stops - 1; stop >= 0; stop--) {
    pg_record model = {.arena = context->arena};
    PG_TRY(pg_penalised_solve(context, solver, path->stops[stop].key, &model));
    PG_TRY(pg_linear_predict(context, &model, test,
                             risks + (size_t)path->stops[stop].index * test->n_rows));
  }
  return PG_OK;
}

static pg_status score(const pg_context *context, pg_part *part, pg_candidates candidates,
                       double *risks) {
  pg_design design;
  pg_paths paths;
  PG_TRY(
      pg_design_new(context, &part->train.x, &part->train.y, PG_BY_DEVIATION, &design));
  PG_TRY(pg_find_paths(context->arena, candidates, "lambda", NULL, &paths));
  const pg_arena mark = *context->arena;
  for (int i = 0; i < paths.n; i++) {
    PG_TRY(score_path(context, &design, &paths.path[i], &part->test, risks));
    pg_arena_rewind(context->arena, mark);
  }
  return PG_OK;
}

static pg_status fit(const pg_context *context, pg_part *part, const pg_record *settings,
                     pg_record *model) {
  pg_design design;
  pg_penalised *solver;
  PG_TRY(
      pg_design_new(context, &part->train.x, &part->train.y, PG_BY_DEVIATION, &design));
  PG_TRY(pg_penalised_start(context, &design, pg_number(settings, "alpha"), &solver));
  return pg_penalised_solve(context, solver, pg_number(settings, "lambda"), model);
}

const pg_learner pg_learner_enet = {.name = "enet",
                                    .predicts = {[PG_BINARY] = true},
                                    .score = score,
                                    .fit = fit,
                                    .predict = pg_linear_predict};
