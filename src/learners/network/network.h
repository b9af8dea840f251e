/* A feed-forward network: rectified hidden layers, and a linear one whose outputs are log
 * odds, the inputs of a softmax, or a standardised number.
 * Model: `sizes` of the input and of each layer, and `parameters`: for each layer
 * weights[input][output] and then its biases, without padding. */
#ifndef PG_LEARNERS_NETWORK_NETWORK_H
#define PG_LEARNERS_NETWORK_NETWORK_H
#include "core/record.h"
#include "core/table.h"
#include "learners/network/dense.h"

enum { PG_MAX_LAYERS = 9, PG_MAX_BATCH = 256 };

typedef struct {
  pg_dense layers[PG_MAX_LAYERS];
  size_t start[PG_MAX_LAYERS + 1]; /* of each layer's parameters, and their end */
  int n_layers;
  float *parameters, *gradient, *scratch;
  float *signal[PG_MAX_LAYERS + 1],
      *blame[PG_MAX_LAYERS + 1]; /* before each layer, and last */
} pg_network;

/* sizes[n_layers + 1]. The parameters start at 0. */
pg_status pg_network_new(pg_arena *arena, const double *sizes, int n_layers,
                         pg_network *out);
pg_status pg_network_save(const pg_network *network, pg_record *model);
pg_status pg_network_load(pg_arena *arena, const pg_record *model, int n_inputs,
                          int n_outputs, pg_network *out);

/* Writes the network's parameters or gradient, without padding, as the field `name`. */
pg_status pg_network_put(const pg_network *network, const float *padded, const char *name,
                         pg_record *out);

/* A table as one tall batch; NULL if the arena is exhausted. */
float *pg_network_inputs(pg_arena *arena, const pg_table *x);

/* Runs at most PG_MAX_BATCH rows of `inputs` forward, and writes
 * predictions[row][output]: risks for classes. */
void pg_network_predict(pg_network *network, const float *inputs, pg_rows rows,
                        pg_outcome_kind kind, double *predictions);

/* Fills network->gradient for the rows' mean loss: the log loss, or half the squared
 * error. */
void pg_network_differentiate(pg_network *network, const float *inputs,
                              const pg_outcome *y, pg_rows rows);

#endif
