/* One pass tallies the values in buckets of equal width. A second gathers only the
 * buckets that hold a wanted rank, and selection does the rest. */
#include "core/order.h"

#include "core/numeric.h"
#include "core/sort.h"
#include "core/vector.h"

enum { MOST_BUCKETS = 2048, ROWS_A_BUCKET = 4 };

typedef struct {
  double excess; /* of its values over the lowest; then, of those in earlier buckets */
  int count, first_rank;
} bucket;

pg_extent pg_extent_of(const double *values, int n_rows) {
  pg_extent out = {.values = values, .n_rows = n_rows};
  out.n_observed = pg_find_range(values, n_rows, &out.lowest, &out.highest);
  return out;
}

static void tally(const pg_extent *column, pg_buckets layout, bucket *buckets,
                  uint16_t *places) {
  const double *values = column->values;
  for (int i = 0; i < column->n_rows; i++) {
    const int b = isnan(values[i]) ? layout.n : pg_bucket_of(layout, values[i]);
    places[i] = (uint16_t)b;
    buckets[b].count++;
    buckets[b].excess += values[i] - layout.lowest;
  }
  bucket before = {0, 0, 0};
  for (bucket *own = buckets; own < buckets + layout.n; own++) {
    const bucket whole = *own;
    *own = (bucket){before.excess, whole.count, before.count};
    before.excess += whole.excess;
    before.count += whole.count;
  }
}

static int bucket_with(const bucket *buckets, int n, int rank) {
  int first = 0;
  for (; n > 1; n -= n / 2)
    first += buckets[first + n / 2].first_rank <= rank ? n / 2 : 0;
  return first;
}

pg_status pg_find_ranked(pg_arena *arena, const pg_extent *column, pg_ranked *wanted,
                         int n) {
  const pg_arena mark = *arena;
  const pg_buckets layout =
      pg_lay_out_buckets(column->lowest, column->highest,
                         1 + pg_min(column->n_observed / ROWS_A_BUCKET, MOST_BUCKETS));
  bucket *buckets = PG_NEW(arena, bucket, layout.n + 1); /* the last is for gaps */
  double **ends = PG_NEW(arena, double *, layout.n + 1);
  uint16_t *places = PG_NEW(arena, uint16_t, column->n_rows);
  if (arena->exhausted) return PG_NO_MEMORY;
  tally(column, layout, buckets, places);
  for (int k = 0; k < n; k++) {
    const int b = bucket_with(buckets, layout.n, wanted[k].rank);
    if (ends[b] == NULL) ends[b] = PG_NEW(arena, double, buckets[b].count);
  }
  if (arena->exhausted) return PG_NO_MEMORY;
  for (int i = 0; i < column->n_rows; i++) {
    if (ends[places[i]] != NULL) *ends[places[i]]++ = column->values[i];
  }

  pg_ranked last = {.rank = -1}; /* values of lower rank stand before it */
  for (int k = 0; k < n; last = wanted[k++]) {
    const int b = bucket_with(buckets, layout.n, wanted[k].rank);
    const int first = buckets[b].first_rank, count = buckets[b].count;
    if (last.rank < first || last.rank > wanted[k].rank)
      last = (pg_ranked){first, 0, buckets[b].excess};
    const int n_rest = count - (last.rank - first), place = wanted[k].rank - last.rank;
    double *rest = ends[b] - n_rest;
    wanted[k].value = pg_select(rest, n_rest, place);
    wanted[k].excess_below = last.excess_below;
    for (int i = 0; i < place; i++) wanted[k].excess_below += rest[i] - layout.lowest;
  }
  pg_arena_rewind(arena, mark);
  return PG_OK;
}
