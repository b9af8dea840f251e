/* Generalised linear models with a canonical link, by maximum likelihood. */
#ifndef PG_CORE_GLM_H
#define PG_CORE_GLM_H
#include "core/context.h"

typedef enum {
  PG_BINOMIAL, /* targets are in [0, 1] */
  PG_GAUSSIAN,
  PG_POISSON,
  PG_POSITIVE_POISSON /* truncated at zero */
} pg_family;

typedef struct {
  pg_family family;
  const double *const *columns; /* an intercept is a column of ones */
  int n_rows, n_columns;
  const double *target;
  const double *offset; /* added to the linear predictor; may be NULL */
} pg_regression;

/* By row, at some coefficients. */
typedef struct {
  double *linear, *residual, *weight;
} pg_working_rows;

pg_status pg_working_rows_new(pg_arena *arena, int n_rows, pg_working_rows *out);

/* The expected outcome at a value of the linear predictor. */
double pg_family_mean(pg_family family, double linear);

void pg_linear_predictor(const pg_regression *problem, const double *beta, double *out);

/* Fills `rows` and returns minus the log likelihood, up to a constant. */
double pg_glm_loss(const pg_regression *problem, const double *beta,
                   const pg_working_rows *rows);

/* Writes the symmetric X' diag(weight) X into n_columns rows of `out`, `stride` apart. */
pg_status pg_weighted_gram(const pg_context *context, const pg_regression *problem,
                           const double *weight, double *out, size_t stride);

/* As pg_newton(). */
pg_status pg_glm_fit(const pg_context *context, const pg_regression *problem,
                     double *beta, double *last_variance);

#endif
