/* With few columns the quadratic is held as its Hessian, and moving a coefficient costs a
 * pass over the columns. With many it is held as working residuals, and a move costs a
 * pass over the rows. Losses and penalties here are sums over the rows, not means. */
#include "learners/regression/penalised.h"

#include <string.h>

#include "core/numeric.h"
#include "core/vector.h"

enum {
  MAX_HESSIAN_COLUMNS = 400,
  MAX_STEPS = 100,
  MAX_SWEEPS = 10000,
  MAX_HALVINGS = 30
};

/* Changes are measured as curvature * move^2 for each row: twice the fall in mean loss.
 */
static const double SWEEP_SETTLED = 1e-10, STEP_SETTLED = 1e-7;
/* A larger fall in lambda is taken in stages, which is faster than one leap. */
static const double LARGEST_FALL = 0.2;

struct pg_penalised {
  const pg_design *design;
  double alpha, lambda; /* where the path stands */
  double loss;
  double *beta, *start, *curvature;     /* by column */
  double *log_odds, *residual, *weight; /* by row, at beta */
  double *hessian, *slope;              /* with few columns; otherwise NULL */
  double *weighted;                     /* with many: [column][row] */
};

typedef struct {
  double lasso, ridge;
} penalty;

static void evaluate(pg_penalised *path) {
  const pg_regression *problem = &path->design->problem;
  pg_log_odds(problem, path->beta, path->log_odds);
  path->loss = pg_logistic_terms(path->log_odds, problem->target, problem->n_rows,
                                 path->residual, path->weight);
}

static double objective(const pg_penalised *path, penalty pen) {
  double total = path->loss;
  for (int j = 1; j < path->design->problem.n_columns; j++) {
    const double beta = path->beta[j];
    total += pen.lasso * fabs(beta) + pen.ridge * beta * beta / 2;
  }
  return total;
}

static pg_status approximate(const pg_context *context, pg_penalised *path) {
  const pg_regression *problem = &path->design->problem;
  const size_t p = problem->n_columns;
  memcpy(path->start, path->beta, p * sizeof(double));
  if (path->hessian == NULL) {
    /* A column is weighted when it first moves; under a lasso most never do. */
    for (size_t j = 0; j < p; j++) path->curvature[j] = NAN;
    return PG_OK;
  }
  PG_TRY(pg_weighted_gram(context, problem, path->weight, path->hessian));
  for (size_t j = 0; j < p; j++) {
    path->curvature[j] = path->hessian[j * p + j];
    path->slope[j] = 0;
  }
  pg_add_dots(path->residual, problem->columns, (int)p, 0, problem->n_rows, path->slope);
  return PG_OK;
}

/* Minimises the penalised quadratic over one coefficient, and returns the change. */
static double update(pg_penalised *path, int j, penalty pen) {
  const pg_regression *problem = &path->design->problem;
  const int n = problem->n_rows, p = problem->n_columns;
  const double *column = problem->columns[j];
  const double slope = path->hessian ? path->slope[j] : pg_dot(column, path->residual, n);
  if (path->beta[j] == 0 && fabs(slope) <= pen.lasso) return 0;

  if (path->hessian == NULL && isnan(path->curvature[j])) {
    pg_multiply(column, path->weight, n, path->weighted + (size_t)j * n);
    path->curvature[j] = pg_dot(column, path->weighted + (size_t)j * n, n);
  }
  const double curvature = path->curvature[j];
  if (curvature + pen.ridge <= 0) return 0;
  const double pull = slope + curvature * path->beta[j];
  const double shrunk = pull - pg_clamp(pull, -pen.lasso, pen.lasso);
  const double target = shrunk / (curvature + pen.ridge), move = target - path->beta[j];
  path->beta[j] = target;
  if (path->hessian) {
    pg_add_scaled(-move, path->hessian + (size_t)j * p, p, path->slope);
  } else {
    pg_add_scaled(-move, path->weighted + (size_t)j * n, n, path->residual);
  }
  return curvature * move * move;
}

/* Sweeps the non-zero coefficients until they settle, then checks all of them. */
static pg_status descend(const pg_context *context, pg_penalised *path, penalty pen) {
  const pg_regression *problem = &path->design->problem;
  const double settled = SWEEP_SETTLED * problem->n_rows;
  const bool slow_sweeps = (double)problem->n_rows * problem->n_columns > 1e5;
  bool every_column = true;
  for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
    if (slow_sweeps || sweep % 64 == 0) PG_TRY(pg_check_in(context));
    double largest = update(path, 0, (penalty){0, 0});
    for (int j = 1; j < problem->n_columns; j++) {
      if (!every_column && path->beta[j] == 0) continue;
      const double change = update(path, j, pen);
      if (change > largest) largest = change;
    }
    if (largest < settled && every_column) break;
    every_column = largest < settled;
  }
  return PG_OK;
}

static pg_status solve_at(const pg_context *context, pg_penalised *path, double lambda) {
  const int n = path->design->problem.n_rows, p = path->design->problem.n_columns;
  const penalty pen = {n * lambda * path->alpha, n * lambda * (1 - path->alpha)};
  path->lambda = lambda;
  for (int step = 0; step < MAX_STEPS; step++) {
    const double allowed = objective(path, pen) * (1 + 1e-10);
    PG_TRY(approximate(context, path));
    PG_TRY(descend(context, path, pen));
    double largest = 0;
    for (int j = 0; j < p; j++) {
      const double move = path->beta[j] - path->start[j];
      if (move != 0) largest = fmax(largest, path->curvature[j] * move * move);
    }
    evaluate(path);
    for (int halvings = 0; !(objective(path, pen) <= allowed); halvings++) {
      if (halvings == MAX_HALVINGS) return PG_FIT_FAILED;
      for (int j = 0; j < p; j++) path->beta[j] = (path->beta[j] + path->start[j]) / 2;
      evaluate(path);
    }
    if (largest < STEP_SETTLED * n) break;
  }
  return PG_OK;
}

pg_status pg_penalised_start(const pg_context *context, const pg_design *design,
                             double alpha, pg_penalised **out) {
  if (!(alpha >= 0 && alpha <= 1)) return PG_MALFORMED;
  pg_arena *arena = context->arena;
  const size_t n = design->problem.n_rows, p = design->problem.n_columns;
  const bool few_columns = p <= MAX_HESSIAN_COLUMNS && p <= n;
  pg_penalised *path = *out = PG_NEW(arena, pg_penalised, 1);
  if (path == NULL) return PG_NO_MEMORY;
  *path = (pg_penalised){.design = design,
                         .alpha = alpha,
                         .lambda = 1,
                         .beta = pg_null_coefficients(arena, design),
                         .start = PG_NEW(arena, double, p),
                         .curvature = PG_NEW(arena, double, p),
                         .log_odds = PG_NEW(arena, double, n),
                         .residual = PG_NEW(arena, double, n),
                         .weight = PG_NEW(arena, double, n),
                         .hessian = few_columns ? PG_NEW(arena, double, p *p) : NULL,
                         .slope = few_columns ? PG_NEW(arena, double, p) : NULL,
                         .weighted = few_columns ? NULL : PG_NEW(arena, double, n *p)};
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
