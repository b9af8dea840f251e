/* Saved trees whose leaves' values are added up.
 * Model: `edges` and `edge_start` (see pg_edges), `tree_start` for each tree and one
 * more, and for each node its `rule`, `left` and `value`. */
#ifndef PG_LEARNERS_TREE_ENSEMBLE_H
#define PG_LEARNERS_TREE_ENSEMBLE_H
#include "core/record.h"
#include "learners/tree/tree.h"

typedef struct {
  pg_tree tree;
  const float *value; /* [node] */
} pg_valued_tree;

/* Copies a tree out of the grower that will overwrite it. */
pg_status pg_keep_tree(pg_arena *arena, pg_valued_tree grown, pg_valued_tree *out);

pg_status pg_ensemble_save(const pg_edges *edges, const pg_valued_tree *trees,
                           int n_trees, pg_record *model);

/* Writes each row's sum over the trees, added in their order. */
pg_status pg_ensemble_sum(const pg_context *context, const pg_record *model,
                          const pg_table *x, double *sums, int *n_trees);

#endif
