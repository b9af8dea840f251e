/* Shapley values of any model's predictions. They are the mean of those of the games of
 * the patient against each background row, in which only the players that differ take
 * part. */
#ifndef PG_EXPLAIN_SHAPLEY_GAME_H
#define PG_EXPLAIN_SHAPLEY_GAME_H
#include "explain/shapley/dissection.h"

/* Adds `weight` times the values and the baseline to the answer. If it `samples`, only
 * games too small to gain by that are enumerated. Each has its own orders, so their
 * errors average out; and each adds up to its two rows' difference exactly. */
pg_status pg_play_games(const pg_context *context, const pg_record *model,
                        const pg_question *question, const pg_dissection *dissection,
                        bool samples, double weight, pg_answer *answer);

#endif
