/* A probability forest (Malley et al., 2012): the risk is the mean, over trees grown on
 * bootstrap samples, of the share of events in the row's leaf.
 *
 * Settings: `trees`, `min_node`, and `mtry` or `relative_mtry` (over the square root of
 * the columns). One deep tree serves every `min_node`, and a prefix every `trees`. */
#include <string.h>

#include "core/numeric.h"
#include "core/random.h"
#include "learners/learners.h"
#include "learners/paths.h"
#include "learners/tree/ensemble.h"
#include "learners/tree/grower.h"

typedef struct {
  pg_grower grower;
  int *draws;   /* [row] */
  float *value; /* [node] */
  pg_arena kept;
} planter;

static pg_status planter_new(pg_arena *arena, const pg_cuts *cuts, planter *out) {
  const size_t n = cuts->codes->n_rows;
  *out = (planter){.draws = PG_NEW(arena, int, n), .value = PG_NEW(arena, float, 2 * n)};
  return pg_grower_new(arena, cuts, 0, &out->grower);
}

static int read_mtry(const pg_record *settings, int n_columns) {
  double mtry = pg_number(settings, "mtry");
  if (isnan(mtry)) mtry = pg_number(settings, "relative_mtry") * sqrt(n_columns);
  return mtry > 0 ? (int)pg_clamp(mtry, 1, n_columns) : -1;
}

static void grow_tree(planter *p, const pg_outcome *y, int mtry, int min_node,
                      uint64_t forest_seed, int tree) {
  pg_random random = {pg_seed_for(forest_seed, tree)};
  const int n = y->n_rows;
  int *draws = p->draws;
  for (int i = 0; i < n; i += 2) {
    const uint64_t bits = pg_random_bits(&random);
    draws[pg_bits_below((uint32_t)bits, n)]++;
    draws[pg_bits_below((uint32_t)(bits >> 32), n)] += i + 1 < n;
  }
  pg_grower *grower = &p->grower;
  int n_drawn = 0;
  for (int i = 0; i < n; i++) {
    grower->cells[i].sum = draws[i] * (int)y->values[i];
    grower->cells[i].weight = draws[i];
    grower->rows[n_drawn] = i;
    n_drawn += draws[i] > 0;
    draws[i] = 0;
  }
  grower->n_rows = n_drawn;
  pg_grow_random_tree(grower, mtry, min_node, pg_random_bits(&random));
}

/* Gives each node the value that its rows would get if the tree had been grown with
 * this `min_node`: a node whose parent would have stayed whole takes the parent's. */
static void find_values(const pg_grower *grower, int min_node, float *value) {
  const pg_cell *totals = grower->totals;
  for (int node = 0; node < grower->n_nodes; node++) {
    value[node] = (float)totals[node].sum / (float)totals[node].weight;
  }
  /* A node that is to pass nothing on writes to itself, which spares a branch. */
  for (int node = 0; node < grower->n_nodes; node++) {
    const int left = grower->left[node];
    const int passes_on = (left != 0) & (totals[node].weight <= min_node);
    const int heir = node + passes_on * (left - node);
    value[heir] = value[heir + passes_on] = value[node];
  }
}

/* The path's stops are `min_node`s; each has its own number of trees. */
static pg_status score_path(const pg_context *context, const pg_part *part, planter *p,
                            const pg_path *path, pg_candidates candidates,
                            double *risks) {
  const pg_codes *test = &part->binned.test;
  const size_t n = test->n_rows;
  const int mtry = read_mtry(path->settings, test->n_columns);
  int32_t *leaf = PG_NEW(context->arena, int32_t, n);
  int *trees = PG_NEW(context->arena, int, path->n_stops);
  if (context->arena->exhausted) return PG_NO_MEMORY;
  int most_trees = 0;
  for (int k = 0; k < path->n_stops; k++) {
    const pg_record *settings = candidates.settings[path->stops[k].index];
    trees[k] = pg_count(settings, "trees");
    if (trees[k] < 1 || mtry < 1 || pg_count(settings, "min_node") < 1)
      return PG_MALFORMED;
    most_trees = pg_max(most_trees, trees[k]);
    memset(risks + path->stops[k].index * n, 0, n * sizeof *risks);
  }

  for (int t = 0; t < most_trees; t++) {
    PG_TRY(pg_check_in(context));
    grow_tree(p, &part->train.y, mtry, (int)path->stops[0].key, context->seed, t);
    const pg_tree tree = pg_grown_tree(&p->grower);
    pg_find_leaves(&tree, test, 0, test->n_rows, leaf);
    for (int k = 0; k < path->n_stops; k++) {
      if (t >= trees[k]) continue;
      find_values(&p->grower, (int)path->stops[k].key, p->value);
      double *sums = risks + path->stops[k].index * n;
      for (size_t i = 0; i < n; i++) sums[i] += p->value[leaf[i]];
    }
  }
  for (int k = 0; k < path->n_stops; k++) {
    for (size_t i = 0; i < n; i++) risks[path->stops[k].index * n + i] /= trees[k];
  }
  return PG_OK;
}

