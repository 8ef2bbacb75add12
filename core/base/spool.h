/* Bytes on their way to or from a client. Past a small size they wait in an unnamed file in
 * $TMPDIR, so that slow clients cannot fill the server's memory. */
#ifndef WW_CORE_BASE_SPOOL_H
#define WW_CORE_BASE_SPOOL_H

#include <stdbool.h>

#include <stdatomic.h>

#include "core/base/buf.h"

/* What several spools, on any threads, may have in files together. */
typedef struct {
    int megabytes;
    atomic_size_t used; /* bytes */
} ww_ration;

/* A zeroed spool is empty. */
typedef struct {
    ww_ration *ration; /* or NULL */
    size_t size;
    ww_buf tail; /* what is not in the file */
    bool has_file;
    int fd;
    size_t charged; /* to the ration */
} ww_spool;

/* Fails as WW_ERR_UNSUPPORTED while the ration is used up. */
int ww_spool_add(ww_spool *spool, const void *bytes, size_t size, ww_err *err);

/* Afterwards all of it is either in the file or in `tail`. */
int ww_spool_settle(ww_spool *spool, ww_err *err);

/* Moves all of it into the empty `out`. */
int ww_spool_read(ww_spool *spool, ww_buf *out, ww_err *err);

/* Hands the file over. It counts against the ration until the spool is freed. */
int ww_spool_take_file(ww_spool *spool);

/* Leaves it empty. */
void ww_spool_free(ww_spool *spool);

#endif
