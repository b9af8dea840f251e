/* The two calls of GCC's OpenMP library that the core makes, on POSIX threads.
 * ThreadSanitizer cannot see how that library orders its threads, and would report races
 * that are none. */
#include <pthread.h>
#include <stdlib.h>

void GOMP_parallel(void (*body)(void *), void *data, unsigned n_threads, unsigned flags);
int omp_get_thread_num(void);

typedef struct {
  pthread_t thread;
  void (*body)(void *);
  void *data;
  int number;
} member;

static _Thread_local int own_number;

int omp_get_thread_num(void) { return own_number; }

static void *run_member(void *self) {
  const member *own = self;
  own_number = own->number;
  own->body(own->data);
  return NULL;
}

void GOMP_parallel(void (*body)(void *), void *data, unsigned n_threads, unsigned flags) {
  (void)flags;
  member *team = calloc(n_threads, sizeof *team);
  if (team == NULL) abort();
  for (unsigned k = 1; k < n_threads; k++) {
    team[k] = (member){.body = body, .data = data, .number = (int)k};
    if (pthread_create(&team[k].thread, NULL, run_member, &team[k]) != 0) abort();
  }
  body(data);
  for (unsigned k = 1; k < n_threads; k++) pthread_join(team[k].thread, NULL);
  free(team);
}
