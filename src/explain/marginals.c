#include "explain/marginals.h"

#include "core/numeric.h"
#include "core/sort.h"
#include "prep/columns.h"

enum { FEW_VALUES = 10, MOST_SLICES = 20, LEAST_SLICE = 5, BINS = 4 };

static void put_distinct(const pg_keyed *sorted, int n, double *values, double *counts,
                         pg_record *out) {
  size_t k = 0;
  for (int i = 0; i < n; i++) {
    if (i == 0 || sorted[i].key != values[k - 1]) values[k++] = sorted[i].key;
    counts[k - 1]++;
  }
  pg_put_copy(out, "values", values, k);
  pg_put_copy(out, "counts", counts, k);
}

static void put_slices(const pg_keyed *sorted, int n, double *values, double *counts,
                       pg_record *out) {
  const size_t n_slices = pg_min(MOST_SLICES, n / LEAST_SLICE);
  for (size_t k = 0, first = 0; k < n_slices; k++) {
    const size_t end = (k + 1) * n / n_slices;
    for (size_t i = first; i < end; i++) values[k] += sorted[i].key - sorted[first].key;
    counts[k] = (double)(end - first);
    values[k] = sorted[first].key + values[k] / counts[k];
    first = end;
  }
  pg_put_copy(out, "values", values, n_slices);
  pg_put_copy(out, "counts", counts, n_slices);
}

/* Quartiles (type 7), or equal widths where those leave one bin. Bins are closed above.
 */
static void put_bins(const pg_keyed *sorted, int n, pg_record *out) {
  const double lowest = sorted[0].key, highest = sorted[n - 1].key;
  double cuts[BINS + 1] = {lowest}, counts[BINS] = {0};
  int n_bins = 0;
  for (int k = 1; k <= BINS; k++) {
    const double at = (n - 1.0) * k / BINS, below = sorted[(int)at].key;
    const double cut = below + (at - floor(at)) * (sorted[(int)ceil(at)].key - below);
    if (cut > cuts[n_bins]) cuts[++n_bins] = cut;
  }
  if (n_bins < 2) {
    n_bins = highest > lowest ? BINS : 1;
    for (int k = 1; k <= n_bins; k++)
      cuts[k] = highest - (highest - lowest) * (n_bins - k) / n_bins;
  }
  bool is_whole = true;
  for (int i = 0, bin = 0; i < n; i++) {
    while (bin < n_bins - 1 && sorted[i].key > cuts[bin + 1]) bin++;
    counts[bin]++;
    is_whole = is_whole && sorted[i].key == floor(sorted[i].key);
  }
  pg_put_copy(out, "cuts", cuts, n_bins + 1);
  pg_put_copy(out, "bin_counts", counts, n_bins);
  pg_put_number(out, "whole", is_whole);
}

pg_status pg_summarise_column(const pg_context *context, const pg_column *column,
                              int n_rows, pg_record *out) {
  pg_arena *arena = context->arena;
  double *observed = PG_NEW(arena, double, n_rows);
  double *values = PG_NEW(arena, double, column->n_levels + MOST_SLICES);
  double *counts = PG_NEW(arena, double, column->n_levels + MOST_SLICES);
  if (arena->exhausted) return PG_NO_MEMORY;
  const int n = pg_observed(column->values, n_rows, observed);
  for (int i = 0; column->kind != PG_NUMBER && i < n; i++)
    observed[i] = floor(observed[i]);
  const pg_keyed *sorted = pg_sorted(arena, observed, n);
  if (sorted == NULL) return PG_NO_MEMORY;
  const bool is_sliced =
      column->kind == PG_NUMBER && pg_has_more_values(observed, n, FEW_VALUES);
  (is_sliced ? put_slices : put_distinct)(sorted, n, values, counts, out);
  pg_put_number(out, "is_sliced", is_sliced);
  pg_put_number(out, "missing", n_rows - n);
  if (column->kind == PG_NUMBER && n > 0) put_bins(sorted, n, out);
  return out->arena->exhausted ? PG_NO_MEMORY : PG_OK;
}
