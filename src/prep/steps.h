/* The steps, each defined in the file of its name. */
#ifndef PG_PREP_STEPS_H
#define PG_PREP_STEPS_H
#include "core/step.h"

extern const pg_step pg_step_intake, pg_step_impute, pg_step_smote, pg_step_encode,
    pg_step_scale, pg_step_bag;

/* NULL if there is none of that name. */
const pg_step *pg_find_step(const char *name);

#endif
