/* Gradient-boosted trees for the log loss, with Newton steps (Friedman, 2001; Chen and
 * Guestrin, 2016). One run serves every number of trees.
 *
 * Settings: `trees`, `depth`, `rate`, `min_leaf`, `subsample` and `l2`.
 * Model: `baseline`, the log odds before any tree, and an ensemble. */
#include "core/numeric.h"
#include "core/random.h"
#include "learners/learners.h"
#include "learners/paths.h"
#include "learners/tree/ensemble.h"
#include "learners/tree/gradient.h"

typedef struct {
  pg_greedy_limits limits;
  double rate, subsample, l2, baseline;
  pg_grower grower;
  pg_boosted_rows rows;
  pg_random random;
  int32_t *leaf; /* [row] */
  float *value;  /* [node] */
} booster;

static pg_status booster_new(const pg_context *context, const pg_cuts *cuts,
                             const pg_outcome *y, const pg_record *settings,
                             booster *out) {
  pg_arena *arena = context->arena;
  const size_t padded = cuts->codes->stride;
  *out = (booster){
      .limits = {pg_count(settings, "depth"), pg_count(settings, "min_leaf"), 0},
      .rate = pg_number(settings, "rate"),
      .subsample = pg_number(settings, "subsample"),
      .l2 = pg_number(settings, "l2"),
      .baseline = pg_logit(pg_moments_of(y->values, y->n_rows).mean),
      .rows = {PG_NEW(arena, float, padded), PG_NEW(arena, float, padded),
               PG_NEW(arena, float, padded), y->n_rows},
      .random = {context->seed},
      .leaf = PG_NEW(arena, int32_t, padded),
      .value = PG_NEW(arena, float, 2 * padded)};
  if (out->limits.depth < 1 || out->limits.depth > PG_MAX_OPEN - 2 ||
      out->limits.min_leaf < 1 || !(out->rate > 0 && out->subsample > 0 && out->l2 > 0)) {
    return PG_MALFORMED;
  }
  if (!isfinite(out->baseline)) return PG_FIT_FAILED;
  PG_TRY(pg_grower_new(arena, cuts, out->limits.depth, &out->grower));
  for (int i = 0; i < y->n_rows; i++) {
    out->rows.sign[i] = (float)(2 * y->values[i] - 1);
    out->rows.log_odds[i] = (float)out->baseline;
  }
  return PG_OK;
}

/* Without replacement, by Knuth's selection sampling. */
static void sample_rows(booster *b) {
  const int n = b->rows.n_rows;
  const int wanted = b->grower.n_rows = (int)pg_clamp(b->subsample * n + 0.5, 1, n);
  int *rows = b->grower.rows;
  if (wanted == n) {
    for (int i = 0; i < n; i++) rows[i] = i;
    return;
  }
  for (int i = 0, taken = 0; taken < wanted; i++) {
    rows[taken] = i;
    taken += pg_random_below(&b->random, n - i) < wanted - taken;
  }
}

/* The tree is valid until the next one is added. */
static pg_status add_tree(const pg_context *context, booster *b, pg_valued_tree *out) {
  pg_grower *grower = &b->grower;
  b->limits.l2 = (float)b->l2 * pg_logistic_cells(&b->rows, grower->cells);
  sample_rows(b);
  PG_TRY(pg_grow_greedy_tree(context, grower, b->limits));
  for (int node = 0; node < grower->n_nodes; node++) {
    const pg_cell totals = grower->totals[node];
    b->value[node] =
        (float)b->rate * (float)totals.sum / ((float)totals.weight + b->limits.l2);
  }
  *out = (pg_valued_tree){pg_grown_tree(grower), b->value};
  pg_find_leaves(&out->tree, grower->cuts->codes, 0, b->rows.n_rows, b->leaf);
  for (int i = 0; i < b->rows.n_rows; i++) b->rows.log_odds[i] += b->value[b->leaf[i]];
  return pg_check_in(context);
}

static pg_status score_path(const pg_context *context, const pg_part *part,
                            const pg_cuts *cuts, const pg_path *path, double *risks) {
  const pg_codes *test = &part->binned.test;
  const size_t n = test->n_rows;
  double *sums = PG_NEW(context->arena, double, n);
  int32_t *leaf = PG_NEW(context->arena, int32_t, n);
  booster b;
  PG_TRY(booster_new(context, cuts, &part->train.y, path->settings, &b));
  for (int stop = 0, n_trees = 0; stop < path->n_stops; stop++) {
    for (; n_trees < path->stops[stop].key; n_trees++) {
      pg_valued_tree added;
      PG_TRY(add_tree(context, &b, &added));
      pg_find_leaves(&added.tree, test, 0, test->n_rows, leaf);
      for (size_t i = 0; i < n; i++) sums[i] += added.value[leaf[i]];
    }
    double *out = risks + path->stops[stop].index * n;
    for (size_t i = 0; i < n; i++) out[i] = pg_expit(b.baseline + sums[i]);
  }
  return PG_OK;
}

static pg_status score(const pg_context *context, pg_part *part, pg_candidates candidates,
                       double *risks) {
  pg_cuts cuts;
  pg_paths paths;
  PG_TRY(pg_bin_part(context, part));
  PG_TRY(
      pg_lay_out_cuts(context->arena, &part->binned.edges, &part->binned.train, &cuts));
  PG_TRY(pg_find_paths(context->arena, candidates, "trees", NULL, &paths));
  const pg_arena mark = *context->arena;
  for (int i = 0; i < paths.n; i++) {
    PG_TRY(score_path(context, part, &cuts, &paths.path[i], risks));
    pg_arena_rewind(context->arena, mark);
  }
  return PG_OK;
}

static pg_status fit(const pg_context *context, pg_part *part, const pg_record *settings,
                     pg_record *model) {
  const int n_trees = pg_count(settings, "trees");
  if (n_trees < 1) return PG_MALFORMED;
  pg_valued_tree *trees = PG_NEW(context->arena, pg_valued_tree, n_trees);
  if (trees == NULL) return PG_NO_MEMORY;
  pg_cuts cuts;
  booster b;
  PG_TRY(pg_bin_part(context, part));
  PG_TRY(
      pg_lay_out_cuts(context->arena, &part->binned.edges, &part->binned.train, &cuts));
  PG_TRY(booster_new(context, &cuts, &part->train.y, settings, &b));
  for (int t = 0; t < n_trees; t++) {
    pg_valued_tree added;
    PG_TRY(add_tree(context, &b, &added));
    PG_TRY(pg_keep_tree(context->arena, added, &trees[t]));
  }
  pg_put_number(model, "baseline", b.baseline);
  return pg_ensemble_save(&part->binned.edges, trees, n_trees, model);
}

static pg_status predict(const pg_context *context, const pg_record *model,
                         const pg_table *x, double *risks) {
  const double baseline = pg_number(model, "baseline");
  if (isnan(baseline)) return PG_MALFORMED;
  int n_trees;
  PG_TRY(pg_ensemble_sum(context, model, x, risks, &n_trees));
  for (int i = 0; i < x->n_rows; i++) risks[i] = pg_expit(baseline + risks[i]);
  return PG_OK;
}

const pg_learner pg_learner_gbdt = {.name = "gbdt",
                                    .predicts = {[PG_BINARY] = true},
                                    .score = score,
                                    .fit = fit,
                                    .predict = predict};
