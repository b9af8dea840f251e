/* A multilayer perceptron, trained by Adam on shuffled batches. Some real rows are kept
 * back, and the parameters are those of the epoch that predicted them best.
 *
 * Settings: `hidden` (a size for each layer), `decay`, `rate`, `epochs`, `patience` and
 * `validation`. Model: a network, its outcome's `kind`, `centre` and `spread`, and the
 * `epochs` that it kept. */
#include <string.h>

#include "core/random.h"
#include "core/sort.h"
#include "learners/learners.h"
#include "learners/network/network.h"

typedef struct {
  pg_network network;
  pg_adam adam;
  const float *inputs;
  pg_outcome y; /* standardised, if numeric */
  int *training, *validation;
  int n_training, n_validation;
  pg_random random;
} trainer;

/* Glorot's uniform weights. The last biases start at the model that has no predictors. */
static pg_status initialise(pg_arena *arena, trainer *t, float row_decay, float *decay) {
  pg_network *network = &t->network;
  float *biases = NULL;
  for (int k = 0; k < network->n_layers; k++) {
    const pg_dense layer = network->layers[k];
    const size_t stride = pg_padded(layer.outputs);
    const double limit =
        sqrt(6.0 / (layer.inputs + layer.outputs)) * (layer.is_rectified ? 1 : 0.3);
    for (int i = 0; i < layer.inputs; i++) {
      for (int j = 0; j < layer.outputs; j++) {
        const size_t at = network->start[k] + i * stride + j;
        network->parameters[at] = (float)(limit * (2 * pg_random_unit(&t->random) - 1));
        decay[at] = row_decay;
      }
    }
    biases = network->parameters + network->start[k + 1] - stride;
  }
  if (t->y.kind == PG_NUMERIC || biases == NULL) return PG_OK;
  const double *shares = pg_class_shares(arena, &t->y);
  if (shares == NULL) return PG_NO_MEMORY;
  for (int k = 0; k < pg_prediction_width(&t->y); k++) {
    biases[k] = (float)(t->y.kind == PG_BINARY ? pg_logit(shares[1]) : log(shares[k]));
  }
  return PG_OK;
}

/* Takes every so-manyth real row in the order of the outcome, which stratifies. */
static pg_status keep_back(pg_arena *arena, trainer *t, int n_real, double share) {
  pg_keyed *order = PG_NEW(arena, pg_keyed, 2 * (size_t)n_real);
  t->training = PG_NEW(arena, int, t->y.n_rows);
  t->validation = PG_NEW(arena, int, n_real);
  if (arena->exhausted) return PG_NO_MEMORY;
  for (int i = 0; i < n_real; i++) t->validation[i] = i;
  pg_shuffle(&t->random, t->validation, n_real);
  for (int i = 0; i < n_real; i++)
    order[i] = (pg_keyed){t->y.values[t->validation[i]], t->validation[i]};
  pg_sort_keyed(order, n_real, order + n_real);
  for (int i = 0; i < t->y.n_rows; i++) {
    if (i < n_real && (i + 1) * share + 0.5 > t->n_validation + 1) {
      t->validation[t->n_validation++] = order[i].index;
    } else {
      t->training[t->n_training++] = i < n_real ? order[i].index : i;
    }
  }
  return PG_OK;
}

static double validation_loss(trainer *t) {
  double predictions[PG_MAX_BATCH * PG_MAX_CLASSES], total = 0;
  const int width = pg_prediction_width(&t->y);
  for (int first = 0; first < t->n_validation; first += PG_MAX_BATCH) {
    const pg_rows rows = {t->validation + first,
                          pg_min(PG_MAX_BATCH, t->n_validation - first)};
    pg_network_predict(&t->network, t->inputs, rows, t->y.kind, predictions);
    for (int i = 0; i < rows.n; i++) {
      const double truth = t->y.values[rows.index[i]];
      const double miss =
          width > 1 ? 1 - predictions[i * width + (int)truth] : truth - predictions[i];
      total += t->y.kind == PG_NUMERIC ? miss * miss / 2
                                       : -log(1 - fabs(miss) + PG_LEAST_RISK);
    }
  }
  return total / t->n_validation;
}

/* A batch is a sixteenth of the rows, from 16 to 256 of them. */
static pg_status run_epoch(const pg_context *context, trainer *t) {
  const int batch =
      pg_min(PG_MAX_BATCH, pg_max(16, pg_round_up(t->n_training / 16, PG_ROW_BLOCK)));
  const int n_batches = pg_divide_up(t->n_training, batch);
  pg_shuffle(&t->random, t->training, t->n_training);
  for (int b = 0, first = 0; b < n_batches; b++) {
    PG_TRY(pg_check_in(context));
    const int n = (t->n_training - first) / (n_batches - b);
    pg_network_differentiate(&t->network, t->inputs, &t->y,
                             (pg_rows){t->training + first, n});
    pg_adam_step(&t->adam, t->network.gradient, t->network.parameters);
    first += n;
  }
  return PG_OK;
}

