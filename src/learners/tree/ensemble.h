/* Saved trees whose leaves' values are added up.
 * Model: `edges` and `edge_start` (see pg_edges), `tree_start` for each tree and one
 * more, and for each node its `rule`, `left` and `value`. */
#ifndef PG_LEARNERS_TREE_ENSEMBLE_H
#define PG_LEARNERS_TREE_ENSEMBLE_H
#include "core/record.h"
#include "learners/tree/tree.h"

typedef struct {
  pg_tree tree;
  const float *value; /* [node][n_values] */
  int n_values;
} pg_valued_tree;

/* Copies a tree out of the grower that will overwrite it. */
pg_status pg_keep_tree(pg_arena *arena, pg_valued_tree grown, pg_valued_tree *out);

pg_status pg_ensemble_save(const pg_edges *edges, const pg_valued_tree *trees,
                           int n_trees, pg_record *model);

/* Writes sums[row][output], adding the trees in their order. A node has a value for each
 * output, or else only one, and then the trees take the outputs in turn. */
pg_status pg_ensemble_sum(const pg_context *context, const pg_record *model,
                          const pg_table *x, int width, double *sums, int *n_trees);

#endif
