#include "learners/regression/linear.h"

#include <string.h>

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

pg_family pg_family_for(const pg_outcome *y, const pg_record *settings) {
  if (y->kind != PG_NUMERIC) return PG_BINOMIAL;
  return strcmp(pg_text(settings, "family"), "poisson") == 0 ? PG_POISSON : PG_GAUSSIAN;
}

static void fill_targets(const pg_outcome *y, double *targets, pg_design *design) {
  if (design->problem.family == PG_GAUSSIAN) {
    const pg_moments moments = pg_moments_of(y->values, y->n_rows);
    design->target_centre = moments.mean;
    if (moments.squares > 0) design->target_spread = sqrt(moments.squares / moments.n);
  }
  for (int k = 0; k < design->n_outputs; k++) {
    for (int i = 0; i < y->n_rows; i++) {
      *targets++ = (pg_target(y, i, k) - design->target_centre) / design->target_spread;
    }
  }
}

pg_status pg_design_new(const pg_context *context, const pg_table *x, const pg_outcome *y,
                        pg_family family, pg_standardising standardising,
                        pg_design *out) {
  pg_arena *arena = context->arena;
  const int n = x->n_rows, p = x->n_columns, width = pg_prediction_width(y);
  const size_t stride = pg_round_up(n, 8); /* keeps every column aligned */
  const double **columns = PG_NEW(arena, const double *, p + 1);
  double *values = PG_NEW(arena, double, (stride * (p + 1)));
  double *targets = PG_NEW(arena, double, ((size_t)n * width));
  *out = (pg_design){.problem = {family, columns, n, p + 1, targets, NULL},
                     .n_outputs = width,
                     .targets = targets,
                     .centre = PG_NEW(arena, double, p),
                     .spread = PG_NEW(arena, double, p),
                     .target_spread = 1};
  if (arena->exhausted) return PG_NO_MEMORY;

  fill_targets(y, targets, out);
  columns[0] = values;
  for (int i = 0; i < n; i++) values[i] = 1;
  for (int j = 0; j < p; j++) {
    PG_TRY(pg_check_in(context));
    const double *raw = x->columns[j].values;
    const pg_moments moments = pg_moments_of(raw, n);
    if (moments.n < n || !isfinite(moments.squares)) return PG_FIT_FAILED;
    const double gap =
        standardising != PG_INDICATORS_BY_HALF_GAP ? 0 : gap_of_two_values(raw, n);
    const double spread = gap > 0 ? gap / 2 : sqrt(moments.squares / n);
    out->centre[j] = moments.mean;
    out->spread[j] = spread > 0 && standardising != PG_UNSCALED ? spread : 1;
    columns[j + 1] = values += stride;
    const double factor = 1 / out->spread[j];
    for (int i = 0; i < n; i++) values[i] = (raw[i] - moments.mean) * factor;
  }
  return PG_OK;
}

double *pg_null_coefficients(pg_arena *arena, const pg_design *design) {
  const size_t n = design->problem.n_rows, p = design->problem.n_columns;
  double *beta = PG_NEW(arena, double, (p * design->n_outputs));
  if (beta == NULL || design->problem.family == PG_GAUSSIAN) return beta;
  const double first = pg_moments_of(design->targets, (int)n).mean;
  if (design->n_outputs == 1) {
    const double least = 0.5 / (double)n, mean = fmax(first, least);
    *beta = design->problem.family == PG_BINOMIAL ? pg_logit(fmin(mean, 1 - least))
                                                  : log(mean);
  }
  for (size_t k = 1; k < (size_t)design->n_outputs; k++) {
    beta[k * p] = log(pg_moments_of(design->targets + k * n, (int)n).mean / first);
  }
  return beta;
}

pg_status pg_linear_save(const pg_design *design, const double *beta, pg_record *model) {
  const size_t p = design->problem.n_columns - 1;
  pg_put_number(model, "family", design->problem.family);
  double *intercept = pg_put_doubles(model, "intercept", design->n_outputs);
  double *coefficients = pg_put_doubles(model, "coefficients", p * design->n_outputs);
  if (model->arena->exhausted) return PG_NO_MEMORY;
  for (int k = 0; k < design->n_outputs; k++, beta += p + 1, coefficients += p) {
    intercept[k] = design->target_centre + design->target_spread * beta[0];
    for (size_t j = 0; j < p; j++) {
      coefficients[j] = design->target_spread * beta[j + 1] / design->spread[j];
      intercept[k] -= coefficients[j] * design->centre[j];
    }
    if (!isfinite(intercept[k])) return PG_FIT_FAILED;
  }
  return PG_OK;
}

pg_status pg_linear_dissect(const pg_context *context, const pg_record *model,
                            const pg_table *x, int width, pg_anatomy *out) {
  (void)context;
  const int family = pg_count(model, "family");
  *out = (pg_anatomy){
      .kind = PG_LINEAR_SUM,
      .x = *x,
      .link = {pg_doubles(model, "intercept", width), 1, family, width > 1},
      .coefficients = pg_doubles(model, "coefficients", (size_t)x->n_columns * width)};
  const bool is_known = family >= 0 && family <= PG_POSITIVE_POISSON;
  return out->link.baseline && out->coefficients && is_known ? PG_OK : PG_MALFORMED;
}

/* Plain loops, so that a row's prediction has the same last bits in any batch. */
void pg_score_linear(const pg_anatomy *anatomy, int width, double *out) {
  const pg_table *x = &anatomy->x;
  const size_t n = x->n_rows, p = x->n_columns;
  for (int k = 0; k < width; k++) {
    for (size_t i = 0; i < n; i++) out[i * width + k] = 0;
    for (size_t j = 0; j < p; j++) {
      const double coefficient = anatomy->coefficients[k * p + j],
                   *values = x->columns[j].values;
      if (coefficient == 0) continue;
      for (size_t i = 0; i < n; i++) out[i * width + k] += coefficient * values[i];
    }
  }
  pg_apply_link(&anatomy->link, out, n, width, out);
}

pg_status pg_linear_predict(const pg_context *context, const pg_record *model,
                            const pg_table *x, int width, double *out) {
  pg_anatomy saved;
  PG_TRY(pg_linear_dissect(context, model, x, width, &saved));
  pg_score_linear(&saved, width, out);
  return PG_OK;
}