static pg_status train(const pg_context *context, trainer *t, int epochs, int patience,
                       int *best_epoch) {
  const size_t bytes = t->adam.n * sizeof(float);
  float *best = PG_NEW(context->arena, float, t->adam.n);
  if (best == NULL) return PG_NO_MEMORY;
  double least = INFINITY;
  *best_epoch = 0;
  for (int epoch = 1, progressed = 0; epoch <= epochs && epoch - progressed <= patience;
       epoch++) {
    PG_TRY(run_epoch(context, t));
    const double loss = t->n_validation > 0 ? validation_loss(t) : -epoch;
    if (loss < least - 1e-4) progressed = epoch;
    if (!(loss < least)) continue;
    least = loss;
    *best_epoch = epoch;
    memcpy(best, t->network.parameters, bytes);
  }
  memcpy(t->network.parameters, best, bytes);
  return *best_epoch > 0 ? PG_OK : PG_FIT_FAILED;
}

static pg_status standardise(pg_arena *arena, pg_outcome *y, pg_record *model) {
  const pg_moments moments = pg_moments_of(y->values, y->n_rows);
  const double centre = y->kind == PG_NUMERIC ? moments.mean : 0;
  const double spread = y->kind == PG_NUMERIC && moments.squares > 0
                            ? sqrt(moments.squares / moments.n)
                            : 1;
  double *values = PG_NEW(arena, double, y->n_rows);
  if (values == NULL) return PG_NO_MEMORY;
  for (int i = 0; i < y->n_rows; i++) values[i] = (y->values[i] - centre) / spread;
  y->values = values;
  pg_put_number(model, "kind", y->kind);
  pg_put_number(model, "centre", centre);
  pg_put_number(model, "spread", spread);
  return PG_OK;
}

static pg_status fit(const pg_context *context, pg_part *part, const pg_record *settings,
                     pg_record *model) {
  pg_arena *arena = context->arena;
  const int n_hidden = (int)pg_length(settings, "hidden");
  const double *hidden = pg_doubles(settings, "hidden", n_hidden);
  const double share = pg_number(settings, "validation");
  if (hidden == NULL || n_hidden >= PG_MAX_LAYERS || !(share >= 0 && share <= 0.5))
    return PG_MALFORMED;
  double sizes[PG_MAX_LAYERS + 1] = {part->train.x.n_columns};
  memcpy(sizes + 1, hidden, n_hidden * sizeof *hidden);
  sizes[n_hidden + 1] = pg_prediction_width(&part->train.y);

  trainer t = {.inputs = pg_network_inputs(arena, &part->train.x),
               .y = part->train.y,
               .random = {context->seed}};
  PG_TRY(pg_network_new(arena, sizes, n_hidden + 1, &t.network));
  const size_t n = t.network.start[n_hidden + 1];
  float *decay = PG_NEW(arena, float, n);
  t.adam = (pg_adam){PG_NEW(arena, float, n),
                     PG_NEW(arena, float, n),
                     decay,
                     n,
                     (float)pg_number(settings, "rate"),
                     1,
                     1};
  PG_TRY(standardise(arena, &t.y, model));
  PG_TRY(keep_back(arena, &t, part->train.n_real, share));
  PG_TRY(
      initialise(arena, &t, (float)(pg_number(settings, "decay") / t.n_training), decay));
  int epochs;
  PG_TRY(train(context, &t, pg_count(settings, "epochs"), pg_count(settings, "patience"),
               &epochs));
  pg_put_number(model, "epochs", epochs);
  return pg_network_save(&t.network, model);
}

static pg_status predict(const pg_context *context, const pg_record *model,
                         const pg_table *x, int width, double *scores) {
  const int kind = pg_count(model, "kind");
  if (kind < 0 || kind >= PG_N_OUTCOME_KINDS) return PG_MALFORMED;
  const float *inputs = pg_network_inputs(context->arena, x);
  pg_network network;
  PG_TRY(pg_network_load(context->arena, model, x->n_columns, width, &network));
  for (int first = 0; first < x->n_rows; first += PG_MAX_BATCH) {
    PG_TRY(pg_check_in(context));
    int rows[PG_MAX_BATCH];
    for (int i = 0; i < PG_MAX_BATCH; i++) rows[i] = first + i;
    pg_network_predict(&network, inputs,
                       (pg_rows){rows, pg_min(PG_MAX_BATCH, x->n_rows - first)}, kind,
                       scores + (size_t)first * width);
  }
  const double centre = pg_number(model, "centre"), spread = pg_number(model, "spread");
  for (size_t i = 0; i < (size_t)x->n_rows * width; i++)
    scores[i] = centre + spread * scores[i];
  return PG_OK;
}

const pg_learner pg_learner_mlp = {.name = "mlp",
                                   .predicts = PG_ANY_OUTCOME,
                                   .gives = PG_SMOOTH_RISKS,
                                   .fit = fit,
                                   .predict = predict};
