/* What is inside compiled GPU code. */
#ifndef WW_CORE_CUDA_CUBIN_H
#define WW_CORE_CUDA_CUBIN_H

#include "core/base/buf.h"
#include "core/base/hash.h"

/* Adds what decides how one kernel runs: its instructions, the module's constants and initialised
 * variables, and its static shared memory. Comments, paths, line numbers and notes stay out. */
int ww_cubin_hash(const ww_buf *cubin, const char *entry, ww_hash *hash, ww_err *err);

#endif
