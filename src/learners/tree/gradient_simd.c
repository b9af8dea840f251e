#include "learners/tree/gradient.h"

#include "learners/tree/totals.h"

float PG_KERNEL(pg_logistic_cells)(const pg_boosted_rows *rows, pg_cell *cells) {
  const pg_boosted_rows r = *rows; /* a local copy, which stores cannot alias */
  pg_vf missed = {0};
  for (int i = 0; i < r.n_rows; i += PG_LANES) {
    const pg_vf sign = pg_load_f(r.sign + i);
    const pg_vf for_truth = pg_min_f(sign * pg_load_f(r.log_odds + i), pg_all_f(40));
    const pg_vf miss = sign * sign / (1 + pg_exp_f(for_truth));
    pg_store_f(r.miss + i, miss);
    missed += miss;
  }
  /* No total of residuals or of curvatures exceeds the total missed. */
  float total = 1;
  for (int lane = 0; lane < PG_LANES; lane++) total += missed[lane];
  const float unit = 0x1p30F / total;

  for (int i = 0; i < r.n_rows; i += PG_LANES) {
    const pg_vf miss = pg_load_f(r.miss + i), scaled = miss * unit;
    pg_store_cells(cells + i, (pg_lane_totals){
                                  pg_truncate((scaled + 0.5F) * pg_load_f(r.sign + i)),
                                  pg_truncate(scaled * (1 - miss) + 0.5F), pg_all_i(1)});
  }
  return unit;
}
