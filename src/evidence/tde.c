#include "evidence/tde.h"

pg_status pg_read_tde_settings(const pg_record *from, pg_tde_settings *out) {
  *out =
      (pg_tde_settings){pg_count(from, "population"),  pg_number(from, "weight"),
                        pg_number(from, "crossover"),  pg_number(from, "trigonometric"),
                        pg_count(from, "generations"), pg_count(from, "patience"),
                        pg_number(from, "tolerance")};
  const bool are_shares =
      out->crossover >= 0 && out->crossover <= 1 && out->trigonometric >= 0;
  return out->population >= 4 && out->weight > 0 && are_shares && out->generations >= 0 &&
                 out->generations < INT32_MAX && out->patience > 0 && out->tolerance >= 0
             ? PG_OK
             : PG_MALFORMED;
}

bool pg_trigonometric_factors(const double values[3], double factors[3]) {
  const double total = fabs(values[0]) + fabs(values[1]) + fabs(values[2]);
  if (total == 0 || !isfinite(total)) return false;
  for (int s = 0; s < 3; s++) factors[s] = 4.0 / 3 - 3 * (fabs(values[s]) / total);
  return true;
}
