/* Extreme values that are no measurements: codes for missing, and slips. Each rule asks
 * how likely the column's own tail makes them, so a skewed marker may reach far. */
#ifndef PG_AUDIT_EXTREMES_H
#define PG_AUDIT_EXTREMES_H
#include "audit/profile.h"

/* Each is NaN if there is none.
 *   codes_to, codes_from  the values up to the one, and from the other, are codes
 *   inner_code            a code that real values lie beyond
 *   wild_to, wild_from    likewise, values that outweigh all the others together */
#define PG_EACH_EXTREMES_FIELD(FIELD) \
  FIELD(codes_to)                     \
  FIELD(codes_from)                   \
  FIELD(inner_code)                   \
  FIELD(wild_to)                      \
  FIELD(wild_from)

typedef struct {
  PG_EACH_EXTREMES_FIELD(PG_DECLARE_DOUBLE)
} pg_extremes;

pg_extremes pg_find_extremes(const double *values, int n);

#endif
