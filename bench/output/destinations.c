#include "bench/output/destinations.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/output/report.h"
#include "core/base/alloc.h"
#include "core/base/file.h"
#include "core/db/db.h"
#include "core/run/document.h"

static void report_json(const ww_plan *plan, const ww_runs *runs, ww_buf *out)
{
    (void)plan;
    ww_runs_print(runs, out);
}

static const struct {
    size_t paths; /* the offset of their list in ww_arguments */
    void (*print)(const ww_plan *plan, const ww_runs *runs, ww_buf *out);
} formats[] = {
    {offsetof(ww_arguments, json), report_json},
    {offsetof(ww_arguments, csv), ww_report_csv},
    {offsetof(ww_arguments, markdown), ww_report_markdown},
};

static const ww_strings *paths_of(const ww_arguments *args, size_t format)
{
    return (const ww_strings *)((const char *)args + formats[format].paths);
}

/* -1 for a file. */
static int stream_of(const char *path)
{
    if (!strcmp(path, "stdout") || !strcmp(path, "-"))
        return STDOUT_FILENO;
    return strcmp(path, "stderr") ? -1 : STDERR_FILENO;
}

static const char *database_of(const ww_arguments *args)
{
    return args->db ? args->db : args->json.count ? NULL : WW_DEFAULT_DB;
}

static int store(const char *path, const ww_runs *runs, ww_err *err)
{
    ww_db *db = ww_make_parents(path, err) ? NULL : ww_db_open(path, WW_DB_CREATE, err);
    int rc = db && (!runs || !ww_db_add_runs(db, runs, NULL, err)) ? 0 : -1;

    ww_db_close(db);
    return rc;
}

static bool same_file(const char *a, const char *b)
{
    struct stat first, second;

    return !strcmp(a, b) || (!stat(a, &first) && !stat(b, &second) && S_ISREG(first.st_mode) &&
                             first.st_dev == second.st_dev && first.st_ino == second.st_ino);
}

static int check_file(const char *path, ww_strings *taken, ww_err *err)
{
    if (stream_of(path) >= 0)
        return 0;
    for (size_t i = 0; i < taken->count; i++)
        if (same_file(taken->at[i], path))
            return WW_FAIL(err, "'%s' is named for two outputs", path);
    ww_strings_add(taken, path);
    return ww_make_parents(path, err) || ww_file_check_writable(path, err) ? -1 : 0;
}

int ww_destinations_check(const ww_arguments *args, ww_err *err)
{
    const char *database = database_of(args);
    ww_strings taken = {0};
    int rc = 0;

    if (database && stream_of(database) >= 0)
        return WW_FAIL(err, "--db must be a file, not '%s'", database);
    if (database) {
        rc = store(database, NULL, err);
        ww_strings_add(&taken, database);
    }
    if (database && !args->db && ww_getenv("WARPWATCH_URL"))
        fprintf(stderr,
                "warning: recording in '%s', not on the server in $WARPWATCH_URL; for that, "
                "write a file with --json and 'warpwatch push' it\n",
                database);
    for (size_t format = 0; format < WW_COUNT(formats); format++)
        for (size_t i = 0; i < paths_of(args, format)->count && !rc; i++)
            rc = check_file(paths_of(args, format)->at[i], &taken, err);
    ww_strings_free(&taken);
    return rc;
}

/* A reader that leaves early, as `head` does, is an error only if the text is the only record. */
static int put(const char *path, const ww_buf *text, bool is_only_record, ww_err *err)
{
    if (stream_of(path) < 0)
        return ww_file_write(path, text->data, text->size, err);
    fflush(NULL);
    if (ww_write_all(stream_of(path), text->data, text->size, err) &&
        (errno != EPIPE || is_only_record))
        return WW_FAIL_IN(err, "cannot write to %s", path);
    return 0;
}

int ww_destination_put(const char *path, const ww_buf *text, ww_err *err)
{
    return put(path, text, false, err);
}

static bool is_only_record(const ww_arguments *args, const ww_strings *paths)
{
    return paths == &args->json && paths->count == 1 && !database_of(args);
}

/* Writes to the files, or else to the streams, and counts those that were standard output. */
static int write_formats(const ww_arguments *args, const ww_plan *plan, const ww_runs *runs,
                         bool streams, size_t *to_stdout, ww_err *err)
{
    int rc = 0;

    for (size_t format = 0; format < WW_COUNT(formats); format++) {
        for (size_t i = 0; i < paths_of(args, format)->count; i++) {
            const char *path = paths_of(args, format)->at[i];
            ww_buf text = {0};

            if ((stream_of(path) >= 0) != streams)
                continue;
            formats[format].print(plan, runs, &text);
            rc |= put(path, &text, is_only_record(args, paths_of(args, format)), err);
            *to_stdout += stream_of(path) == STDOUT_FILENO;
            ww_buf_free(&text);
        }
    }
    return rc;
}

static void rescue(const ww_runs *runs, ww_err *err)
{
    const char *const folders[] = {".", ww_getenv("TMPDIR") ? ww_getenv("TMPDIR") : "/tmp"};
    ww_buf text = {0};
    ww_err ignored;

    ww_runs_print(runs, &text);
    for (size_t i = 0; i < WW_COUNT(folders); i++) {
        char *path = ww_format("%s/warpwatch-run-%s.json", folders[i], runs->at[0].id);
        bool saved = !ww_file_write(path, text.data, text.size, &ignored);

        if (saved)
            ww_err_set(err, err->kind, "%s; the results are in '%s', for `warpwatch import`",
                       err->message, path);
        free(path);
        if (saved)
            break;
    }
    ww_buf_free(&text);
}

static void say_recorded(const char *database, const ww_commit *commit)
{
    if (!strcmp(commit->sha, WW_UNKNOWN_COMMIT))
        fprintf(
            stderr,
            "\nRecorded in %s, but outside the main trend, which needs a git commit or --commit.\n",
            database);
    else
        fprintf(stderr, "\nRecorded in %s, at commit %.12s%s.\n", database, commit->sha,
                commit->dirty ? " with uncommitted changes, so outside the main trend" : "");
}

/* The streams come last, since a reader can hold them up. */
int ww_destinations_write(const ww_arguments *args, const ww_plan *plan, const ww_runs *runs,
                          ww_err *err)
{
    size_t to_stdout = 0;
    ww_err later;
    int stored = database_of(args) ? store(database_of(args), runs, err) : 0;
    int rc = stored | write_formats(args, plan, runs, false, &to_stdout, stored ? &later : err);

    if (rc && runs->count)
        rescue(runs, err);
    int streamed = write_formats(args, plan, runs, true, &to_stdout, rc ? &later : err);
    if (streamed && !rc && runs->count)
        rescue(runs, err);
    rc |= streamed;
    if (!to_stdout && !args->quiet) {
        ww_buf table = {0};

        ww_report_text(plan, runs, &table);
        rc |= ww_destination_put("stdout", &table, rc ? &later : err);
        ww_buf_free(&table);
    }
    if (database_of(args) && runs->count && !stored && !args->quiet)
        say_recorded(database_of(args), &runs->at[0].commit);
    return rc;
}
