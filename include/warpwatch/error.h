/* How every warpwatch function reports failure: it returns -1 (or NULL) and fills a ww_err. */
#ifndef WARPWATCH_ERROR_H
#define WARPWATCH_ERROR_H

#include <warpwatch/api.h>

WW_BEGIN_API

typedef enum {
    WW_ERR_FAILED,      /* anything not listed below */
    WW_ERR_UNSUPPORTED, /* a valid request that this machine cannot serve, as for lack of memory */
    WW_ERR_CONFLICT,    /* the request contradicts what is already stored */
    WW_ERR_STORAGE,     /* the database or its disk failed, whatever was asked of it */
    WW_ERR_NOT_FOUND,   /* the request names a commit, run or change that is not stored */
} ww_err_kind;

typedef struct {
    ww_err_kind kind;
    char message[1024]; /* lower case, quotes its subject, ends with the cause */
} ww_err;

#define WW_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

void ww_err_set(ww_err *err, ww_err_kind kind, const char *format, ...) WW_PRINTF(3);

/* Puts "context: " before the message, and keeps the kind. */
void ww_err_prefix(ww_err *err, const char *format, ...) WW_PRINTF(2);

/* For `return WW_FAIL(err, ...)`. They are macros so that compilers and analysers see the -1. */
#define WW_FAIL(err, ...) (ww_err_set(err, WW_ERR_FAILED, __VA_ARGS__), -1)
#define WW_FAIL_AS(err, kind, ...) (ww_err_set(err, kind, __VA_ARGS__), -1)
#define WW_FAIL_IN(err, ...) (ww_err_prefix(err, __VA_ARGS__), -1)

WW_END_API
#endif
