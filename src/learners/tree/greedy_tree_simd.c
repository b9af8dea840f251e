/* Each open node keeps the left totals of every lane. Only the smaller child's are
 * summed from its rows; the larger child's are the parent's less those. */
#include "core/numeric.h"
#include "learners/tree/split.h"

/* Several packs' totals fit in the registers only if a pack is one vector. */
enum { PACKS_A_JOB = PG_PACK_VECTORS == 1 ? 5 : 1, THREADED_WORK = 50000 };

typedef struct {
  pg_vi sum, weight, count;
} kept_totals;

typedef struct {
  const pg_grower *grower;
  pg_rows rows;
  kept_totals *left, *parent; /* the second becomes the sibling's; NULL at the root */
  bool is_threaded;
} summation;

PG_INLINE void keep(const summation *job, int vector, pg_lane_totals found) {
  job->left[vector] = (kept_totals){found.sum, found.weight, found.count};
  if (job->parent == NULL) return;
  job->parent[vector].sum -= found.sum;
  job->parent[vector].weight -= found.weight;
  job->parent[vector].count -= found.count;
}

PG_INLINE void fill_bundle(pg_bundle bundle, const pg_cell *cells, pg_rows rows,
                           char *bins) {
  for (int k = 0; k < rows.n; k++) {
    const size_t row = rows.index[k];
    const pg_vcell cell = *(const pg_vcell *)&cells[row];
    const uint16_t *offset = bundle.offsets + row * bundle.n_columns;
    _Pragma("GCC unroll 8") for (int j = 0; j < bundle.n_columns; j++) *
        (pg_vcell *)(bins + offset[j]) += cell;
  }
}

PG_INLINE void sum_bundle(const summation *job, pg_bundle bundle) {
  const pg_cuts *cuts = job->grower->cuts;
  const int first = cuts->first_lane[bundle.columns[0]];
  /* Bundles that take turns reuse the same bins, which are still in the cache. */
  pg_cell *bins = job->grower->histogram + (job->is_threaded ? first : 0);
  fill_bundle(bundle, job->grower->cells, job->rows, (char *)bins);
  for (int k = 0, vector = first / PG_LANES; k < bundle.n_columns; k++) {
    const pg_cell *end = bins + cuts->width[bundle.columns[k]];
    for (pg_vi before = {0}; bins < end; bins += PG_LANES)
      keep(job, vector++, pg_drain_bins(bins, &before).through);
  }
}

PG_INLINE void sum_packs(const summation *job, int first, int n) {
  pg_lane_totals left[PACKS_A_JOB * PG_PACK_VECTORS];
  pg_pack_totals(job->grower, first, n, job->rows, left);
  PG_UNROLL
  for (int v = 0; v < n * PG_PACK_VECTORS; v++)
    keep(job, first * PG_PACK_VECTORS + v, left[v]);
}

/* The jobs are the bundles, then the groups of packs. */
static PG_TARGET pg_status sum_some(const pg_context *context, void *shared, int index,
                                    int worker) {
  (void)context;
  (void)worker;
  const summation own = *(summation *)shared, *job = &own; /* stores cannot alias it */
  const pg_cuts *cuts = job->grower->cuts;
  if (index < cuts->n_bundles) {
    sum_bundle(job, cuts->bundles[index]);
    return PG_OK;
  }
  const int first = (index - cuts->n_bundles) * PACKS_A_JOB;
  PG_UNROLL
  for (int n = 1; n <= PACKS_A_JOB; n++) {
    if (n == pg_min(PACKS_A_JOB, cuts->n_packs - first)) sum_packs(job, first, n);
  }
  return PG_OK;
}

PG_INLINE pg_status sum_node(const pg_context *context, const pg_grower *grower,
                             pg_open_node open, kept_totals *left, kept_totals *parent) {
  const pg_cuts *cuts = grower->cuts;
  const double work = (double)open.n_rows * (cuts->n_wide + cuts->n_packs);
  summation job = {grower, {open.rows, open.n_rows}, left, parent, work > THREADED_WORK};
  const int n_jobs = cuts->n_bundles + pg_divide_up(cuts->n_packs, PACKS_A_JOB);
  if (job.is_threaded) return pg_parallel_for(context, n_jobs, sum_some, &job);
  for (int index = 0; index < n_jobs; index++) sum_some(context, &job, index, 0);
  return PG_OK;
}

PG_INLINE pg_split find_split(const pg_cuts *cuts, const kept_totals *left, pg_cell node,
                              pg_greedy_limits limits) {
  const pg_vi too_few = pg_all_i(limits.min_leaf - 1), too_many = node.count - too_few;
  /* Only where the best cut is is carried along, in place of its rule. */
  pg_best_cuts best = pg_no_cuts();
  pg_vi place = pg_lane_numbers();
  for (const kept_totals *own = left; own < left + cuts->n_lanes / PG_LANES;
       own++, place += PG_LANES) {
    const pg_vf gain = pg_gain((pg_lane_totals){own->sum, own->weight, own->count, {0}},
                               node, limits.l2, false);
    pg_offer_cuts(&best,
                  pg_above_i(own->count, too_few) & pg_above_i(too_many, own->count),
                  gain, place, (pg_lane_totals){.sum = {0}});
  }
  const pg_split found = pg_best_split(&best, node);
  if (found.gain < 0) return (pg_split){.gain = -1};
  const kept_totals *at = left + found.rule / PG_LANES;
  const int lane = found.rule % PG_LANES;
  return pg_split_of(found.gain, cuts->rule[found.rule],
                     (pg_cell){at->sum[lane], at->weight[lane], at->count[lane], 0},
                     node);
}

/* A second leaf pays the penalty a second time, which the gain must make up for. */
PG_INLINE bool is_worthwhile(const pg_split *split, pg_cell node, float l2) {
  const float sum = (float)node.sum;
  return split->gain > sum / ((float)node.weight + l2) * sum * l2;
}

pg_status PG_KERNEL(pg_grow_greedy_tree)(const pg_context *context, pg_grower *grower,
                                         pg_greedy_limits limits) {
  const int n_vectors = grower->cuts->n_lanes / PG_LANES;
  pg_open_node open[PG_MAX_OPEN];
  int levels_left[PG_MAX_OPEN];
  open[0] = pg_plant_root(grower);
  levels_left[0] = limits.depth;
  PG_TRY(sum_node(context, grower, open[0], grower->left_totals, NULL));

  for (int top = 0; top >= 0; top--) {
    const pg_open_node parent = open[top];
    const pg_cell node = grower->totals[parent.node];
    kept_totals *left = (kept_totals *)grower->left_totals + (size_t)top * n_vectors;
    if (node.count / 2 < limits.min_leaf) continue;
    const pg_split split = find_split(grower->cuts, left, node, limits);
    if (!is_worthwhile(&split, node, limits.l2)) continue;
    pg_add_children(grower, parent.node, &split);
    const int larger = split.right.count > split.left.count;
    if (levels_left[top] == 1) continue;
    if (pg_max(split.left.count, split.right.count) / 2 < limits.min_leaf) continue;

    const pg_children children = pg_divide_rows(grower, parent);
    open[top] = children.side[larger];
    open[top + 1] = children.side[!larger];
    levels_left[top + 1] = --levels_left[top];
    PG_TRY(sum_node(context, grower, open[top + 1], left + n_vectors, left));
    top += 2;
  }
  return PG_OK;
}
