/* Whole files, read within a limit and written all or nothing. */
#ifndef WW_CORE_BASE_FILE_H
#define WW_CORE_BASE_FILE_H

#include <stdbool.h>

#include "core/base/buf.h"
#include "core/base/text.h"

/* Appends what `fd` yields until its end; fails once that exceeds `limit` bytes. */
int ww_read_all(int fd, size_t limit, ww_buf *out, ww_err *err);
int ww_write_all(int fd, const void *bytes, size_t size, ww_err *err);

/* Appends the file to `out`. */
int ww_file_read(const char *path, size_t limit, ww_buf *out, ww_err *err);

/* Readers see the old file or the new one, never a part; of several writers the last wins. A path
 * that is a link, a pipe or a device is written through instead of replaced. */
int ww_file_write(const char *path, const void *bytes, size_t size, ww_err *err);

/* Fails where ww_file_write would for want of permission, and changes nothing. */
int ww_file_check_writable(const char *path, ww_err *err);

/* False for a file that is absent or empty. */
bool ww_file_has_bytes(const char *path);

/* Creates the folders that lead to `path`. */
int ww_make_parents(const char *path, ww_err *err);

/* Creates a folder with its parents, and fails unless files can be made in it. */
int ww_make_writable_folder(const char *path, ww_err *err);

/* Appends the names in a folder, in order and without "." and "..". One that is absent has none. */
int ww_list_folder(const char *path, ww_strings *names, ww_err *err);

/* Removes a folder with all that it holds. Links are removed, not followed. Returns 0 or -1. */
int ww_remove_tree(const char *path);

#endif