static pg_status score(const pg_context *context, pg_part *part, pg_candidates candidates,
                       double *risks) {
  pg_cuts cuts;
  planter p;
  pg_paths paths;
  PG_TRY(pg_bin_part(context, part));
  PG_TRY(
      pg_lay_out_cuts(context->arena, &part->binned.edges, &part->binned.train, &cuts));
  PG_TRY(planter_new(context->arena, &cuts, &p));
  PG_TRY(pg_find_paths(context->arena, candidates, "min_node", "trees", &paths));
  for (int i = 0; i < paths.n; i++) {
    PG_TRY(score_path(context, part, &p, &paths.path[i], candidates, risks));
  }
  return PG_OK;
}

typedef struct {
  const pg_outcome *y;
  int mtry, min_node;
  planter *planters; /* [worker] */
  pg_valued_tree *trees;
} planting;

static pg_status plant(const pg_context *context, void *shared, int tree, int worker) {
  const planting *job = shared;
  planter *p = &job->planters[worker];
  grow_tree(p, job->y, job->mtry, job->min_node, context->seed, tree);
  find_values(&p->grower, job->min_node, p->value);
  return pg_keep_tree(&p->kept, (pg_valued_tree){pg_grown_tree(&p->grower), p->value},
                      &job->trees[tree]);
}

static pg_status fit(const pg_context *context, pg_part *part, const pg_record *settings,
                     pg_record *model) {
  const int n_trees = pg_count(settings, "trees");
  planting job = {.y = &part->train.y,
                  .mtry = read_mtry(settings, part->train.x.n_columns),
                  .min_node = pg_count(settings, "min_node")};
  if (n_trees < 1 || job.mtry < 1 || job.min_node < 1) return PG_MALFORMED;
  const int workers = pg_n_workers(context, n_trees);
  job.planters = PG_NEW(context->arena, planter, workers);
  job.trees = PG_NEW(context->arena, pg_valued_tree, n_trees);
  if (context->arena->exhausted) return PG_NO_MEMORY;
  pg_cuts cuts;
  PG_TRY(pg_bin_part(context, part));
  PG_TRY(
      pg_lay_out_cuts(context->arena, &part->binned.edges, &part->binned.train, &cuts));
  for (int w = 0; w < workers; w++)
    PG_TRY(planter_new(context->arena, &cuts, &job.planters[w]));

  pg_status status = pg_parallel_for(context, n_trees, plant, &job);
  if (status == PG_OK)
    status = pg_ensemble_save(&part->binned.edges, job.trees, n_trees, model);
  for (int w = 0; w < workers; w++) pg_arena_free(&job.planters[w].kept);
  return status;
}

static pg_status predict(const pg_context *context, const pg_record *model,
                         const pg_table *x, double *risks) {
  int n_trees;
  PG_TRY(pg_ensemble_sum(context, model, x, risks, &n_trees));
  for (int i = 0; i < x->n_rows; i++) risks[i] /= n_trees;
  return PG_OK;
}

const pg_learner pg_learner_forest = {.name = "forest",
                                      .predicts = {[PG_BINARY] = true},
                                      .score = score,
                                      .fit = fit,
                                      .predict = predict};
