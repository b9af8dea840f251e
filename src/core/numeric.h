/* Scalar arithmetic that C lacks. */
#ifndef PG_CORE_NUMERIC_H
#define PG_CORE_NUMERIC_H
#include <math.h>

static inline int pg_min(int a, int b) { return a < b ? a : b; }
static inline int pg_max(int a, int b) { return a > b ? a : b; }
static inline int pg_divide_up(int n, int step) { return (n + step - 1) / step; }
static inline int pg_round_up(int n, int step) { return pg_divide_up(n, step) * step; }

/* NaN stays NaN. */
static inline double pg_clamp(double x, double low, double high) {
  if (x < low) return low;
  return x > high ? high : x;
}

static inline double pg_logit(double risk) { return log(risk / (1 - risk)); }
static inline double pg_expit(double log_odds) { return 1 / (1 + exp(-log_odds)); }

#endif
