/* Stands between the package and the C library in a sanitised build, by the linker's
 * --wrap. It counts the blocks that are held, and makes an allocation fail, or an
 * interrupt arrive, once at each place in the code that it has not yet done so. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#include <execinfo.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
void *__wrap_calloc(size_t count, size_t size);
void __wrap_free(void *block);
int __wrap_clock_gettime(clockid_t clock, struct timespec *now);
/* NOLINTEND(bugprone-reserved-identifier) */
void faults_arm(const int *kind);
void faults_read(int *n_blocks, int *is_armed);

enum { NONE, ALLOCATION, INTERRUPT };
enum { FRAMES = 6, SLOTS = 1 << 16 };

static atomic_int armed, blocks_held, seconds_added;
static _Atomic uintptr_t places_tried[SLOTS];

/* A place is the innermost frames of the stack. */
static bool strikes(int kind) {
  if (armed != kind) return false;
  void *frames[FRAMES] = {0};
  backtrace(frames, FRAMES);
  uintptr_t place = kind;
  for (int k = 0; k < FRAMES; k++) place = place * 1000003 + (uintptr_t)frames[k];
  size_t slot = place % (SLOTS - 1);
  while (places_tried[slot] != 0 && places_tried[slot] != place)
    slot = (slot + 1) % SLOTS;
  if (places_tried[slot] == place || atomic_exchange(&armed, NONE) != kind) return false;
  places_tried[slot] = place;
  return true;
}

void *__wrap_calloc(size_t count, size_t size) {
  void *block = strikes(ALLOCATION) ? NULL : calloc(count, size);
  blocks_held += block != NULL;
  return block;
}

void __wrap_free(void *block) {
  blocks_held -= block != NULL;
  free(block);
}

/* The core asks R about interrupts when enough time has passed, so here time flies. */
int __wrap_clock_gettime(clockid_t clock, struct timespec *now) {
  const int status = clock_gettime(clock, now);
  seconds_added += armed == INTERRUPT;
  now->tv_sec += seconds_added;
  if (strikes(INTERRUPT)) raise(SIGINT);
  return status;
}

void faults_arm(const int *kind) { armed = *kind; }

void faults_read(int *n_blocks, int *is_armed) {
  *n_blocks = blocks_held;
  *is_armed = armed != NONE;
}
