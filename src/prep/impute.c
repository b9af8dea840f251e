/* Fills each gap with one value for its column: the training median or mean of a number,
 * the median level of an ordered category and the commonest level of any other. */
#include <math.h>
#include <string.h>

#include "core/sort.h"
#include "prep/steps.h"

static double mode(const double *levels, int n, int n_levels, int *counts) {
  for (int i = 0; i < n; i++) counts[(int)levels[i]]++;
  int commonest = 0;
  for (int level = 1; level < n_levels; level++) {
    if (counts[level] > counts[commonest]) commonest = level;
  }
  return commonest;
}

/* Halfway between the two middle values, unless that could not occur: a category, or a
 * number with only two values, takes the lower. */
static double median(double *values, int n, bool is_category) {
  const double upper = pg_select(values, n, n / 2);
  if (n % 2 == 1) return upper;
  const double lower = pg_select(values, n / 2, n / 2 - 1);
  bool two_valued = true;
  for (int i = 0; i < n; i++) two_valued &= values[i] == lower || values[i] == upper;
  return is_category || two_valued ? lower : (lower + upper) / 2;
}

static pg_status find_fill(pg_arena *arena, const pg_column *column, int n_rows,
                           bool by_mean, double *fill) {
  double *observed = PG_NEW(arena, double, n_rows);
  int *counts = PG_NEW(arena, int, column->n_levels);
  if (arena->exhausted) return PG_NO_MEMORY;
  int n = 0;
  for (int i = 0; i < n_rows; i++) {
    if (!isnan(column->values[i])) observed[n++] = column->values[i];
  }
  if (n == 0) {
    *fill = 0; /* the column becomes constant, and encoding drops it */
  } else if (column->kind == PG_NOMINAL) {
    *fill = mode(observed, n, column->n_levels, counts);
  } else if (column->kind == PG_NUMBER && by_mean) {
    *fill = pg_moments_of(observed, n).mean;
  } else {
    *fill = median(observed, n, column->kind == PG_ORDINAL);
  }
  return PG_OK;
}

static pg_status learn(const pg_context *context, const pg_data *train,
                       const pg_record *settings, pg_record *state) {
  const bool by_mean = strcmp(pg_text(settings, "method"), "mean") == 0;
  double *fill = pg_put_doubles(state, "fill", train->x.n_columns);
  if (fill == NULL) return PG_NO_MEMORY;
  for (int j = 0; j < train->x.n_columns; j++) {
    PG_TRY(pg_check_in(context));
    const pg_arena mark = *context->arena;
    PG_TRY(find_fill(context->arena, &train->x.columns[j], train->n_real, by_mean,
                     fill + j));
    pg_arena_rewind(context->arena, mark);
  }
  return PG_OK;
}

static pg_status apply(const pg_context *context, const pg_record *state,
                       const pg_table *x, pg_table *out) {
  const double *fill = pg_doubles(state, "fill", x->n_columns);
  if (fill == NULL) return PG_MALFORMED;
  PG_TRY(pg_table_share(context->arena, x, out));
  for (int j = 0; j < x->n_columns; j++) {
    const pg_column *column = &x->columns[j];
    if (column->kind != PG_NUMBER && !(fill[j] >= 0 && fill[j] < column->n_levels)) {
      return PG_MALFORMED;
    }
    int first_gap = 0;
    while (first_gap < x->n_rows && !isnan(column->values[first_gap])) first_gap++;
    if (first_gap == x->n_rows) continue;
    double *values = pg_table_renew(context->arena, out, j);
    if (values == NULL) return PG_NO_MEMORY;
    for (int i = 0; i < x->n_rows; i++) {
      values[i] = isnan(column->values[i]) ? fill[j] : column->values[i];
    }
  }
  return PG_OK;
}

const pg_step pg_step_impute = {.name = "impute", .learn = learn, .apply = apply};
