/* What the regressions share: a standardised design to fit on, and a model on the scale
 * of the columns as they came. Model: `intercept` and `coefficients`. */
#ifndef PG_LEARNERS_REGRESSION_LINEAR_H
#define PG_LEARNERS_REGRESSION_LINEAR_H
#include "core/logistic.h"
#include "core/record.h"
#include "core/table.h"

typedef struct {
  pg_regression problem;   /* column 0 is the intercept */
  double *centre, *spread; /* of the table's columns */
} pg_design;

typedef enum {
  PG_BY_DEVIATION,          /* divides by n, as glmnet does */
  PG_INDICATORS_BY_HALF_GAP /* two-valued columns are scaled as if they were balanced */
} pg_standardising;

pg_status pg_design_new(const pg_context *context, const pg_table *x, const pg_outcome *y,
                        pg_standardising standardising, pg_design *out);

/* The coefficients of the model with an intercept alone; NULL on failure. */
double *pg_null_coefficients(pg_arena *arena, const pg_design *design);

pg_status pg_linear_save(const pg_design *design, const double *beta, pg_record *model);
pg_status pg_linear_predict(const pg_context *context, const pg_record *model,
                            const pg_table *x, double *risks);

#endif
