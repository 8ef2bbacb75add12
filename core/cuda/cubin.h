/* What is inside compiled GPU code. */
#ifndef WW_CORE_CUDA_CUBIN_H
#define WW_CORE_CUDA_CUBIN_H

#include "core/base/buf.h"

#include "core/base/hash.h"
#include <stdbool.h>

/* Adds what decides how one kernel runs: its instructions, the module's constants and initialised
 * variables, and its static shared memory. Comments, paths, line numbers and notes stay out. */
int ww_cubin_hash(const ww_buf *cubin, const char *entry, ww_hash *hash, ww_err *err);

/* Appends a kernel's instructions, followed by those of the functions that it calls, and the
 * constants that the compiler made for it. False if the cubin has no such kernel. */
bool ww_cubin_kernel(const ww_buf *cubin, const char *name, ww_buf *code, ww_buf *constants);

/* 90 for sm_90, or 0. */
int ww_cubin_architecture(const ww_buf *cubin);

/* The text after `marker` in a section of any ELF file, for the caller to free; NULL if none. */
char *ww_elf_text_after(const ww_buf *file, const char *section, const char *marker);

#endif
