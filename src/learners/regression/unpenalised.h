/* Regression by maximum likelihood. Where the likelihood has no maximum (classes are
 * separated, or there are more coefficients than rows) the fit is the posterior mode
 * under a weak normal prior. Model: a linear one, with `penalised` 1 in that case. */
#ifndef PG_LEARNERS_REGRESSION_UNPENALISED_H
#define PG_LEARNERS_REGRESSION_UNPENALISED_H
#include "learners/regression/linear.h"

pg_status pg_fit_regression(const pg_context *context, const pg_table *x,
                            const pg_outcome *y, pg_family family, pg_record *model);

#endif
