/* Two-class C-SVM with a linear or Gaussian kernel.
 *
 * Its margin is libsvm's decision value standardised over the real training rows. The
 * calibrator is learned on inner fits and applied to a refit, and raw decision values
 * change in level and scale between the two, most of all at a low cost.
 *
 * Settings: `kernel`, `cost`, and `gamma` or `relative_gamma` (gamma times the columns).
 * Model: `kernel`, `gamma`, `offset`, and the centres' `rows` and `weights`. */
#include <math.h>
#include <string.h>

#include "learners/learners.h"
#include "learners/paths.h"
#include "learners/svm/solver.h"

typedef struct {
  pg_expansion expansion;
  double *offset; /* [set] */
} margins;

static pg_status read_kernel(const pg_record *settings, int n_columns, pg_kernel *out) {
  if (strcmp(pg_text(settings, "kernel"), "linear") == 0) {
    *out = (pg_kernel){PG_INNER_PRODUCT, 0};
    return PG_OK;
  }
  double gamma = pg_number(settings, "gamma");
  if (isnan(gamma)) gamma = pg_number(settings, "relative_gamma") / n_columns;
  *out = (pg_kernel){PG_SQUARED_DISTANCE, (float)fmin(gamma, 1e30)};
  return gamma >= 0 ? PG_OK : PG_MALFORMED;
}

/* Drops the rows that have no weight in any set. */
static pg_status keep_support(pg_arena *arena, const pg_points *points, double *weights,
                              pg_expansion *out) {
  const size_t n = points->n, n_sets = out->n_sets;
  int *support = PG_NEW(arena, int, n);
  if (support == NULL) return PG_NO_MEMORY;
  int n_support = 0;
  for (int i = 0; i < points->n; i++) {
    bool is_used = false;
    for (size_t set = 0; set < n_sets; set++) is_used |= weights[set * n + i] != 0;
    if (is_used) support[n_support++] = i;
  }
  for (size_t set = 0; set < n_sets; set++) {
    for (int k = 0; k < n_support; k++) {
      weights[set * n_support + k] = weights[set * n + support[k]];
    }
  }
  out->weights = weights;
  PG_TRY(pg_points_new(arena, n_support, points->dimensions, &out->centres));
  pg_points_gather(points, (pg_rows){support, n_support}, &out->centres);
  return pg_simplify_expansion(arena, out);
}

/* One set for each cost on the path, each started from the one before. */
static pg_status solve_path(const pg_context *context, pg_svm_solver *solver,
                            const pg_points *points, int n_real, const pg_path *path,
                            margins *out) {
  const size_t n = points->n;
  double *weights = PG_NEW(context->arena, double, n * path->n_stops);
  double *fitted = PG_NEW(context->arena, double, n);
  out->offset = PG_NEW(context->arena, double, path->n_stops);
  if (context->arena->exhausted) return PG_NO_MEMORY;
  out->expansion.n_sets = path->n_stops;
  PG_TRY(read_kernel(path->settings, points->dimensions, &out->expansion.kernel));
  PG_TRY(pg_svm_set_kernel(context, solver, out->expansion.kernel));

  for (int set = 0; set < path->n_stops; set++) {
    double *own = weights + set * n;
    PG_TRY(pg_svm_solve(context, solver, path->stops[set].key, own, fitted));
    const pg_moments moments = pg_moments_of(fitted, n_real);
    const double spread = sqrt(moments.squares / n_real);
    const double factor = spread > 1e-9 ? 1 / spread : 0;
    for (size_t i = 0; i < n; i++) own[i] *= factor;
    out->offset[set] = -moments.mean * factor;
  }
  return keep_support(context->arena, points, weights, &out->expansion);
}

static pg_status evaluate(const pg_context *context, const margins *model,
                          const pg_points *x, double *out) {
  for (size_t set = 0; set < (size_t)model->expansion.n_sets; set++) {
    for (int i = 0; i < x->n; i++) out[set * x->n + i] = model->offset[set];
  }
  return pg_add_expansion(context, &model->expansion, x, out);
}

static pg_status score(const pg_context *context, pg_part *part, pg_candidates candidates,
                       double *scores) {
  pg_points train, test;
  pg_paths paths;
  pg_svm_solver *solver;
  PG_TRY(pg_points_from_table(context->arena, &part->train.x, &train));
  PG_TRY(pg_points_from_table(context->arena, &part->test, &test));
  PG_TRY(pg_find_paths(context->arena, candidates, "cost", NULL, &paths));
  PG_TRY(pg_svm_solver_new(context, &train, part->train.y.values, &solver));

  const size_t n = test.n;
  const pg_arena mark = *context->arena;
  for (const pg_path *path = paths.path; path < paths.path + paths.n; path++) {
    double *by_cost = PG_NEW(context->arena, double, n * path->n_stops);
    if (by_cost == NULL) return PG_NO_MEMORY;
    margins model;
    PG_TRY(solve_path(context, solver, &train, part->train.n_real, path, &model));
    PG_TRY(evaluate(context, &model, &test, by_cost));
    for (int set = 0; set < path->n_stops; set++) {
      memcpy(scores + path->stops[set].index * n, by_cost + set * n, n * sizeof *scores);
    }
    pg_arena_rewind(context->arena, mark);
  }
  return PG_OK;
}

static pg_status fit(const pg_context *context, pg_part *part, const pg_record *settings,
                     pg_record *model) {
  pg_points train;
  pg_svm_solver *solver;
  margins fitted;
  const pg_keyed cost = {pg_number(settings, "cost"), 0};
  PG_TRY(pg_points_from_table(context->arena, &part->train.x, &train));
  PG_TRY(pg_svm_solver_new(context, &train, part->train.y.values, &solver));
  PG_TRY(solve_path(context, solver, &train, part->train.n_real,
                    &(pg_path){settings, &cost, 1}, &fitted));

  const pg_expansion *expansion = &fitted.expansion;
  pg_put_text(model, "kernel",
              expansion->kernel.measure == PG_INNER_PRODUCT ? "linear" : "rbf");
  pg_put_number(model, "gamma", expansion->kernel.gamma);
  pg_put_number(model, "offset", fitted.offset[0]);
  double *weights = pg_put_doubles(model, "weights", expansion->centres.n);
  if (weights == NULL) return PG_NO_MEMORY;
  memcpy(weights, expansion->weights, expansion->centres.n * sizeof *weights);
  return pg_points_save(&expansion->centres, model);
}

static pg_status predict(const pg_context *context, const pg_record *model,
                         const pg_table *x, double *scores) {
  const int n = (int)pg_length(model, "weights");
  double offset = pg_number(model, "offset");
  margins saved = {{.weights = pg_doubles(model, "weights", n), .n_sets = 1}, &offset};
  if (saved.expansion.weights == NULL || isnan(offset)) return PG_MALFORMED;
  pg_points targets;
  PG_TRY(read_kernel(model, x->n_columns, &saved.expansion.kernel));
  PG_TRY(
      pg_points_load(context->arena, model, n, x->n_columns, &saved.expansion.centres));
  PG_TRY(pg_points_from_table(context->arena, x, &targets));
  return evaluate(context, &saved, &targets, scores);
}

const pg_learner pg_learner_svm = {.name = "svm",
                                   .predicts = {[PG_BINARY] = true},
                                   .gives_margins = true,
                                   .score = score,
                                   .fit = fit,
                                   .predict = predict};
