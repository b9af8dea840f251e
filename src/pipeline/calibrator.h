/* Turning a pipeline's scores into risks: logit(risk) = intercept + slope * score, fitted
 * on held-out scores of real rows (Platt, 1999). The slope is always positive, so
 * calibration never changes the order of patients. */
#ifndef PG_PIPELINE_CALIBRATOR_H
#define PG_PIPELINE_CALIBRATOR_H
#include "pipeline/pipeline.h"

typedef enum {
  PG_AS_THEY_ARE,
  PG_FROM_MARGINS,
  PG_FROM_RISKS /* risks of a resampled cohort; the score is their log odds */
} pg_calibration;

typedef struct {
  pg_calibration kind;
  double intercept, slope;
} pg_calibrator;

pg_calibration pg_calibration_for(const pg_learner *learner, const pg_recipe *recipe);

/* Puts n scores on the scale where the calibrator is linear; `out` may be `scores`. */
void pg_linearise(pg_calibration kind, const double *scores, size_t n, double *out);

/* Fits on linearised scores, starting from *calibrator. Each patient is in `truth`
 * `repeats` times. */
pg_status pg_calibrator_fit(const pg_context *context, const double *linear,
                            const pg_outcome *truth, int repeats,
                            pg_calibrator *calibrator);

/* Replaces n scores, as the learner gave them, with risks. */
void pg_calibrate(const pg_calibrator *calibrator, double *scores, size_t n);

pg_status pg_calibrator_save(const pg_calibrator *calibrator, pg_record *model);
pg_status pg_calibrator_load(const pg_record *model, pg_calibrator *out);

#endif
