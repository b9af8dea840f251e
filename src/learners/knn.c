/* k nearest neighbours: the risk is the share of events among them. Rows tied for the
 * last places share those places equally, so the order of the rows does not matter.
 *
 * Settings: `k`, and `prior` further neighbours who have the training prevalence.
 * Model: those, and the training `rows` with their `outcome`. */
#include <string.h>

#include "core/neighbours.h"
#include "core/numeric.h"
#include "learners/learners.h"

typedef struct {
  const double *outcome;
  const int *k;
  const double *prior;
  double prevalence;
  int n_k, n_queries;
  double *risks; /* [k][query] */
} vote;

static double events_among(const double *outcome, const pg_keyed *nearest, int n, int k) {
  const double last = nearest[k - 1].key;
  double nearer_events = 0, tied_events = 0;
  int n_nearer = 0;
  for (; nearest[n_nearer].key * PG_TIED_DISTANCE < last; n_nearer++) {
    nearer_events += outcome[nearest[n_nearer].index];
  }
  int end = n_nearer;
  for (; end < n && nearest[end].key <= last * PG_TIED_DISTANCE; end++) {
    tied_events += outcome[nearest[end].index];
  }
  return nearer_events + tied_events * (k - n_nearer) / (end - n_nearer);
}

static void count_votes(void *shared, int query, const pg_keyed *nearest, int n) {
  const vote *v = shared;
  for (size_t i = 0; i < (size_t)v->n_k; i++) {
    const double events = events_among(v->outcome, nearest, n, v->k[i]);
    v->risks[i * v->n_queries + query] =
        (events + v->prior[i] * v->prevalence) / (v->k[i] + v->prior[i]);
  }
}

/* One search at the largest k serves them all. */
static pg_status vote_on(const pg_context *context, const pg_points *train,
                         const double *outcome, pg_candidates candidates,
                         const pg_table *x, double *risks) {
  int *k = PG_NEW(context->arena, int, candidates.n);
  double *prior = PG_NEW(context->arena, double, candidates.n);
  if (context->arena->exhausted) return PG_NO_MEMORY;
  int largest = 1;
  for (int i = 0; i < candidates.n; i++) {
    k[i] = pg_min(pg_count(candidates.settings[i], "k"), train->n);
    prior[i] = pg_number(candidates.settings[i], "prior");
    if (k[i] < 1 || !(prior[i] >= 0)) return PG_MALFORMED;
    largest = pg_max(largest, k[i]);
  }
  pg_points queries;
  PG_TRY(pg_points_from_table(context->arena, x, &queries));
  const double prevalence = pg_moments_of(outcome, train->n).mean;
  vote v = {outcome, k, prior, prevalence, candidates.n, x->n_rows, risks};
  return pg_visit_neighbours(context, train, &queries, largest, count_votes, &v);
}

static pg_status score(const pg_context *context, pg_part *part, pg_candidates candidates,
                       double *risks) {
  pg_points train;
  PG_TRY(pg_points_from_table(context->arena, &part->train.x, &train));
  return vote_on(context, &train, part->train.y.values, candidates, &part->test, risks);
}

static pg_status fit(const pg_context *context, pg_part *part, const pg_record *settings,
                     pg_record *model) {
  pg_points train;
  PG_TRY(pg_points_from_table(context->arena, &part->train.x, &train));
  pg_put_number(model, "k", pg_number(settings, "k"));
  pg_put_number(model, "prior", pg_number(settings, "prior"));
  double *outcome = pg_put_doubles(model, "outcome", train.n);
  if (outcome == NULL) return PG_NO_MEMORY;
  memcpy(outcome, part->train.y.values, train.n * sizeof *outcome);
  return pg_points_save(&train, model);
}

static pg_status predict(const pg_context *context, const pg_record *model,
                         const pg_table *x, double *risks) {
  const int n = (int)pg_length(model, "outcome");
  const double *outcome = pg_doubles(model, "outcome", n);
  if (outcome == NULL) return PG_MALFORMED;
  pg_points train;
  PG_TRY(pg_points_load(context->arena, model, n, x->n_columns, &train));
  return vote_on(context, &train, outcome, (pg_candidates){&model, 1}, x, risks);
}

const pg_learner pg_learner_knn = {.name = "knn",
                                   .predicts = {[PG_BINARY] = true},
                                   .score = score,
                                   .fit = fit,
                                   .predict = predict};
