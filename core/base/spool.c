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

/* A container may have no writable folder, and then the file is kept in memory. */
static int move_to_file(ww_spool *spool, ww_err *err)
{
    const char *folder = ww_getenv("TMPDIR");

    spool->fd = open(folder ? folder : "/tmp", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (spool->fd < 0)
        spool->fd = memfd_create("spool", MFD_CLOEXEC);
    if (spool->fd < 0)
        return WW_FAIL(err, "%s", strerror(errno));
    spool->has_file = true;
    int rc = ww_write_all(spool->fd, spool->memory.data, spool->memory.size, err);
    ww_buf_free(&spool->memory);
    return rc;
}

static size_t size_in_file(const ww_spool *spool)
{
    return spool->size > MOST_IN_MEMORY ? spool->size : 0;
}

int ww_spool_add(ww_spool *spool, const void *bytes, size_t size, ww_err *err)
{
    size_t before = size_in_file(spool);
    ww_quota *quota = spool->quota;

    spool->size += size;
    if (!size_in_file(spool)) {
        ww_buf_add(&spool->memory, bytes, size);
        return 0;
    }
    size_t charge = spool->size - before;
    if (quota && atomic_fetch_add(&quota->used, charge) + charge > (size_t)quota->megabytes << 20)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED,
                          "the server is busy: %d MiB are on their way to or from other clients",
                          quota->megabytes);
    if ((!spool->has_file && move_to_file(spool, err)) || ww_write_all(spool->fd, bytes, size, err))
        return WW_FAIL_AS(err, WW_ERR_STORAGE, "cannot write a temporary file: %s", err->message);
    return 0;
}

int ww_spool_read(ww_spool *spool, ww_buf *out, ww_err *err)
{
    int rc = 0;

    ww_buf_add(out, ww_buf_text(&spool->memory), spool->memory.size);
    if (spool->has_file) {
        lseek(spool->fd, 0, SEEK_SET);
        rc = ww_read_all(spool->fd, spool->size, out, err);
    }
    ww_spool_free(spool);
    return rc ? WW_FAIL_AS(err, WW_ERR_STORAGE, "cannot read a temporary file: %s", err->message)
              : 0;
}

void ww_spool_free(ww_spool *spool)
{
    if (spool->has_file)
        close(spool->fd);
    if (spool->quota)
        spool->quota->used -= size_in_file(spool);
    ww_buf_free(&spool->memory);
    *spool = (ww_spool){spool->quota};
}
