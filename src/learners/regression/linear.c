#include "learners/regression/linear.h"

#include "core/numeric.h"

/* 0 unless the column has exactly two values. */
static double gap_of_two_values(const double *values, int n) {
  double other = values[0];
  for (int i = 1; i < n; i++) {
    if (values[i] == values[0] || values[i] == other) continue;
    if (other != values[0]) return 0;
    other = values[i];
  }
  return fabs(other - values[0]);
}

pg_status pg_design_new(const pg_context *context, const pg_table *x, const pg_outcome *y,
                        pg_standardising standardising, pg_design *out) {
  pg_arena *arena = context->arena;
  const int n = x->n_rows, p = x->n_columns;
  const size_t stride = pg_round_up(n, 8); /* keeps every column aligned */
  const double **columns = PG_NEW(arena, const double *, p + 1);
  double *values = PG_NEW(arena, double, stride *(p + 1));
  *out = (pg_design){.problem = {columns, n, p + 1, y->values, NULL},
                     .centre = PG_NEW(arena, double, p),
                     .spread = PG_NEW(arena, double, p)};
  if (arena->exhausted) return PG_NO_MEMORY;

  columns[0] = values;
  for (int i = 0; i < n; i++) values[i] = 1;
  for (int j = 0; j < p; j++) {
    PG_TRY(pg_check_in(context));
    const double *raw = x->columns[j].values;
    const pg_moments moments = pg_moments_of(raw, n);
    if (moments.n < n || !isfinite(moments.squares)) return PG_FIT_FAILED;
    const double gap = standardising == PG_BY_DEVIATION ? 0 : gap_of_two_values(raw, n);
    const double spread = gap > 0 ? gap / 2 : sqrt(moments.squares / n);
    out->centre[j] = moments.mean;
    out->spread[j] = spread > 0 ? spread : 1;
    columns[j + 1] = values += stride;
    const double factor = 1 / out->spread[j];
    for (int i = 0; i < n; i++) values[i] = (raw[i] - moments.mean) * factor;
  }
  return PG_OK;
}

double *pg_null_coefficients(pg_arena *arena, const pg_design *design) {
  const pg_regression *problem = &design->problem;
  double *beta = PG_NEW(arena, double, problem->n_columns);
  if (beta != NULL)
    beta[0] = pg_logit(pg_moments_of(problem->target, problem->n_rows).mean);
  return beta;
}

pg_status pg_linear_save(const pg_design *design, const double *beta, pg_record *model) {
  const int p = design->problem.n_columns - 1;
  double *intercept = pg_put_doubles(model, "intercept", 1);
  double *coefficients = pg_put_doubles(model, "coefficients", p);
  if (model->arena->exhausted) return PG_NO_MEMORY;
  *intercept = beta[0];
  for (int j = 0; j < p; j++) {
    coefficients[j] = beta[j + 1] / design->spread[j];
    *intercept -= coefficients[j] * design->centre[j];
  }
  return isfinite(*intercept) ? PG_OK : PG_FIT_FAILED;
}

/* Plain loops, so that a row's risk has the same last bits in any batch. */
pg_status pg_linear_predict(const pg_context *context, const pg_record *model,
                            const pg_table *x, double *risks) {
  (void)context;
  const double intercept = pg_number(model, "intercept");
  const double *coefficients = pg_doubles(model, "coefficients", x->n_columns);
  if (isnan(intercept) || coefficients == NULL) return PG_MALFORMED;
  for (int i = 0; i < x->n_rows; i++) risks[i] = intercept;
  for (int j = 0; j < x->n_columns; j++) {
    const double coefficient = coefficients[j], *values = x->columns[j].values;
    if (coefficient == 0) continue;
    for (int i = 0; i < x->n_rows; i++) risks[i] += coefficient * values[i];
  }
  for (int i = 0; i < x->n_rows; i++) risks[i] = pg_expit(risks[i]);
  return PG_OK;
}
