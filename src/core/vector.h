/* Double-precision kernels of the regression models. */
#ifndef PG_CORE_VECTOR_H
#define PG_CORE_VECTOR_H
#include "core/isa.h"

PG_DECLARE_KERNEL(double, pg_dot, const double *a, const double *b, int n);
#define pg_dot PG_DISPATCH(pg_dot)

/* out[k] += a . columns[k][first .. first + n), for k < n_columns. */
PG_DECLARE_KERNEL(void, pg_add_dots, const double *a, const double *const *columns,
                  int n_columns, int first, int n, double *out);
#define pg_add_dots PG_DISPATCH(pg_add_dots)

/* y += factor * x */
PG_DECLARE_KERNEL(void, pg_add_scaled, double factor, const double *x, int n, double *y);
#define pg_add_scaled PG_DISPATCH(pg_add_scaled)

/* out = a * b */
PG_DECLARE_KERNEL(void, pg_multiply, const double *a, const double *b, int n,
                  double *out);
#define pg_multiply PG_DISPATCH(pg_multiply)

/* out = exp(x), with x held between -200 and 200. */
PG_DECLARE_KERNEL(void, pg_exponentiate, const double *x, int n, double *out);
#define pg_exponentiate PG_DISPATCH(pg_exponentiate)

/* With risk = expit(log_odds): writes residual = target - risk and weight =
 * risk (1 - risk), and returns the summed cross-entropy. Targets are in [0, 1]. */
PG_DECLARE_KERNEL(double, pg_logistic_terms, const double *log_odds, const double *target,
                  int n, double *residual, double *weight);
#define pg_logistic_terms PG_DISPATCH(pg_logistic_terms)

#endif
