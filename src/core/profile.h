/* What an audit needs to know of a table, in time linear in its cells. */
#ifndef PG_CORE_PROFILE_H
#define PG_CORE_PROFILE_H
#include "core/context.h"
#include "core/table.h"

/* Of one column's observed values. A flag is 0 or 1, so that R gets one matrix. */
typedef struct {
  double n_missing, lowest, highest;
  double is_whole;
  double is_monotone;   /* strictly, down the table */
  double has_few;       /* at most 20 distinct values */
  double separates;     /* no two classes' ranges meet */
  double gaps_are_pure; /* the rows with gaps are one class, and all of that class */
  double strength;      /* the share of its variance that the outcome explains */
  double n_highest, n_lowest;         /* the extremes' rows */
  double below_highest, above_lowest; /* the next values */
} pg_profile;

pg_profile pg_profile_of(const pg_column *column, const pg_outcome *y);

/* The rows that repeat an earlier one in every column and the outcome. */
pg_status pg_count_duplicates(pg_arena *arena, const pg_data *data, int *count);

#endif
