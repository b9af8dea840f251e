#include "bindings/call.h"
#include "bindings/entries.h"
#include "core/isa.h"

#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>

#define DEFINE_ROUTINE(name)                                                    \
  static SEXP pg_r_##name(SEXP r_arguments, SEXP r_progress, SEXP r_answerer) { \
    return pg_r_call(pg_entry_##name, r_arguments, r_progress, r_answerer);     \
  }
PG_EACH_ENTRY(DEFINE_ROUTINE)

/* By way of void (*)(void), the one function type that may be cast to any other. */
#define REGISTER_ROUTINE(name) {"pg_r_" #name, (DL_FUNC)(void (*)(void))pg_r_##name, 3},
static const R_CallMethodDef ROUTINES[] = {
    PG_EACH_ENTRY(REGISTER_ROUTINE){NULL, NULL, 0}};

attribute_visible void R_init_prognos(DllInfo *dll);

void R_init_prognos(DllInfo *dll) {
  R_registerRoutines(dll, NULL, ROUTINES, NULL, NULL);
  R_useDynamicSymbols(dll, FALSE);
  R_forceSymbols(dll, TRUE);
  pg_use_isa(PG_AVX512);
}
