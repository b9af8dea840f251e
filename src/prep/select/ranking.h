/* Steps that rank the variables, for the `top` step to take from. */
#ifndef PG_PREP_SELECT_RANKING_H
#define PG_PREP_SELECT_RANKING_H
#include "prep/columns.h"

/* Their apply(). The state's `rank` is by column: from 1, or 0 for one that is forced in
 * or ruled out. */
static inline pg_status pg_apply_ranking(const pg_context *context,
                                         const pg_record *state, const pg_table *x,
                                         pg_table *out) {
  const int *rank = pg_ints(state, "rank", x->n_columns);
  if (rank == NULL) return PG_MALFORMED;
  PG_TRY(pg_table_share(context->arena, x, out));
  for (int j = 0; j < x->n_columns; j++) out->columns[j].rank = rank[j];
  return PG_OK;
}

#endif
