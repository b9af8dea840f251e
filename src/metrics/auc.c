/* Area under the ROC curve: the share of (event, control) pairs in which the event scores
 * higher, a tie counting half, with the variance of DeLong, DeLong and Clarke-Pearson
 * (1988). Rows of equal score have equal placements, so one pass over blocks of ties in
 * rising order gives both. */
#include <math.h>

#include "core/sort.h"
#include "metrics/metric.h"

static pg_status evaluate(pg_arena *arena, const pg_outcome *truth, const double *score,
                          pg_estimate *out) {
  const int n = truth->n_rows;
  const pg_arena mark = *arena;
  const pg_keyed *order = pg_sorted(arena, score, n);
  if (order == NULL) return PG_NO_MEMORY;

  double events = 0, controls = 0; /* so far; pair counts overflow an int */
  double wins = 0, squared_wins = 0, squared_losses = 0;
  for (int start = 0, end = 0; start < n; start = end) {
    double tied_events = 0;
    do {
      tied_events += truth->values[order[end++].index];
    } while (end < n && order[end].key == order[start].key);
    const double tied_controls = (end - start) - tied_events;
    const double controls_below = controls + tied_controls / 2;
    const double events_below = events + tied_events / 2;
    wins += tied_events * controls_below;
    squared_wins += tied_events * controls_below * controls_below;
    squared_losses += tied_controls * events_below * events_below;
    events += tied_events;
    controls += tied_controls;
  }
  pg_arena_rewind(arena, mark);

  const double auc = wins / (events * controls); /* NaN with one class */
  const double of_events = squared_wins / (events * controls * controls) - auc * auc;
  const double of_controls =
      squared_losses / (controls * events * events) - (1 - auc) * (1 - auc);
  out->value = auc;
  out->variance = events < 2 || controls < 2
                      ? NAN
                      : fmax(0, of_events / (events - 1) + of_controls / (controls - 1));
  return PG_OK;
}

const pg_metric pg_auc = {
    .name = "auc", .higher_is_better = true, .ranks_only = true, .evaluate = evaluate};
