/* Libraries opened at run time, so that one binary runs with or without them. */
#ifndef WW_CORE_CUDA_SYMBOLS_H
#define WW_CORE_CUDA_SYMBOLS_H

#include <stddef.h>

#include <warpwatch/error.h>

/* A table ends with a zeroed row. */
typedef struct {
    const char *name;       /* exact, with its version suffix */
    size_t offset;          /* of the function pointer in the caller's struct */
    const char *older_name; /* optional: what to take from a library that lacks `name` */
} ww_symbol;

int ww_bind_symbols(void *library, const ww_symbol *symbols, void *functions, ww_err *err);

#endif
