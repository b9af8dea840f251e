#include "prep/steps.h"

#include <string.h>

#define ADDRESS(name) &pg_step_##name,
static const pg_step *const STEPS[] = {PG_EACH_STEP(ADDRESS) NULL};

const pg_step *pg_find_step(const char *name) {
  const pg_step *const *step = STEPS;
  while (*step != NULL && strcmp((*step)->name, name) != 0) step++;
  return *step;
}
