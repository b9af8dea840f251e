/* The measures that need every pair of rows. A row's enemy is the nearest of another
 * class. */
#include "core/numeric.h"
#include "core/sort.h"
#include "explain/hardness/hardness.h"

enum { ROWS_A_JOB = 16 };

/* Tied enemies share one count, in whole units so that the sums are exact in any order.
 */
static const double UNIT = 0x1p36;

typedef struct {
  const pg_space *space;
  const pg_outcome *y;
  pg_rows everyone;
  double *distance;          /* [worker][row] */
  int64_t *useful, *harmful; /* [worker][row] */
  double *n2, *lsc, *lsr;
} scan;

static void scan_row(const scan *s, int row, size_t first) {
  const int n = s->y->n_rows;
  const double *labels = s->y->values, own = labels[row];
  double *distance = s->distance + first, nearest[2] = {INFINITY, INFINITY}, farthest = 0;
  pg_distances(s->space, row, s->everyone, distance);
  int n_friends = 0, n_local = 0, n_enemies = 0;
  for (int i = 0; i < n; i++) {
    const bool is_friend = (labels[i] == own) & (distance[i] < INFINITY);
    if (distance[i] < nearest[is_friend]) nearest[is_friend] = distance[i];
    if (distance[i] * is_friend > farthest) farthest = distance[i];
    n_friends += is_friend;
  }
  const double enemy = nearest[0], ally = nearest[1], tied = enemy * PG_EXACT_TIE;
  s->n2[row] = s->lsc[row] = s->lsr[row] = NAN;
  if (isinf(enemy)) return;
  for (int i = 0; i < n; i++) {
    if (distance[i] > tied) continue;
    const bool is_local = distance[i] * PG_EXACT_TIE < enemy;
    n_local += is_local;
    s->useful[first + i] += is_local;
    n_enemies += labels[i] != own;
  }
  for (int i = 0; i < n; i++) {
    if (distance[i] <= tied && labels[i] != own)
      s->harmful[first + i] += (int64_t)(UNIT / n_enemies);
  }
  if (n_friends == 0) return;
  s->n2[row] = ally + enemy > 0 ? ally / (ally + enemy) : 0.5;
  s->lsc[row] = 1 - (double)n_local / n_friends;
  s->lsr[row] = enemy < farthest ? 1 - enemy / farthest : 0;
}

static pg_status scan_rows(const pg_context *context, void *shared, int job, int worker) {
  (void)context;
  const scan *s = shared;
  const int n = s->y->n_rows;
  for (int row = job * ROWS_A_JOB; row < pg_min((job + 1) * ROWS_A_JOB, n); row++)
    scan_row(s, row, (size_t)worker * n);
  return PG_OK;
}

static int *list_rows(pg_arena *arena, int n) {
  int *rows = PG_NEW(arena, int, n);
  for (int i = 0; rows != NULL && i < n; i++) rows[i] = i;
  return rows;
}

pg_status pg_measure_enemies(const pg_context *context, const pg_space *space,
                             const pg_outcome *y, pg_record *out) {
  pg_arena *arena = context->arena;
  const int n = y->n_rows, n_jobs = pg_divide_up(n, ROWS_A_JOB);
  const size_t size = (size_t)pg_n_workers(context, n_jobs) * n;
  scan s = {space,
            y,
            {list_rows(arena, n), n},
            PG_NEW(arena, double, size),
            PG_NEW(arena, int64_t, size),
            PG_NEW(arena, int64_t, size),
            pg_put_doubles(out, "n2", n),
            pg_put_doubles(out, "lsc", n),
            pg_put_doubles(out, "lsr", n)};
  double *usefulness = pg_put_doubles(out, "usefulness", n);
  double *harmfulness = pg_put_doubles(out, "harmfulness", n);
  const double *shares = pg_class_shares(arena, y);
  if (arena->exhausted || out->arena->exhausted) return PG_NO_MEMORY;
  PG_TRY(pg_parallel_for(context, n_jobs, scan_rows, &s));
  for (size_t i = n; i < size; i++) {
    s.useful[i % n] += s.useful[i];
    s.harmful[i % n] += s.harmful[i];
  }
  for (int i = 0; i < n; i++) {
    const double class_size = round(n * shares[(int)y->values[i]]);
    usefulness[i] = 1 - (double)s.useful[i] / class_size;
    harmfulness[i] = (double)s.harmful[i] / UNIT / (n - class_size);
  }
  return PG_OK;
}

/* Prim's algorithm. The rows outside the tree stay in order, each with its shortest
 * `link`. */
pg_status pg_measure_border(const pg_context *context, const pg_space *space,
                            const pg_outcome *y, pg_record *out) {
  pg_arena *arena = context->arena;
  const int n = y->n_rows;
  int *outside = list_rows(arena, n);
  pg_keyed *link = PG_NEW(arena, pg_keyed, n);
  double *distance = PG_NEW(arena, double, n), *edges = PG_NEW(arena, double, n);
  double *n1 = pg_put_doubles(out, "n1", n);
  if (arena->exhausted || n1 == NULL) return PG_NO_MEMORY;
  for (int i = 0; i < n; i++) link[i].key = INFINITY;
  for (int left = n - 1, next = 0; left >= 0; left--) {
    if (left % 16 == 0) PG_TRY(pg_check_in(context));
    const int row = outside[next], other = link[row].index;
    if (link[row].key < INFINITY) {
      edges[row]++;
      edges[other]++;
      n1[row] += y->values[row] != y->values[other];
      n1[other] += y->values[row] != y->values[other];
    }
    for (int i = next; i < left; i++) outside[i] = outside[i + 1];
    pg_distances(space, row, (pg_rows){outside, left}, distance);
    double shortest = INFINITY;
    next = 0;
    for (int i = 0; i < left; i++) {
      pg_keyed *own = &link[outside[i]];
      if (distance[i] * PG_EXACT_TIE < own->key) *own = (pg_keyed){distance[i], row};
      if (own->key * PG_EXACT_TIE >= shortest) continue;
      shortest = own->key;
      next = i;
    }
  }
  for (int i = 0; i < n; i++) n1[i] /= edges[i];
  return PG_OK;
}
