#include "server/drive/tune/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/file.h"

#define ENDING ".jsonl"

static ww_strings list_files(const ww_tune_progress *progress, const char *prefix)
{
    ww_strings all = {0}, names = {0};

    ww_list_folder(progress->folder, &all, &(ww_err){0});
    for (size_t i = 0; i < all.count; i++)
        if (ww_starts_with(all.at[i], prefix) && ww_ends_with(all.at[i], ENDING))
            ww_strings_add(&names, all.at[i]);
    ww_strings_free(&all);
    return names;
}

int ww_tune_progress_open(const char *folder, const ww_hash *search, ww_tune_progress *progress,
                          ww_err *err)
{
    char hex[WW_HASH_TEXT_SIZE];

    if (ww_make_writable_folder(folder, err))
        return WW_FAIL(err, "%s; --progress names another folder for the progress", err->message);
    ww_hash_text(search, hex);
    *progress =
        (ww_tune_progress){folder, ww_format("%.16s-", hex), .fd = -1, .offsets = json_object()};
    return 0;
}

bool ww_tune_progress_exists(const ww_tune_progress *progress)
{
    ww_strings names = list_files(progress, progress->search);
    bool exists = names.count;

    ww_strings_free(&names);
    return exists;
}

int ww_tune_progress_join(ww_tune_progress *progress, const ww_hash *baseline, ww_err *err)
{
    char hex[WW_HASH_TEXT_SIZE];
    uint64_t job;

    if (getentropy(&job, sizeof job))
        return WW_FAIL(err, "cannot get a random number: %s", strerror(errno));
    ww_hash_text(baseline, hex);
    progress->prefix = ww_format("%s%.16s-", progress->search, hex);
    progress->own_name = ww_format("%s%016jx" ENDING, progress->prefix, (uintmax_t)job);
    char *path = ww_format("%s/%s", progress->folder, progress->own_name);
    int rc = ww_make_parents(path, err); /* a search that ended may have removed the folder */

    if (!rc && (progress->fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) < 0)
        rc = WW_FAIL(err, "cannot write '%s': %s", path, strerror(errno));
    free(path);
    return rc;
}

/* A line without its end is still being written, or was cut short. */
static void read_file(ww_tune_progress *progress, const char *name, json_t *lines)
{
    json_int_t offset = json_integer_value(json_object_get(progress->offsets, name));
    char *path = ww_format("%s/%s", progress->folder, name), *line = NULL;
    FILE *file = fopen(path, "re");
    size_t capacity = 0;

    if (file && !fseeko(file, offset, SEEK_SET))
        for (ssize_t size; (size = getline(&line, &capacity, file)) > 0 && line[size - 1] == '\n';
             offset += size)
            json_array_append_new(lines, json_loadb(line, (size_t)size, 0, NULL));
    json_object_set_new_nocheck(progress->offsets, name, json_integer(offset));
    if (file)
        fclose(file);
    free(line);
    free(path);
}

json_t *ww_tune_progress_read(ww_tune_progress *progress)
{
    ww_strings names = list_files(progress, progress->prefix);
    json_t *lines = json_array();

    for (size_t i = 0; i < names.count; i++)
        if (strcmp(names.at[i], progress->own_name))
            read_file(progress, names.at[i], lines);
    ww_strings_free(&names);
    return lines;
}

/* Other machines see the line only once a network file system has been made to send it. */
int ww_tune_progress_append(const ww_tune_progress *progress, const json_t *line, ww_err *err)
{
    ww_buf text = {0};

    ww_json_print(line, JSON_COMPACT | JSON_REAL_PRECISION(7), &text);
    ww_buf_puts(&text, "\n");
    int rc = ww_write_all(progress->fd, text.data, text.size, err);
    if (!rc && fdatasync(progress->fd))
        rc = WW_FAIL(err, "%s", strerror(errno));
    ww_buf_free(&text);
    return rc ? WW_FAIL_IN(err, "cannot write the progress in '%s'", progress->folder) : 0;
}

void ww_tune_progress_close(ww_tune_progress *progress, bool is_needed)
{
    if (!progress->search)
        return;
    ww_strings names = list_files(progress, progress->search);

    if (progress->fd >= 0)
        close(progress->fd);
    for (size_t i = 0; i < names.count; i++) {
        char *path = ww_format("%s/%s", progress->folder, names.at[i]);

        if (!is_needed ||
            (ww_same_text(names.at[i], progress->own_name) && !ww_file_has_bytes(path)))
            unlink(path);
        free(path);
    }
    if (!strcmp(progress->folder, WW_TUNE_PROGRESS))
        rmdir(progress->folder);
    ww_strings_free(&names);
    json_decref(progress->offsets);
    free(progress->search);
    free(progress->prefix);
    free(progress->own_name);
    *progress = (ww_tune_progress){0};
}
