#include "core/base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/alloc.h"

static int too_large(size_t limit, ww_err *err)
{
    return WW_FAIL(err, "it is larger than the limit of %g MiB", (double)limit / (1 << 20));
}

int ww_read_all(int fd, size_t limit, ww_buf *out, ww_err *err)
{
    struct stat info;
    char piece[1 << 16];

    if (!fstat(fd, &info) && S_ISREG(info.st_mode) && (size_t)info.st_size > limit)
        return too_large(limit, err);
    for (size_t total = 0;;) {
        ssize_t got = TEMP_FAILURE_RETRY(read(fd, piece, sizeof piece));

        if (got < 0)
            return WW_FAIL(err, "%s", strerror(errno));
        total += (size_t)got;
        if (total > limit)
            return too_large(limit, err);
        ww_buf_add(out, piece, (size_t)got);
        if (got == 0)
            return 0;
    }
}

int ww_write_all(int fd, const void *bytes, size_t size, ww_err *err)
{
    for (size_t done = 0; done < size;) {
        ssize_t put = TEMP_FAILURE_RETRY(write(fd, (const char *)bytes + done, size - done));

        if (put < 0)
            return WW_FAIL(err, "%s", strerror(errno));
        done += (size_t)put;
    }
    return 0;
}

int ww_file_read(const char *path, size_t limit, ww_buf *out, ww_err *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);

    if (fd < 0)
        return WW_FAIL(err, "cannot open '%s': %s", path, strerror(errno));
    int rc = ww_read_all(fd, limit, out, err);
    close(fd);
    return rc ? WW_FAIL_IN(err, "cannot read '%s'", path) : 0;
}

static int write_to(const char *path, int flags, const void *bytes, size_t size, ww_err *err)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);

    if (fd < 0)
        return WW_FAIL(err, "%s", strerror(errno));
    int rc = ww_write_all(fd, bytes, size, err);
    if (!rc && fsync(fd) && errno != EINVAL) /* EINVAL: a pipe or a terminal */
        rc = WW_FAIL(err, "%s", strerror(errno));
    close(fd);
    return rc;
}

/* Writes a new file beside `path`, and then either renames it to that or removes it. */
static int write_beside(const char *path, const void *bytes, size_t size, bool keep, ww_err *err)
{
    uint64_t unique = 0; /* not the process id: containers that share a folder repeat those */

    if (getrandom(&unique, sizeof unique, 0) < 0)
        return WW_FAIL(err, "%s", strerror(errno));
    char *temporary = ww_format("%s.%016" PRIx64 ".tmp", path, unique);
    int rc = write_to(temporary, O_EXCL, bytes, size, err);
    if (!rc && keep && rename(temporary, path))
        rc = WW_FAIL(err, "%s", strerror(errno));
    if (rc || !keep)
        unlink(temporary);
    free(temporary);
    return rc;
}

static bool is_special(const char *path)
{
    struct stat info;

    return !lstat(path, &info) && !S_ISREG(info.st_mode);
}

int ww_file_write(const char *path, const void *bytes, size_t size, ww_err *err)
{
    int rc = is_special(path) ? write_to(path, O_TRUNC, bytes, size, err)
                              : write_beside(path, bytes, size, true, err);

    return rc ? WW_FAIL_IN(err, "cannot write '%s'", path) : 0;
}

int ww_file_check_writable(const char *path, ww_err *err)
{
    struct stat info;
    int rc = 0;

    if (!stat(path, &info) && S_ISDIR(info.st_mode))
        rc = WW_FAIL(err, "%s", strerror(EISDIR));
    else if (access(path, W_OK) && errno != ENOENT)
        rc = WW_FAIL(err, "%s", strerror(errno));
    else if (!is_special(path))
        rc = write_beside(path, "", 1, false, err);
    return rc ? WW_FAIL_IN(err, "cannot write '%s'", path) : 0;
}

bool ww_file_has_bytes(const char *path)
{
    struct stat file;

    return !stat(path, &file) && file.st_size;
}

int ww_make_parents(const char *path, ww_err *err)
{
    int rc = 0;

    for (const char *slash = strchr(path, '/'); slash && !rc; slash = strchr(slash + 1, '/')) {
        char *folder = ww_strndup(path, (size_t)(slash - path));

        if (*folder && mkdir(folder, 0777) && errno != EEXIST)
            rc = WW_FAIL(err, "cannot create folder '%s': %s", folder, strerror(errno));
        free(folder);
    }
    return rc;
}

int ww_make_writable_folder(const char *path, ww_err *err)
{
    char *within = ww_format("%s/.", path);
    int rc = ww_make_parents(within, err);

    if (!rc && access(within, W_OK))
        rc = WW_FAIL(err, "cannot write in '%s': %s", path, strerror(errno));
    free(within);
    return rc;
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info, (void)type, (void)walk;
    return remove(path);
}

int ww_remove_tree(const char *path)
{
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

int ww_list_folder(const char *path, ww_strings *names, ww_err *err)
{
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, alphasort);

    if (count < 0)
        return errno == ENOENT ? 0 : WW_FAIL(err, "cannot list '%s': %s", path, strerror(errno));
    for (int i = 0; i < count; i++) {
        if (strcmp(entries[i]->d_name, ".") && strcmp(entries[i]->d_name, ".."))
            ww_strings_add(names, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return 0;
}
