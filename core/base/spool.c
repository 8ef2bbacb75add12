#include "core/base/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"

enum {
    MOST_IN_MEMORY = 48 << 10
};

/* A container may have no folder to write to, and then memory has to do. */
static int open_file(ww_spool *spool, ww_err *err)
{
    const char *folder = ww_getenv("TMPDIR");

    spool->fd = open(folder ? folder : "/tmp", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (spool->fd < 0)
        spool->fd = memfd_create("spool", MFD_CLOEXEC);
    spool->has_file = spool->fd >= 0;
    return spool->has_file ? 0 : WW_FAIL(err, "%s", strerror(errno));
}

static int flush(ww_spool *spool, ww_err *err)
{
    size_t size = spool->tail.size;

    if (spool->ration) {
        spool->charged += size;
        if (atomic_fetch_add(&spool->ration->used, size) + size > (size_t)spool->ration->megabytes
                                                                      << 20)
            return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED,
                              "the server is busy: %d MiB are on their way to or from others",
                              spool->ration->megabytes);
    }
    if ((!spool->has_file && open_file(spool, err)) ||
        ww_write_all(spool->fd, spool->tail.data, size, err))
        return WW_FAIL_AS(err, WW_ERR_STORAGE, "cannot write a temporary file: %s", err->message);
    ww_buf_free(&spool->tail);
    return 0;
}

int ww_spool_add(ww_spool *spool, const void *bytes, size_t size, ww_err *err)
{
    ww_buf_add(&spool->tail, bytes, size);
    spool->size += size;
    return spool->tail.size > MOST_IN_MEMORY ? flush(spool, err) : 0;
}

int ww_spool_settle(ww_spool *spool, ww_err *err)
{
    return spool->has_file ? flush(spool, err) : 0;
}

int ww_spool_read(ww_spool *spool, ww_buf *out, ww_err *err)
{
    int rc = 0;

    if (spool->has_file) {
        lseek(spool->fd, 0, SEEK_SET);
        rc = ww_read_all(spool->fd, spool->size, out, err);
    }
    ww_buf_add(out, ww_buf_text(&spool->tail), spool->tail.size);
    ww_spool_free(spool);
    return rc ? WW_FAIL_AS(err, WW_ERR_STORAGE, "cannot read a temporary file: %s", err->message)
              : 0;
}

int ww_spool_take_file(ww_spool *spool)
{
    spool->has_file = false;
    return spool->fd;
}

void ww_spool_free(ww_spool *spool)
{
    if (spool->has_file)
        close(spool->fd);
    if (spool->ration)
        spool->ration->used -= spool->charged;
    ww_buf_free(&spool->tail);
    *spool = (ww_spool){spool->ration};
}
