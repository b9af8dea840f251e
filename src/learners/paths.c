#include "learners/paths.h"

#include <math.h>
#include <string.h>

static pg_record *without(pg_arena *arena, const pg_record *settings, const char *along,
                          const char *aside) {
  pg_record *rest = pg_record_new(arena);
  for (int i = 0; rest != NULL && i < pg_n_items(settings); i++) {
    const char *name = settings->fields[i].name;
    const bool varies =
        strcmp(name, along) == 0 || (aside != NULL && strcmp(name, aside) == 0);
    if (!varies) pg_put(rest, settings->fields[i]);
  }
  return rest;
}

pg_status pg_find_paths(pg_arena *arena, pg_candidates candidates, const char *along,
                        const char *aside, pg_paths *out) {
  const int n = candidates.n;
  const pg_record **rest = PG_NEW(arena, const pg_record *, n);
  pg_keyed *stops = PG_NEW(arena, pg_keyed, n), *scratch = PG_NEW(arena, pg_keyed, n);
  *out = (pg_paths){PG_NEW(arena, pg_path, n), 0};
  for (int i = 0; i < n && !arena->exhausted; i++) {
    rest[i] = without(arena, candidates.settings[i], along, aside);
  }
  if (arena->exhausted) return PG_NO_MEMORY;

  for (int first = 0; first < n; first++) {
    const pg_record *shared = rest[first];
    if (shared == NULL) continue; /* already on a path */
    int n_stops = 0;
    for (int i = first; i < n; i++) {
      if (rest[i] == NULL || pg_record_compare(shared, rest[i]) != 0) continue;
      stops[n_stops] = (pg_keyed){pg_number(candidates.settings[i], along), i};
      if (isnan(stops[n_stops++].key)) return PG_MALFORMED;
      rest[i] = NULL;
    }
    pg_sort_keyed(stops, n_stops, scratch);
    out->path[out->n++] = (pg_path){candidates.settings[first], stops, n_stops};
    stops += n_stops;
  }
  return PG_OK;
}
