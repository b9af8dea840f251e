/* Logistic regression by maximum likelihood. Where the likelihood has no maximum (the
 * classes are separated, or there are more columns than rows) it is the posterior mode
 * under a weak normal prior, and the model's `penalised` is 1.
 *
 * Setting: `splines`, the number of knots or 0. */
#include "learners/learners.h"
#include "learners/regression/penalised.h"
#include "learners/regression/splines.h"

/* On the scale of Gelman et al. (2008, Ann Appl Stat 2): 2.5 log odds for an indicator,
 * or for two standard deviations of a number. */
static const double PRIOR_DEVIATION = 2.5 / 2;

static pg_status fit(const pg_context *context, pg_part *part, const pg_record *settings,
                     pg_record *model) {
  pg_table x;
  pg_design design;
  PG_TRY(pg_place_knots(context->arena, &part->train.x, pg_count(settings, "splines"),
                        model));
  PG_TRY(pg_add_splines(context->arena, model, &part->train.x, &x));
  PG_TRY(pg_design_new(context, &x, &part->train.y, PG_INDICATORS_BY_HALF_GAP, &design));
  double *beta = pg_null_coefficients(context->arena, &design);
  if (beta == NULL) return PG_NO_MEMORY;

  const pg_status status = x.n_columns < x.n_rows
                               ? pg_logistic_fit(context, &design.problem, beta)
                               : PG_FIT_FAILED;
  pg_put_number(model, "penalised", status == PG_FIT_FAILED);
  if (status == PG_OK) return pg_linear_save(&design, beta, model);
  if (status != PG_FIT_FAILED) return status;

  pg_penalised *ridge;
  PG_TRY(pg_penalised_start(context, &design, 0, &ridge));
  const double lambda = 1 / (x.n_rows * PRIOR_DEVIATION * PRIOR_DEVIATION);
  return pg_penalised_solve(context, ridge, lambda, model);
}

static pg_status predict(const pg_context *context, const pg_record *model,
                         const pg_table *x, double *risks) {
  pg_table expanded;
  PG_TRY(pg_add_splines(context->arena, model, x, &expanded));
  return pg_linear_predict(context, model, &expanded, risks);
}

const pg_learner pg_learner_glm = {
    .name = "glm", .predicts = {[PG_BINARY] = true}, .fit = fit, .predict = predict};
