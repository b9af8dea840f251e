/* Logistic regression by maximum likelihood. */
#ifndef PG_CORE_LOGISTIC_H
#define PG_CORE_LOGISTIC_H
#include "core/context.h"

typedef struct {
  const double *const *columns; /* an intercept is a column of ones */
  int n_rows, n_columns;
  const double *target; /* in [0, 1] */
  const double *offset; /* added to the log odds; may be NULL */
} pg_regression;

/* Writes log_odds[n_rows] for beta[n_columns]. */
void pg_log_odds(const pg_regression *problem, const double *beta, double *log_odds);

/* Writes the symmetric X' diag(weight) X into out[n_columns][n_columns]. */
pg_status pg_weighted_gram(const pg_context *context, const pg_regression *problem,
                           const double *weight, double *out);

/* Newton's method with step halving, from the beta given. The coefficient of a column
 * that earlier ones explain stays as it was. PG_FIT_FAILED means that there is no
 * maximum, as when the classes are separated. */
pg_status pg_logistic_fit(const pg_context *context, const pg_regression *problem,
                          double *beta);

#endif
