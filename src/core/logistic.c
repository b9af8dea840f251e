#include "core/logistic.h"

#include <string.h>

#include "core/cholesky.h"
#include "core/numeric.h"
#include "core/vector.h"

enum { TILE_ROWS = 512, MAX_STEPS = 30, MAX_HALVINGS = 30 };

/* Convergence is quadratic, so the step after one this small would be near 1e-10. Under
 * separation some row's log odds keep moving by about 1 a step. */
static const double SETTLED_LOG_ODDS = 1e-5;

void pg_log_odds(const pg_regression *problem, const double *beta, double *log_odds) {
  for (int first = 0; first < problem->n_rows; first += TILE_ROWS) {
    const int n = pg_min(TILE_ROWS, problem->n_rows - first);
    for (int i = first; i < first + n; i++) {
      log_odds[i] = problem->offset == NULL ? 0 : problem->offset[i];
    }
    for (int j = 0; j < problem->n_columns; j++) {
      if (beta[j] == 0) continue;
      pg_add_scaled(beta[j], problem->columns[j] + first, n, log_odds + first);
    }
  }
}

pg_status pg_weighted_gram(const pg_context *context, const pg_regression *problem,
                           const double *weight, double *out) {
  const size_t p = problem->n_columns;
  memset(out, 0, p * p * sizeof *out);
  double weighted[TILE_ROWS];
  for (int first = 0; first < problem->n_rows; first += TILE_ROWS) {
    const int n = pg_min(TILE_ROWS, problem->n_rows - first);
    for (int j = 0; j < problem->n_columns; j++) {
      if (j % 32 == 31) PG_TRY(pg_check_in(context));
      pg_multiply(weight + first, problem->columns[j] + first, n, weighted);
      pg_add_dots(weighted, problem->columns, j + 1, first, n, out + j * p);
    }
  }
  for (size_t j = 0; j < p; j++) {
    for (size_t k = 0; k < j; k++) out[k * p + j] = out[j * p + k];
  }
  return PG_OK;
}

typedef struct {
  double *log_odds, *previous_log_odds, *residual, *weight; /* by row */
  double *step, *hessian;
  double loss;
} newton;

static double evaluate(const pg_regression *problem, const double *beta, newton *state) {
  pg_log_odds(problem, beta, state->log_odds);
  return pg_logistic_terms(state->log_odds, problem->target, problem->n_rows,
                           state->residual, state->weight);
}

/* Moves beta along the step, backing off until the loss is no higher. */
static pg_status descend(const pg_regression *problem, newton *state, double *beta) {
  const double allowed = state->loss * (1 + 1e-10);
  double move = 1;
  for (int halvings = 0; halvings < MAX_HALVINGS; halvings++) {
    pg_add_scaled(move, state->step, problem->n_columns, beta);
    state->loss = evaluate(problem, beta, state);
    if (state->loss <= allowed) return PG_OK;
    move = -fabs(move) / 2;
  }
  return PG_FIT_FAILED;
}

static pg_status iterate(const pg_context *context, const pg_regression *problem,
                         newton *state, double *beta) {
  const int n = problem->n_rows, p = problem->n_columns;
  state->loss = evaluate(problem, beta, state);
  for (int steps = 0, first_rank = 0; steps < MAX_STEPS; steps++) {
    PG_TRY(pg_check_in(context));
    int rank;
    PG_TRY(pg_weighted_gram(context, problem, state->weight, state->hessian));
    PG_TRY(pg_cholesky(context, state->hessian, p, &rank));
    if (steps == 0) first_rank = rank;
    if (rank < first_rank) break; /* the weights of separated rows have vanished */

    memset(state->step, 0, p * sizeof(double));
    pg_add_dots(state->residual, problem->columns, p, 0, n, state->step);
    pg_cholesky_solve(state->hessian, p, state->step);
    memcpy(state->previous_log_odds, state->log_odds, n * sizeof(double));
    PG_TRY(descend(problem, state, beta));

    int i = 0;
    while (i < n && fabs(state->log_odds[i] - state->previous_log_odds[i]) <
                        SETTLED_LOG_ODDS * (1 + fabs(state->log_odds[i]))) {
      i++;
    }
    if (i == n) return PG_OK;
  }
  return PG_FIT_FAILED;
}

pg_status pg_logistic_fit(const pg_context *context, const pg_regression *problem,
                          double *beta) {
  pg_arena *arena = context->arena;
  const pg_arena mark = *arena;
  const size_t n = problem->n_rows, p = problem->n_columns;
  newton state = {.log_odds = PG_NEW(arena, double, n),
                  .previous_log_odds = PG_NEW(arena, double, n),
                  .residual = PG_NEW(arena, double, n),
                  .weight = PG_NEW(arena, double, n),
                  .step = PG_NEW(arena, double, p),
                  .hessian = PG_NEW(arena, double, p *p)};
  if (arena->exhausted) return PG_NO_MEMORY;
  const pg_status status = iterate(context, problem, &state, beta);
  pg_arena_rewind(arena, mark);
  return status;
}
