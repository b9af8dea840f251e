#include "learners/svm/kernel.h"

/* A set's function is w . x. With w as a centre of weight 1 it costs one product. */
pg_status pg_simplify_expansion(pg_arena *arena, pg_expansion *expansion) {
  if (expansion->kernel.measure != PG_INNER_PRODUCT) return PG_OK;
  const pg_points *centres = &expansion->centres;
  const int n_sets = expansion->n_sets;
  pg_points normals;
  PG_TRY(pg_points_new(arena, n_sets, centres->dimensions, &normals));
  double *identity = PG_NEW(arena, double, (size_t)n_sets *n_sets);
  if (identity == NULL) return PG_NO_MEMORY;
  for (int set = 0; set < n_sets; set++) {
    const double *weights = expansion->weights + (size_t)set * centres->n;
    identity[(size_t)set * n_sets + set] = 1;
    for (int d = 0; d < centres->dimensions; d++) {
      double sum = 0;
      for (int i = 0; i < centres->n; i++)
        sum += weights[i] * *pg_coordinate(centres, i, d);
      *pg_coordinate(&normals, set, d) = (float)sum;
    }
  }
  expansion->centres = normals;
  expansion->weights = identity;
  return PG_OK;
}
