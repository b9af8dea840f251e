#include "learners/regression/penalised.h"

#include <math.h>
#include <string.h>

#include "core/vector.h"
#include "learners/regression/quadratic.h"

enum { MAX_STEPS = 100, MAX_HALVINGS = 30 };

/* Convergence is quadratic, so the change after one this small would be near 1e-11. */
static const double SETTLED = 1e-6;
/* A larger fall in lambda is taken in stages, which is faster than one leap. */
static const double LARGEST_FALL = 0.2;

struct pg_penalised {
  const pg_design *design;
  pg_quadratic *quadratic;
  double alpha, lambda; /* where the path stands */
  double *beta, *previous;
  double loss, *log_odds, *residual, *weight; /* at beta */
};

static void evaluate(pg_penalised *path) {
  const pg_regression *problem = &path->design->problem;
  pg_log_odds(problem, path->beta, path->log_odds);
  path->loss = pg_logistic_terms(path->log_odds, problem->target, problem->n_rows,
                                 path->residual, path->weight);
}

static double objective(const pg_penalised *path, pg_penalty penalty) {
  double total = path->loss;
  for (int j = 1; j < path->design->problem.n_columns; j++) {
    const double beta = path->beta[j];
    total += penalty.lasso * fabs(beta) + penalty.ridge * beta * beta / 2;
  }
  return total;
}

static pg_status solve_at(const pg_context *context, pg_penalised *path, double lambda) {
  const int n = path->design->problem.n_rows, p = path->design->problem.n_columns;
  const pg_penalty penalty = {n * lambda * path->alpha, n * lambda * (1 - path->alpha)};
  path->lambda = lambda;
  double change = INFINITY;
  for (int step = 0; step < MAX_STEPS && change > SETTLED; step++) {
    const double allowed = objective(path, penalty) * (1 + 1e-10);
    memcpy(path->previous, path->beta, p * sizeof(double));
    PG_TRY(pg_quadratic_minimise(context, path->quadratic, path->residual, path->weight,
                                 penalty, path->beta, &change));
    evaluate(path);
    for (int halvings = 0; !(objective(path, penalty) <= allowed); halvings++) {
      if (halvings == MAX_HALVINGS) return PG_FIT_FAILED;
      for (int j = 0; j < p; j++) path->beta[j] = (path->beta[j] + path->previous[j]) / 2;
      evaluate(path);
    }
  }
  return PG_OK;
}

pg_status pg_penalised_start(const pg_context *context, const pg_design *design,
                             double alpha, pg_penalised **out) {
  if (!(alpha >= 0 && alpha <= 1)) return PG_MALFORMED;
  pg_arena *arena = context->arena;
  const size_t n = design->problem.n_rows;
  pg_penalised *path = *out = PG_NEW(arena, pg_penalised, 1);
  if (path == NULL) return PG_NO_MEMORY;
  *path = (pg_penalised){.design = design,
                         .quadratic = pg_quadratic_new(arena, &design->problem),
                         .alpha = alpha,
                         .lambda = 1,
                         .beta = pg_null_coefficients(arena, design),
                         .previous = PG_NEW(arena, double, design->problem.n_columns),
                         .log_odds = PG_NEW(arena, double, n),
                         .residual = PG_NEW(arena, double, n),
                         .weight = PG_NEW(arena, double, n)};
  if (arena->exhausted) return PG_NO_MEMORY;
  evaluate(path);
  return PG_OK;
}

pg_status pg_penalised_solve(const pg_context *context, pg_penalised *path, double lambda,
                             pg_record *model) {
  if (!(lambda >= 0)) return PG_MALFORMED;
  while (path->lambda * LARGEST_FALL > fmax(lambda, 1e-6)) {
    PG_TRY(solve_at(context, path, path->lambda * LARGEST_FALL));
  }
  PG_TRY(solve_at(context, path, lambda));
  return pg_linear_save(path->design, path->beta, model);
}
