#include "pipeline/tuning.h"

#include <math.h>
#include <string.h>

int pg_best_score(const pg_metric *metric, const double *scores, int n) {
  const double direction = metric->higher_is_better ? 1 : -1;
  int best = -1;
  for (int i = 0; i < n; i++) {
    if (isnan(scores[i])) continue;
    if (best < 0 || direction * scores[i] > direction * scores[best]) best = i;
  }
  return best;
}

static pg_status gather(const pg_inner_folds *inner, double *const *held_out,
                        int candidate, double *out) {
  const size_t width = pg_prediction_width(&inner->truth);
  for (int split = 0; split < pg_n_inner_splits(inner); split++) {
    const size_t n = (inner->start[split + 1] - inner->start[split]) * width;
    const double *scores = held_out[split] + candidate * n;
    for (size_t i = 0; i < n; i++) {
      if (!isfinite(scores[i])) return PG_FIT_FAILED;
      *out++ = scores[i];
    }
  }
  return PG_OK;
}

/* Copies the values of the split's repeat, but for its own fold, and counts them. */
static int copy_other_folds(const pg_inner_folds *inner, int split, const double *values,
                            double *out) {
  const int *start = inner->start, first = split - split % inner->n_folds;
  const int before = start[split] - start[first];
  const int after = start[first + inner->n_folds] - start[split + 1];
  memcpy(out, values + start[first], before * sizeof *out);
  memcpy(out + before, values + start[split + 1], after * sizeof *out);
  return before + after;
}

/* Fits *whole on all the scores, and replaces each fold's with risks learned without it.
 */
static pg_status cross_calibrate(const pg_context *context, const pg_inner_folds *inner,
                                 double *scores, pg_calibrator *whole) {
  if (whole->kind == PG_AS_THEY_ARE) return PG_OK;
  const int n = inner->truth.n_rows;
  const pg_arena mark = *context->arena;
  double *linear = PG_NEW(context->arena, double, n);
  double *other_scores = PG_NEW(context->arena, double, n);
  double *other_values = PG_NEW(context->arena, double, n);
  if (context->arena->exhausted) return PG_NO_MEMORY;
  pg_linearise(whole->kind, scores, n, linear);
  PG_TRY(pg_calibrator_fit(context, linear, &inner->truth, inner->n_repeats, whole));

  for (int split = 0; split < pg_n_inner_splits(inner); split++) {
    pg_outcome others = inner->truth;
    others.values = other_values;
    others.n_rows = copy_other_folds(inner, split, inner->truth.values, other_values);
    copy_other_folds(inner, split, linear, other_scores);
    pg_calibrator own = *whole;
    PG_TRY(pg_calibrator_fit(context, other_scores, &others, 1, &own));
    pg_calibrate(&own, scores + inner->start[split],
                 inner->start[split + 1] - inner->start[split]);
  }
  pg_arena_rewind(context->arena, mark);
  return PG_OK;
}

static pg_status mean_over_folds(pg_arena *arena, const pg_metric *metric,
                                 const pg_inner_folds *inner, const double *predictions,
                                 double *mean) {
  const size_t width = pg_prediction_width(&inner->truth);
  double total = 0;
  for (int split = 0; split < pg_n_inner_splits(inner); split++) {
    const int first = inner->start[split];
    const pg_outcome truth =
        pg_outcome_slice(&inner->truth, first, inner->start[split + 1] - first);
    pg_estimate estimate;
    PG_TRY(pg_evaluate(arena, metric, &truth, predictions + first * width, &estimate));
    total += estimate.value;
  }
  *mean = total / pg_n_inner_splits(inner);
  return PG_OK;
}

/* Fills out->predictions and out->calibrator for one candidate. */
static pg_status predict_inner(const pg_context *context, const pg_pipeline *pipeline,
                               const pg_inner_folds *inner, double *const *held_out,
                               int candidate, bool calibrated, pg_tuning *out) {
  const pg_recipe *recipe = &pipeline->recipes[candidate / pipeline->settings.n];
  out->calibrator = (pg_calibrator){pg_calibration_for(pipeline->learner, recipe), 0, 0};
  PG_TRY(gather(inner, held_out, candidate, out->predictions));
  return calibrated ? cross_calibrate(context, inner, out->predictions, &out->calibrator)
                    : PG_OK;
}

pg_status pg_tune(const pg_context *context, const pg_pipeline *pipeline,
                  const pg_metric *metric, const pg_inner_folds *inner,
                  double *const *held_out, pg_tuning *out) {
  const int n_candidates = pg_n_candidates(pipeline);
  for (int candidate = 0; candidate < n_candidates; candidate++)
    out->scores[candidate] = NAN;
  if (pg_n_inner_splits(inner) == 0) {
    out->chosen = 0;
    out->calibrator.kind = pg_calibration_for(pipeline->learner, pipeline->recipes);
    return out->calibrator.kind == PG_AS_THEY_ARE ? PG_OK : PG_MALFORMED;
  }

  for (int candidate = 0; candidate < n_candidates; candidate++) {
    PG_TRY(pg_check_in(context));
    const pg_status status = predict_inner(context, pipeline, inner, held_out, candidate,
                                           !metric->ranks_only, out);
    if (status == PG_FIT_FAILED) continue;
    PG_TRY(status);
    PG_TRY(mean_over_folds(context->arena, metric, inner, out->predictions,
                           &out->scores[candidate]));
  }
  out->chosen = pg_best_score(metric, out->scores, n_candidates);
  if (out->chosen < 0) return PG_OK;
  const pg_status status =
      predict_inner(context, pipeline, inner, held_out, out->chosen, true, out);
  if (status == PG_FIT_FAILED) out->chosen = -1;
  return status == PG_FIT_FAILED ? PG_OK : status;
}
