/* Gradient-boosted trees with Newton steps (Friedman, 2001; Chen and Guestrin, 2016). */
#include "learners/learners.h"
#include "learners/tree/booster.h"

static const pg_boosting_loss LOSSES[] = {[PG_BINARY] = PG_LOG_LOSS,
                                          [PG_MULTICLASS] = PG_SOFTMAX_LOSS,
                                          [PG_NUMERIC] = PG_SQUARED_LOSS};

static pg_status score(const pg_context *context, pg_part *part, pg_candidates candidates,
                       double *scores) {
  return pg_boost_score(context, LOSSES[part->train.y.kind], part, candidates, scores);
}

static pg_status fit(const pg_context *context, pg_part *part, const pg_record *settings,
                     pg_record *model) {
  return pg_boost_fit(context, LOSSES[part->train.y.kind], part, settings, model);
}

const pg_learner pg_learner_gbdt = {.name = "gbdt",
                                    .predicts = PG_ANY_OUTCOME,
                                    .gives = PG_SMOOTH_RISKS,
                                    .score = score,
                                    .fit = fit,
                                    .predict = pg_boost_predict,
                                    .dissect = pg_boost_dissect};
