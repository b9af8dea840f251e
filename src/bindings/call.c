#include "bindings/call.h"

#include <R_ext/Utils.h>
#include <setjmp.h>

#include "core/numeric.h"

typedef struct {
  pg_r_body body;
  SEXP arguments, progress;
  SEXP interrupted_jump;
  double share_done;
  pg_arena arena;
} frame;

static SEXP visit_r(void *data) {
  const frame *f = data;
  R_CheckUserInterrupt();
  if (Rf_isNull(f->progress)) return R_NilValue;
  SEXP share = PROTECT(Rf_ScalarReal(f->share_done));
  SEXP call = PROTECT(Rf_lang2(f->progress, share));
  Rf_eval(call, R_BaseEnv);
  UNPROTECT(2);
  return R_NilValue;
}

static void hold_jump(void *back, Rboolean is_jumping) {
  if (is_jumping) longjmp(*(jmp_buf *)back, 1);
}

/* R may not jump across the core, least of all out of a parallel region. The jump is
 * held here, and pg_r_call() resumes it when every thread has stopped. */
static bool keep_going(void *host, double share_done) {
  frame *f = host;
  f->share_done = share_done;
  jmp_buf back;
  if (setjmp(back)) return false;
  R_UnwindProtect(visit_r, f, hold_jump, &back, f->interrupted_jump);
  return true;
}

static SEXP run(void *data) {
  frame *f = data;
  pg_control control = {.keep_going = keep_going, .host = f};
  pg_record arguments = {.arena = &f->arena}, result = {.arena = &f->arena};
  pg_status status = pg_r_to_record(f->arguments, &arguments);
  if (status == PG_OK) {
    const pg_context context = {&f->arena, &control, pg_count(&arguments, "seed"),
                                pg_max(1, pg_count(&arguments, "threads"))};
    status = f->body(&context, &arguments, &result);
  }
  if (control.cancelled) R_ContinueUnwind(f->interrupted_jump);
  if (f->arena.exhausted || status == PG_NO_MEMORY) return Rf_mkString("no_memory");
  if (status == PG_OK) return pg_r_from_record(&result);
  return Rf_mkString(status == PG_FIT_FAILED ? "fit_failed" : "malformed");
}

static void clean_up(void *data, Rboolean is_jumping) {
  (void)is_jumping;
  pg_arena_free(&((frame *)data)->arena);
}

SEXP pg_r_call(pg_r_body body, SEXP r_arguments, SEXP r_progress) {
  frame f = {body, r_arguments, r_progress, PROTECT(R_MakeUnwindCont()), 0, {0}};
  SEXP result = R_UnwindProtect(run, &f, clean_up, &f, PROTECT(R_MakeUnwindCont()));
  UNPROTECT(2);
  return result;
}
