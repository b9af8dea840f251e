#include "pipeline/model.h"

#include "learners/learners.h"
#include "prep/steps.h"

pg_status pg_model_begin(const pg_learner *learner, const pg_calibrator *calibrator,
                         pg_record *model, pg_record **members) {
  pg_put_text(model, "learner", learner->name);
  *members = pg_put_record(model, "members");
  return *members == NULL ? PG_NO_MEMORY : pg_calibrator_save(calibrator, model);
}

static pg_status predict_member(const pg_context *context, const pg_learner *learner,
                                const pg_record *member, pg_table x, double *scores) {
  const pg_record *states = pg_child(member, "steps");
  for (int i = 0; i < pg_n_items(states); i++) {
    const pg_record *state = pg_item(states, i);
    const pg_step *step = pg_find_step(pg_text(state, "step"));
    if (step == NULL) return PG_MALFORMED;
    const pg_table before = x;
    if (step->apply != NULL) PG_TRY(step->apply(context, state, &before, &x));
  }
  return learner->predict(context, pg_child(member, "fit"), &x, scores);
}

pg_status pg_model_predict(const pg_context *context, const pg_record *model,
                           const pg_table *x, int width, double *out) {
  const pg_learner *learner = pg_find_learner(pg_text(model, "learner"));
  const pg_record *members = pg_child(model, "members");
  const int n_members = pg_n_items(members);
  pg_calibrator calibrator;
  PG_TRY(pg_calibrator_load(model, &calibrator));
  if (learner == NULL || n_members == 0) return PG_MALFORMED;
  if (learner->gives_margins != (calibrator.kind == PG_FROM_MARGINS)) return PG_MALFORMED;

  const size_t n = (size_t)x->n_rows * width;
  double *scores = PG_NEW(context->arena, double, n);
  if (scores == NULL) return PG_NO_MEMORY;
  for (size_t i = 0; i < n; i++) out[i] = 0;
  const pg_arena mark = *context->arena;
  for (int m = 0; m < n_members; m++) {
    PG_TRY(predict_member(context, learner, pg_item(members, m), *x, scores));
    for (size_t i = 0; i < n; i++) out[i] += scores[i] / n_members;
    pg_arena_rewind(context->arena, mark);
  }
  pg_calibrate(&calibrator, out, n);
  return PG_OK;
}
