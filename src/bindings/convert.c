#include <string.h>

#include "bindings/call.h"

enum { MAX_DEPTH = 40 };

static pg_status read_list(SEXP list, int depth, pg_record *out) {
  if (TYPEOF(list) != VECSXP || depth > MAX_DEPTH) return PG_MALFORMED;
  SEXP names = PROTECT(Rf_getAttrib(list, R_NamesSymbol));
  pg_status status = PG_OK;
  for (R_xlen_t i = 0; i < Rf_xlength(list) && status == PG_OK; i++) {
    SEXP value = VECTOR_ELT(list, i);
    const char *name = Rf_isNull(names) ? "" : CHAR(STRING_ELT(names, i));
    const size_t length = Rf_xlength(value);
    /* An empty vector's address is not one that C may pass on. */
    static const double NOTHING = 0;
    if (TYPEOF(value) == REALSXP) {
      pg_put(out,
             (pg_field){name, PG_DOUBLES, length, length ? REAL_RO(value) : &NOTHING});
    } else if (TYPEOF(value) == INTSXP || TYPEOF(value) == LGLSXP) {
      pg_put(out, (pg_field){name, PG_INTS, length,
                             length ? (const void *)INTEGER_RO(value) : &NOTHING});
    } else if (TYPEOF(value) == STRSXP && length == 1) {
      pg_put_text(out, name, CHAR(STRING_ELT(value, 0)));
    } else if (TYPEOF(value) == STRSXP) {
      pg_record *texts = pg_put_record(out, name);
      for (size_t k = 0; texts != NULL && k < length; k++)
        pg_put_text(texts, "", CHAR(STRING_ELT(value, (R_xlen_t)k)));
    } else if (!Rf_isNull(value)) {
      pg_record *child = pg_put_record(out, name);
      status = child == NULL ? PG_NO_MEMORY : read_list(value, depth + 1, child);
    }
  }
  UNPROTECT(1);
  return out->arena->exhausted ? PG_NO_MEMORY : status;
}

pg_status pg_r_to_record(SEXP list, pg_record *out) { return read_list(list, 0, out); }

static SEXP from_field(const pg_field *field) {
  if (field->type == PG_RECORD) return pg_r_from_record(field->data);
  if (field->type == PG_TEXT) return Rf_mkString(field->data);
  const bool is_real = field->type == PG_DOUBLES;
  SEXP vector = Rf_allocVector(is_real ? REALSXP : INTSXP, (R_xlen_t)field->length);
  if (field->length == 0) return vector;
  if (is_real) {
    memcpy(REAL(vector), field->data, field->length * sizeof(double));
  } else {
    memcpy(INTEGER(vector), field->data, field->length * sizeof(int));
  }
  return vector;
}

SEXP pg_r_from_record(const pg_record *record) {
  const int n = record->n_fields;
  SEXP list = PROTECT(Rf_allocVector(VECSXP, n));
  for (int i = 0; i < n; i++) SET_VECTOR_ELT(list, i, from_field(&record->fields[i]));
  if (n > 0 && record->fields[0].name[0] != '\0') {
    SEXP names = PROTECT(Rf_allocVector(STRSXP, n));
    for (int i = 0; i < n; i++)
      SET_STRING_ELT(names, i, Rf_mkChar(record->fields[i].name));
    Rf_setAttrib(list, R_NamesSymbol, names);
    UNPROTECT(1);
  }
  UNPROTECT(1);
  return list;
}
