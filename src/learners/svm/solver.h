/* The dual problem of a two-class C-SVM, solved for one kernel and cost after another.
 * Memory is linear in the rows, plus two square matrices of at most 2,048 rows. */
#ifndef PG_LEARNERS_SVM_SOLVER_H
#define PG_LEARNERS_SVM_SOLVER_H
#include "learners/svm/kernel.h"
#include "learners/svm/smo.h"

typedef struct pg_svm_solver pg_svm_solver;

/* The solver lives in the context's arena and reads `points`. `event` is 0 or 1. */
pg_status pg_svm_solver_new(const pg_context *context, const pg_points *points,
                            const double *event, pg_svm_solver **out);

/* Forgets the last solution. */
pg_status pg_svm_set_kernel(const pg_context *context, pg_svm_solver *solver,
                            pg_kernel kernel);

/* Starts from the last cost's solution, and stops at libsvm's tolerance. Writes each
 * row's weight, and the weighted sum of kernels at each row. */
pg_status pg_svm_solve(const pg_context *context, pg_svm_solver *solver, double cost,
                       double *weights, double *fitted);

#endif
