#include "prep/steps.h"

#include <string.h>

static const pg_step *const STEPS[] = {
    &pg_step_intake, &pg_step_impute, &pg_step_smote, &pg_step_encode,
    &pg_step_scale,  &pg_step_bag,    NULL,
};

const pg_step *pg_find_step(const char *name) {
  const pg_step *const *step = STEPS;
  while (*step != NULL && strcmp((*step)->name, name) != 0) step++;
  return *step;
}
