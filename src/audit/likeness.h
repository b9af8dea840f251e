/* Are some rows more alike than different patients would be? */
#ifndef PG_AUDIT_LIKENESS_H
#define PG_AUDIT_LIKENESS_H
#include "audit/profile.h"

/* A key is one column, or two. Each row is compared with the last that had its value of
 * the key, and with the last that had a neighbouring value. A measurement makes both
 * pairs alike, if either; a patient's id makes only the first. The excess is the
 * difference of the two correlations, so it is near 0 unless the key marks clusters.
 *   n_values, n_tied  the key's values in the rows that were read, and those that repeat
 *   outcome_raw       the outcome's correlation between rows of one value
 *   outcome_excess    with outcome_z, that excess over its standard error
 *   mean_excess       over the other columns; with median_excess and mean_z
 *   n_fixed           other columns that vary between the key's values but not within
 *   n_fixed_numbers   those of them that are numbers with ten or more values */
#define PG_EACH_LIKENESS_FIELD(FIELD) \
  FIELD(n_values)                     \
  FIELD(n_tied)                       \
  FIELD(outcome_raw)                  \
  FIELD(outcome_excess)               \
  FIELD(outcome_z)                    \
  FIELD(mean_excess)                  \
  FIELD(median_excess)                \
  FIELD(mean_z)                       \
  FIELD(n_fixed)                      \
  FIELD(n_fixed_numbers)

typedef struct {
  PG_EACH_LIKENESS_FIELD(PG_DECLARE_DOUBLE)
} pg_likeness;

/* x's first column is the outcome. Key k is of the columns first[k] and second[k], which
 * may be the same. Writes out[n_keys]. */
pg_status pg_measure_likeness(const pg_context *context, const pg_table *x,
                              const int *first, const int *second, int n_keys,
                              pg_likeness *out);

/* Writes each query's k nearest other rows, 1 <= k < x->n_rows, and their distances, on
 * standardised columns with a missing value at the mean. */
pg_status pg_find_nearest_rows(const pg_context *context, const pg_table *x,
                               pg_rows queries, int k, int *nearest, double *distance);

#endif
