#include "core/profile.h"

#include <string.h>

#include "core/keys.h"
#include "core/numeric.h"

typedef struct {
  double n, gaps, lowest, highest, sum;
} class_summary;

/* Returns the sum of squares about `origin`. A numeric outcome is one class. */
static double summarise(const double *values, const pg_outcome *y, double origin,
                        class_summary *classes) {
  for (int k = 0; k < pg_max(y->n_classes, 1); k++)
    classes[k] = (class_summary){0, 0, INFINITY, -INFINITY, 0};
  double squares = 0;
  for (int i = 0; i < y->n_rows; i++) {
    class_summary *own = &classes[y->n_classes > 0 ? (int)y->values[i] : 0];
    const double value = values[i];
    if (isnan(value)) {
      own->gaps++;
      continue;
    }
    own->n++;
    own->lowest = value < own->lowest ? value : own->lowest;
    own->highest = value > own->highest ? value : own->highest;
    own->sum += value - origin;
    squares += (value - origin) * (value - origin);
  }
  return squares;
}

static double squared_correlation(const double *values, const pg_outcome *y, double mean,
                                  double squares) {
  double n = 0, sum = 0, y_squares = 0, products = 0;
  for (int i = 0; i < y->n_rows; i++) {
    if (isnan(values[i])) continue;
    const double shifted = y->values[i] - y->values[0];
    n++;
    sum += shifted;
    y_squares += shifted * shifted;
    products += shifted * (values[i] - mean);
  }
  return products / squares * products / (y_squares - sum * sum / n);
}

static void compare_classes(const class_summary *classes, int n_classes,
                            pg_profile *out) {
  int n_seen = 0, n_with_gaps = 0;
  out->separates = 1;
  for (const class_summary *a = classes; a < classes + n_classes; a++) {
    n_seen += a->n > 0;
    n_with_gaps += a->gaps > 0;
    for (const class_summary *b = classes; b < a; b++) {
      if (a->lowest <= b->highest && b->lowest <= a->highest) out->separates = 0;
    }
  }
  out->gaps_are_pure = n_with_gaps == 1 && n_seen == n_classes - 1;
  if (n_classes == 0 || (n_seen < n_classes && out->gaps_are_pure == 0))
    out->separates = 0;
}

/* Each loop here ends at its first counter-example, so an ordinary column
 * costs little. */
static void look_for_counting(const double *values, int n, pg_profile *out) {
  int rising = 1, falling = 1;
  while (rising < n && values[rising] > values[rising - 1]) rising++;
  while (falling < n && values[falling] < values[falling - 1]) falling++;
  out->is_whole = pg_all_whole(values, n);
  out->is_monotone = rising == n || falling == n;
  out->has_few = !pg_has_more_values(values, n, 20);
}

/* A missing-value code is a whole number, so only such extremes are looked into. */
static void look_at_extremes(const double *values, int n, pg_profile *out) {
  out->below_highest = -INFINITY;
  out->above_lowest = INFINITY;
  if (out->highest != floor(out->highest) && out->lowest != floor(out->lowest)) return;
  for (int i = 0; i < n; i++) {
    out->n_highest += values[i] == out->highest;
    out->n_lowest += values[i] == out->lowest;
    if (values[i] < out->highest && values[i] > out->below_highest)
      out->below_highest = values[i];
    if (values[i] > out->lowest && values[i] < out->above_lowest)
      out->above_lowest = values[i];
  }
}

pg_profile pg_profile_of(const pg_column *column, const pg_outcome *y) {
  const double *values = column->values;
  int first = 0;
  while (first < y->n_rows - 1 && isnan(values[first])) first++;
  class_summary classes[PG_MAX_CLASSES];
  double squares = summarise(values, y, values[first], classes), sum = 0, between = 0;
  pg_profile out = {.lowest = INFINITY, .highest = -INFINITY};
  for (const class_summary *own = classes; own < classes + pg_max(y->n_classes, 1);
       own++) {
    out.n_missing += own->gaps;
    out.lowest = fmin(out.lowest, own->lowest);
    out.highest = fmax(out.highest, own->highest);
    sum += own->sum;
    if (own->n > 0) between += own->sum * own->sum / own->n;
  }
  const double shift = sum / (y->n_rows - out.n_missing);
  squares -= sum * shift;
  out.strength = y->n_classes > 0
                     ? (between - sum * shift) / squares
                     : squared_correlation(values, y, values[first] + shift, squares);
  compare_classes(classes, y->n_classes, &out);
  look_for_counting(values, y->n_rows, &out);
  look_at_extremes(values, y->n_rows, &out);
  return out;
}

static void add_to_hashes(const double *values, int n, uint64_t *hash) {
  for (int i = 0; i < n; i++) {
    uint64_t bits;
    memcpy(&bits, &values[i], sizeof bits);
    hash[i] = (hash[i] ^ (hash[i] >> 29) ^ bits ^ (bits >> 32)) * 0x9E3779B97F4A7C15U + 1;
  }
}

/* Stops counting at `enough`. */
static pg_status count_repeats(pg_arena *arena, const uint64_t *hash, int n, int enough,
                               int *count) {
  pg_keys seen;
  PG_TRY(pg_keys_new(arena, n, &seen));
  *count = 0;
  for (int i = 0; i < n && *count < enough; i++) {
    pg_place_key(&seen, hash[i]);
    *count = i + 1 - seen.n;
  }
  return PG_OK;
}

/* By a 64-bit hash of each row, whose collisions are too rare to matter to a count. The
 * first few columns often tell all the rows apart. */
pg_status pg_count_duplicates(pg_arena *arena, const pg_data *data, int *count) {
  enum { FEW_COLUMNS = 4 };
  const int n = data->y.n_rows;
  uint64_t *hash = PG_NEW(arena, uint64_t, n);
  if (hash == NULL) return PG_NO_MEMORY;
  add_to_hashes(data->y.values, n, hash);
  for (int j = 0; j < data->x.n_columns; j++) {
    if (j == FEW_COLUMNS) {
      PG_TRY(count_repeats(arena, hash, n, 1, count));
      if (*count == 0) return PG_OK;
    }
    add_to_hashes(data->x.columns[j].values, n, hash);
  }
  return count_repeats(arena, hash, n, n, count);
}
