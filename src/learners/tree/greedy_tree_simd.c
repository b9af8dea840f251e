/* Each open node keeps the left totals of every lane. Only the smaller child's are
 * summed from its rows; the larger child's are the parent's less those. */
#include "core/numeric.h"
#include "learners/tree/split.h"

enum { COLUMNS_A_JOB = 4, THREADED_WORK = 50000 };

typedef struct {
  pg_vi sum, weight, count;
} kept_totals;

PG_INLINE kept_totals keep(pg_lane_totals all) {
  return (kept_totals){all.sum, all.weight, all.count};
}

typedef struct {
  const pg_grower *grower;
  pg_rows rows;
  kept_totals *left;
} summation;

PG_INLINE void sum_wide(const summation *job, int first, int n) {
  const pg_cuts *cuts = job->grower->cuts;
  pg_fill_histograms(job->grower, cuts->wide + first, n, job->rows);
  for (int k = first; k < first + n; k++) {
    const int start = cuts->first_lane[cuts->wide[k]],
              end = start + cuts->width[cuts->wide[k]];
    pg_vi before = {0};
    for (int lane = start; lane < end; lane += PG_LANES) {
      job->left[lane / PG_LANES] =
          keep(pg_drain_bins(job->grower->histogram + lane, &before).through);
    }
  }
}

/* The jobs are the groups of wide columns, then the packs. */
static PG_TARGET pg_status sum_some(const pg_context *context, void *shared, int index,
                                    int worker) {
  (void)context;
  (void)worker;
  const summation *job = shared;
  const int n_wide = job->grower->cuts->n_wide;
  const int pack = index - pg_divide_up(n_wide, COLUMNS_A_JOB);
  if (pack < 0) {
    sum_wide(job, index * COLUMNS_A_JOB,
             pg_min(COLUMNS_A_JOB, n_wide - index * COLUMNS_A_JOB));
    return PG_OK;
  }
  pg_lane_totals left[PG_PACK_VECTORS];
  pg_pack_totals(job->grower, pack, job->rows, left);
  PG_UNROLL
  for (int v = 0; v < PG_PACK_VECTORS; v++)
    job->left[pack * PG_PACK_VECTORS + v] = keep(left[v]);
  return PG_OK;
}

PG_INLINE pg_status sum_node(const pg_context *context, const pg_grower *grower,
                             pg_open_node open, kept_totals *left) {
  const pg_cuts *cuts = grower->cuts;
  summation job = {grower, {open.rows, open.n_rows}, left};
  const int n_jobs = pg_divide_up(cuts->n_wide, COLUMNS_A_JOB) + cuts->n_packs;
  if ((double)open.n_rows * (cuts->n_wide + cuts->n_packs) > THREADED_WORK) {
    return pg_parallel_for(context, n_jobs, sum_some, &job);
  }
  for (int index = 0; index < n_jobs; index++) sum_some(context, &job, index, 0);
  return PG_OK;
}

PG_INLINE void subtract(kept_totals *from, const kept_totals *less, int n_vectors) {
  for (int v = 0; v < n_vectors; v++) {
    from[v].sum -= less[v].sum;
    from[v].weight -= less[v].weight;
    from[v].count -= less[v].count;
  }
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
  if (found.gain < 0) return found;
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
  PG_TRY(sum_node(context, grower, open[0], grower->left_totals));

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
    PG_TRY(sum_node(context, grower, open[top + 1], left + n_vectors));
    subtract(left, left + n_vectors, n_vectors);
    top += 2;
  }
  return PG_OK;
}
