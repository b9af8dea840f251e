/* What every computation is handed: memory, a seed, threads and a way to be stopped. */
#ifndef PG_CORE_CONTEXT_H
#define PG_CORE_CONTEXT_H
#include <stdatomic.h>
#include <stdint.h>

#include "core/arena.h"
#include "core/status.h"

/* Shared by all threads of one call from R. */
typedef struct {
  /* Called on the main thread only, some twenty times a second, with the share of the
   * work that is done. Returns false to cancel, and must not jump. */
  bool (*keep_going)(void *host, double share_done);
  void *host;
  double next_poll; /* seconds on a monotonic clock */
  atomic_bool cancelled;
  atomic_int work_done;
  int work_total;
} pg_control;

typedef struct {
  pg_arena *arena; /* scratch memory, which the caller frees */
  pg_control *control;
  uint64_t seed;
  int threads;
} pg_context;

/* PG_CANCELLED once the user has interrupted, else PG_OK. Costs a reading of the clock;
 * every long loop calls it at least ten times a second. */
pg_status pg_check_in(const pg_context *context);

/* One of the jobs of pg_parallel_for(). `worker` is below pg_n_workers(), and no two
 * running jobs have the same. The context's arena is freed when the job ends. */
typedef pg_status (*pg_job)(const pg_context *context, void *shared, int index,
                            int worker);

int pg_n_workers(const pg_context *context, int n_jobs);

/* Runs jobs 0..n_jobs-1, started in that order, and returns a failure if any had one.
 * Threads work at one level: several jobs get one thread each, a lone job gets all. */
pg_status pg_parallel_for(const pg_context *context, int n_jobs, pg_job job,
                          void *shared);

#endif
