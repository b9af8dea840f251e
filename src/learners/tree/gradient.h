/* The gradients that boosting fits its next trees to. */
#ifndef PG_LEARNERS_TREE_GRADIENT_H
#define PG_LEARNERS_TREE_GRADIENT_H
#include "learners/tree/grower.h"

typedef enum {
  PG_LOG_LOSS,
  PG_SOFTMAX_LOSS,
  PG_SQUARED_LOSS,
  PG_EXPONENTIAL_LOSS
} pg_boosting_loss;

/* Each array is [output][stride], but `is_row` is [stride]. */
typedef struct {
  float *target; /* +1 or -1 for a class, or a standardised number */
  float *score;
  float *residual, *curvature;
  float *is_row; /* 1, or 0 in the padding */
  size_t stride;
  int n_rows, width;
} pg_boosted_rows;

/* Fills every output's residuals (minus the gradient) and curvatures. */
PG_DECLARE_KERNEL(void, pg_find_gradients, pg_boosting_loss loss,
                  const pg_boosted_rows *rows);
#define pg_find_gradients PG_DISPATCH(pg_find_gradients)

/* Writes each row's cell for one output: its residual, its curvature and a count of 1.
 * The first two are whole numbers of a unit as fine as their totals allow; returns how
 * many of those make 1. */
PG_DECLARE_KERNEL(float, pg_fill_cells, const pg_boosted_rows *rows, int output,
                  pg_cell *cells);
#define pg_fill_cells PG_DISPATCH(pg_fill_cells)

/* Adds value[leaf[row]] to each row's score. `value` has at least 32 entries. */
PG_DECLARE_KERNEL(void, pg_add_leaf_values, const float *value, int n_nodes,
                  const int32_t *leaf, int n_rows, float *score);
#define pg_add_leaf_values PG_DISPATCH(pg_add_leaf_values)

#endif
