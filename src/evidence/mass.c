#include "evidence/mass.h"

#include "core/numeric.h"
#include "core/random.h"

/* Sets with their masses in order of arrival, found again through an open hash table. */
typedef struct {
  int *set, n, room;
  double *mass;
  int *slots; /* a position from 1, or 0 */
  size_t mask;
} tally;

static pg_status tally_new(pg_arena *arena, int room, tally *out) {
  size_t mask = 1;
  while (mask < 2 * (size_t)room) mask = 2 * mask + 1;
  *out = (tally){PG_NEW(arena, int, room),     0,   room, PG_NEW(arena, double, room),
                 PG_NEW(arena, int, mask + 1), mask};
  return arena->exhausted ? PG_NO_MEMORY : PG_OK;
}

static pg_status add_mass(tally *t, int set, double mass) {
  if (set == 0 || mass == 0) return PG_OK;
  size_t slot = pg_random_bits(&(pg_random){set}) & t->mask;
  while (t->slots[slot] != 0 && t->set[t->slots[slot] - 1] != set)
    slot = (slot + 1) & t->mask;
  if (t->slots[slot] == 0) {
    if (t->n == t->room) return PG_FIT_FAILED;
    t->set[t->n] = set;
    t->slots[slot] = ++t->n;
  }
  t->mass[t->slots[slot] - 1] += mass;
  return PG_OK;
}

/* The agreement is summed, as 1 less a conflict near 1 would lose its digits. */
pg_status pg_combine_masses(const pg_context *context, pg_masses a, pg_masses b, int most,
                            pg_masses *out, double *agreement) {
  tally t;
  PG_TRY(tally_new(context->arena, (int)fmin((double)a.n * b.n, most), &t));
  for (int i = 0; i < a.n; i++) {
    PG_TRY(pg_check_in(context));
    for (int j = 0; j < b.n; j++)
      PG_TRY(add_mass(&t, a.set[i] & b.set[j], a.mass[i] * b.mass[j]));
  }
  *agreement = 0;
  for (int i = 0; i < t.n; i++) *agreement += t.mass[i];
  for (int i = 0; i < t.n; i++) t.mass[i] /= *agreement;
  *out = (pg_masses){t.set, t.mass, t.n};
  return PG_OK;
}

pg_status pg_discount_masses(pg_arena *arena, pg_masses m, int frame, double reliability,
                             pg_masses *out) {
  tally t;
  PG_TRY(tally_new(arena, m.n + 1, &t));
  for (int i = 0; i < m.n; i++) PG_TRY(add_mass(&t, m.set[i], reliability * m.mass[i]));
  PG_TRY(add_mass(&t, frame, 1 - reliability));
  *out = (pg_masses){t.set, t.mass, t.n};
  return PG_OK;
}

double pg_support_for(pg_masses m, pg_support kind, int set) {
  double total = 0;
  for (int i = 0; i < m.n; i++) {
    const int focal = m.set[i], shared = focal & set;
    const double shares[] = {
        [PG_BELIEF] = shared == focal,
        [PG_PLAUSIBILITY] = shared != 0,
        [PG_COMMONALITY] = shared == set,
        [PG_PIGNISTIC] = (double)__builtin_popcount(shared) / __builtin_popcount(focal)};
    total += m.mass[i] * shares[kind];
  }
  return fmin(total, 1);
}
