#include "learners/network/network.h"

#include <string.h>

#include "core/vector.h"

enum { MAX_UNITS = 100000 };
static const double FARTHEST_INPUT = 1e6;

pg_status pg_network_new(pg_arena *arena, const double *sizes, int n_layers,
                         pg_network *out) {
  if (sizes == NULL || n_layers < 1 || n_layers > PG_MAX_LAYERS) return PG_MALFORMED;
  *out = (pg_network){.n_layers = n_layers};
  for (int k = 0; k <= n_layers; k++) {
    if (!(sizes[k] >= 1 && sizes[k] <= MAX_UNITS)) return PG_MALFORMED;
    const size_t size = (size_t)PG_MAX_BATCH * pg_padded((int)sizes[k]);
    out->signal[k] = PG_NEW(arena, float, size);
    if (k == 0) continue;
    out->blame[k] = PG_NEW(arena, float, size);
    out->layers[k - 1] = (pg_dense){(int)sizes[k - 1], (int)sizes[k], k < n_layers};
    out->start[k] = out->start[k - 1] + pg_dense_size(out->layers[k - 1]);
  }
  out->parameters = PG_NEW(arena, float, out->start[n_layers]);
  out->gradient = PG_NEW(arena, float, out->start[n_layers]);
  out->scratch = PG_NEW(arena, float, out->start[n_layers]);
  return arena->exhausted ? PG_NO_MEMORY : PG_OK;
}

static size_t count_parameters(const pg_network *network) {
  size_t n = 0;
  for (int k = 0; k < network->n_layers; k++) {
    n += (size_t)(network->layers[k].inputs + 1) * network->layers[k].outputs;
  }
  return n;
}

/* Where a layer's row of weights begins; the row after the last is the biases. */
static size_t row_start(const pg_network *network, int k, int row) {
  const pg_dense layer = network->layers[k];
  const size_t padded_row = row < layer.inputs ? row : pg_padded(layer.inputs);
  return network->start[k] + padded_row * pg_padded(layer.outputs);
}

pg_status pg_network_put(const pg_network *network, const float *padded, const char *name,
                         pg_record *out) {
  double *flat = pg_put_doubles(out, name, count_parameters(network));
  if (flat == NULL) return PG_NO_MEMORY;
  for (int k = 0; k < network->n_layers; k++) {
    for (int row = 0; row <= network->layers[k].inputs; row++) {
      const float *from = padded + row_start(network, k, row);
      for (int j = 0; j < network->layers[k].outputs; j++) *flat++ = from[j];
    }
  }
  return PG_OK;
}

pg_status pg_network_save(const pg_network *network, pg_record *model) {
  double *sizes = pg_put_doubles(model, "sizes", network->n_layers + 1);
  if (sizes == NULL) return PG_NO_MEMORY;
  sizes[0] = network->layers[0].inputs;
  for (int k = 0; k < network->n_layers; k++) sizes[k + 1] = network->layers[k].outputs;
  return pg_network_put(network, network->parameters, "parameters", model);
}

pg_status pg_network_load(pg_arena *arena, const pg_record *model, int n_inputs,
                          int n_outputs, pg_network *out) {
  const int n_layers = (int)pg_length(model, "sizes") - 1;
  const double *sizes = pg_doubles(model, "sizes", n_layers + 1);
  PG_TRY(pg_network_new(arena, sizes, n_layers, out));
  const double *flat = pg_doubles(model, "parameters", count_parameters(out));
  if (flat == NULL || sizes[0] != n_inputs || sizes[n_layers] != n_outputs)
    return PG_MALFORMED;
  for (int k = 0; k < n_layers; k++) {
    for (int row = 0; row <= out->layers[k].inputs; row++) {
      float *to = out->parameters + row_start(out, k, row);
      for (int j = 0; j < out->layers[k].outputs; j++) to[j] = (float)*flat++;
    }
  }
  return PG_OK;
}

float *pg_network_inputs(pg_arena *arena, const pg_table *x) {
  const size_t stride = pg_padded(x->n_columns);
  float *inputs = PG_NEW(arena, float, (stride * x->n_rows));
  for (int j = 0; inputs != NULL && j < x->n_columns; j++) {
    for (int i = 0; i < x->n_rows; i++) {
      inputs[i * stride + j] =
          (float)pg_clamp(x->columns[j].values[i], -FARTHEST_INPUT, FARTHEST_INPUT);
    }
  }
  return inputs;
}

void pg_network_predict(pg_network *network, const float *inputs, pg_rows rows,
                        pg_outcome_kind kind, double *predictions) {
  const size_t stride = pg_padded(network->layers[0].inputs);
  for (int i = 0; i < rows.n; i++) {
    const float *from = inputs + rows.index[i] * stride;
    for (size_t j = 0; j < stride; j += PG_FEATURE_BLOCK) {
      memcpy(network->signal[0] + i * stride + j, from + j,
             PG_FEATURE_BLOCK * sizeof(float));
    }
  }
  for (int k = 0; k < network->n_layers; k++) {
    pg_dense_forward(network->layers[k], network->parameters + network->start[k],
                     network->signal[k], pg_round_up(rows.n, PG_ROW_BLOCK),
                     network->signal[k + 1]);
  }
  const size_t width = network->layers[network->n_layers - 1].outputs,
               padded = pg_padded((int)width);
  const float *last = network->signal[network->n_layers];
  for (size_t i = 0; i < (size_t)rows.n; i++) {
    for (size_t k = 0; k < width; k++) predictions[i * width + k] = last[i * padded + k];
    if (kind == PG_MULTICLASS) pg_softmax(predictions + i * width, (int)width);
  }
  if (kind != PG_BINARY) return;
  pg_exponentiate(predictions, rows.n, predictions);
  for (int i = 0; i < rows.n; i++) predictions[i] /= 1 + predictions[i];
}

void pg_network_differentiate(pg_network *network, const float *inputs,
                              const pg_outcome *y, pg_rows rows) {
  double predictions[PG_MAX_BATCH * PG_MAX_CLASSES] = {0};
  pg_network_predict(network, inputs, rows, y->kind, predictions);
  const int width = pg_prediction_width(y), n_rows = pg_round_up(rows.n, PG_ROW_BLOCK);
  const double each = 1.0 / rows.n;
  for (int i = 0; i < n_rows; i++) {
    float *blame = network->blame[network->n_layers] + (size_t)i * pg_padded(width);
    for (int k = 0; k < width; k++) {
      const double error =
          i < rows.n ? predictions[i * width + k] - pg_target(y, rows.index[i], k) : 0;
      blame[k] = fabs(error) < 1e-12 ? 0 : (float)(error * each);
    }
  }
  for (int k = network->n_layers - 1; k >= 0; k--) {
    const pg_dense_gradients gradients = {network->blame[k + 1],
                                          network->gradient + network->start[k],
                                          network->blame[k], network->scratch};
    pg_dense_backward(network->layers[k], network->parameters + network->start[k],
                      network->signal[k], network->signal[k + 1], n_rows, gradients);
  }
}
