#include "pipeline/calibrator.h"

#include "core/logistic.h"
#include "core/numeric.h"

/* Forests and neighbours give risks of exactly 0 and 1. Drawing every risk this far
 * towards a half keeps their log odds from dominating the fit, and makes no ties. */
static const double PULL_FROM_CERTAINTY = 0.005;
/* Scores that point the wrong way are all but ignored; they are not reversed. */
static const double LEAST_SLOPE = 1e-3;
/* With fewer in a class, a slope for risks is too noisy to be worth estimating. */
static const double PATIENTS_FOR_A_SLOPE = 50;

pg_calibration pg_calibration_for(const pg_learner *learner, const pg_recipe *recipe) {
  if (learner->gives_margins) return PG_FROM_MARGINS;
  for (int stage = 0; stage < recipe->n_stages; stage++) {
    if (recipe->stages[stage].step->shifts_prevalence) return PG_FROM_RISKS;
  }
  return PG_AS_THEY_ARE;
}

void pg_linearise(pg_calibration kind, const double *scores, size_t n, double *out) {
  for (size_t i = 0; i < n; i++) {
    out[i] = kind == PG_FROM_RISKS ? log((scores[i] + PULL_FROM_CERTAINTY) /
                                         (1 - scores[i] + PULL_FROM_CERTAINTY))
                                   : scores[i];
  }
}

static pg_status fit_intercept(const pg_context *context, pg_regression problem,
                               double *offset, pg_calibrator *calibrator) {
  const double *linear = problem.columns[1];
  for (int i = 0; i < problem.n_rows; i++) offset[i] = calibrator->slope * linear[i];
  problem.n_columns = 1;
  problem.offset = offset;
  calibrator->intercept = pg_logit(pg_moments_of(problem.target, problem.n_rows).mean) -
                          pg_moments_of(offset, problem.n_rows).mean;
  return pg_logistic_fit(context, &problem, &calibrator->intercept);
}

pg_status pg_calibrator_fit(const pg_context *context, const double *linear,
                            const pg_outcome *truth, int repeats,
                            pg_calibrator *calibrator) {
  const int n = truth->n_rows;
  const pg_arena mark = *context->arena;
  double *ones = PG_NEW(context->arena, double, n),
         *target = PG_NEW(context->arena, double, n);
  double *offset = PG_NEW(context->arena, double, n);
  if (context->arena->exhausted) return PG_NO_MEMORY;

  /* Platt's softened targets keep the fit finite when the scores separate the classes. */
  double events = 0;
  for (int i = 0; i < n; i++) events += truth->values[i];
  const double controls = (n - events) / repeats;
  events /= repeats;
  const double low = 1 / (controls + 2), high = (events + 1) / (events + 2);
  for (int i = 0; i < n; i++) {
    ones[i] = 1;
    target[i] = low + (high - low) * truth->values[i];
  }
  const pg_regression problem = {(const double *[]){ones, linear}, n, 2, target, NULL};

  pg_status status = PG_FIT_FAILED;
  double beta[] = {calibrator->intercept, calibrator->slope};
  const bool has_slope = calibrator->kind == PG_FROM_MARGINS ||
                         fmin(events, controls) >= PATIENTS_FOR_A_SLOPE;
  if (has_slope) status = pg_logistic_fit(context, &problem, beta);
  if (status == PG_OK && beta[1] >= LEAST_SLOPE) {
    *calibrator = (pg_calibrator){calibrator->kind, beta[0], beta[1]};
  } else if (status == PG_OK || status == PG_FIT_FAILED) {
    calibrator->slope = has_slope ? LEAST_SLOPE : 1;
    status = fit_intercept(context, problem, offset, calibrator);
  }
  pg_arena_rewind(context->arena, mark);
  return status;
}

void pg_calibrate(const pg_calibrator *calibrator, double *scores, size_t n) {
  if (calibrator->kind == PG_AS_THEY_ARE) return;
  pg_linearise(calibrator->kind, scores, n, scores);
  for (size_t i = 0; i < n; i++) {
    scores[i] = pg_expit(calibrator->intercept + calibrator->slope * scores[i]);
  }
}

pg_status pg_calibrator_save(const pg_calibrator *calibrator, pg_record *model) {
  if (calibrator->kind == PG_AS_THEY_ARE) return PG_OK;
  pg_record *saved = pg_put_record(model, "calibrator");
  if (saved == NULL) return PG_NO_MEMORY;
  pg_put_number(saved, "from_risks", calibrator->kind == PG_FROM_RISKS);
  pg_put_number(saved, "intercept", calibrator->intercept);
  pg_put_number(saved, "slope", calibrator->slope);
  return model->arena->exhausted ? PG_NO_MEMORY : PG_OK;
}

pg_status pg_calibrator_load(const pg_record *model, pg_calibrator *out) {
  const pg_record *saved = pg_child(model, "calibrator");
  *out = (pg_calibrator){PG_AS_THEY_ARE, 0, 1};
  if (saved == NULL) return PG_OK;
  *out = (pg_calibrator){
      pg_count(saved, "from_risks") == 1 ? PG_FROM_RISKS : PG_FROM_MARGINS,
      pg_number(saved, "intercept"), pg_number(saved, "slope")};
  return isfinite(out->intercept) && out->slope > 0 ? PG_OK : PG_MALFORMED;
}
