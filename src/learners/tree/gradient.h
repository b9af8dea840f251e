/* The gradients that boosting fits its next tree to. */
#ifndef PG_LEARNERS_TREE_GRADIENT_H
#define PG_LEARNERS_TREE_GRADIENT_H
#include "learners/tree/grower.h"

/* Each array is padded as the codes are. */
typedef struct {
  float *sign; /* +1 for an event, -1 for a control, 0 in the padding */
  float *log_odds;
  float *miss; /* scratch */
  int n_rows;
} pg_boosted_rows;

/* Writes each row's cell for the log loss: its residual, its curvature and a count of 1.
 * The first two are whole numbers of a unit that is as fine as their totals allow;
 * returns how many of them make 1. */
PG_DECLARE_KERNEL(float, pg_logistic_cells, const pg_boosted_rows *rows, pg_cell *cells);
#define pg_logistic_cells PG_DISPATCH(pg_logistic_cells)

#endif
