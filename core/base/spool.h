/* A buffer for a request's body or its reply. Past a small size it moves to an unnamed file in
 * $TMPDIR, so that slow clients cannot fill the server's memory. */
#ifndef WW_CORE_BASE_SPOOL_H
#define WW_CORE_BASE_SPOOL_H

#include <stdatomic.h>
#include <stdbool.h>

#include "core/base/buf.h"

/* A limit on the total size of the files of several spools, which may be on different threads. */
typedef struct {
    int megabytes;
    atomic_size_t used; /* bytes */
} ww_quota;

/* A zeroed spool is empty. */
typedef struct {
    ww_quota *quota; /* or NULL */
    size_t size;
    ww_buf memory; /* the bytes, unless they are in the file */
    bool has_file; /* whoever takes over `fd` clears this */
    int fd;
} ww_spool;

/* Fails as WW_ERR_UNSUPPORTED if the quota is used up. */
int ww_spool_add(ww_spool *spool, const void *bytes, size_t size, ww_err *err);

/* Moves the bytes into the empty `out`. */
int ww_spool_read(ww_spool *spool, ww_buf *out, ww_err *err);

/* Empties the spool, and returns its share of the quota. */
void ww_spool_free(ww_spool *spool);

#endif
