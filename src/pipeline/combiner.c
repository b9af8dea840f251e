#include "pipeline/combiner.h"

#include <math.h>
#include <string.h>

static pg_status learn_best(const pg_context *context, const pg_members *members,
                            const pg_record *settings, pg_record *state) {
  (void)settings;
  double *scores = PG_NEW(context->arena, double, members->n);
  if (scores == NULL) return PG_NO_MEMORY;
  for (int m = 0; m < members->n; m++) {
    const pg_tuning *tuning = members->tunings[m];
    scores[m] = tuning->chosen < 0 ? NAN : tuning->scores[tuning->chosen];
  }
  const int best = pg_best_score(members->metric, scores, members->n);
  pg_put_number(state, "member", best);
  return best < 0 ? PG_FIT_FAILED : PG_OK;
}

static pg_status apply_best(const pg_record *state, const double *const *predictions,
                            int n_members, size_t n, double *out) {
  const int best = pg_count(state, "member");
  if (best < 0 || best >= n_members) return PG_MALFORMED;
  memcpy(out, predictions[best], n * sizeof *out);
  return PG_OK;
}

static const pg_combiner COMBINERS[] = {{"best", learn_best, apply_best}};

const pg_combiner *pg_find_combiner(const char *name) {
  for (size_t i = 0; i < sizeof COMBINERS / sizeof *COMBINERS; i++) {
    if (strcmp(COMBINERS[i].name, name) == 0) return &COMBINERS[i];
  }
  return NULL;
}
