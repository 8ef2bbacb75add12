#include "tests/support/sandbox.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"

static char *folder;
static ww_process last_process;
static ww_buf last_rows;

static void unset_variables(const char *prefix)
{
    for (char **entry = environ; *entry;) {
        if (strncmp(*entry, prefix, strlen(prefix))) {
            entry++;
            continue;
        }
        char *name = ww_strndup(*entry, strcspn(*entry, "="));
        unsetenv(name);
        free(name);
        entry = environ;
    }
}

int sandbox_enter(void **state)
{
    static const char *const prefixes[] = {"GIT_",   "GITHUB_",    "CI_",
                                           "SLURM_", "WARPWATCH_", "XDG_"};
    const char *parent = ww_getenv("TMPDIR") ? ww_getenv("TMPDIR") : "/tmp";

    (void)state;
    for (size_t i = 0; i < WW_COUNT(prefixes); i++)
        unset_variables(prefixes[i]);
    folder = ww_format("%s/warpwatch-test-XXXXXX", parent);
    return !mkdtemp(folder) || chdir(folder) || setenv("HOME", folder, 1) ||
           setenv("GIT_CEILING_DIRECTORIES", parent, 1) || setenv("GIT_CONFIG_NOSYSTEM", "1", 1);
}

int sandbox_leave(void **state)
{
    int rc = chdir("/") || ww_remove_tree(folder);

    (void)state;
    ww_process_free(&last_process);
    ww_buf_free(&last_rows);
    free(folder);
    return rc;
}

const char *sandbox_home(void)
{
    return folder;
}

void write_file(const char *path, const char *text)
{
    ww_err err;

    assert_ok(ww_make_parents(path, &err) || ww_file_write(path, text, strlen(text), &err), &err);
}

void start_program(const char *const *argv, ww_process *process)
{
    const char *bin = ww_getenv("WW_BIN");
    ww_strings words = {0};
    ww_err err;

    if (strncmp(argv[0], "warpwatch", strlen("warpwatch")))
        ww_strings_add(&words, argv[0]);
    else if (bin)
        *WW_PUSH(&words) = ww_format("%s/%s", bin, argv[0]);
    else
        fail_msg("$WW_BIN must name the folder of the programs; ctest sets it");
    while (*++argv)
        ww_strings_add(&words, *argv);
    ww_strings_add(&words, NULL);
    int rc = ww_process_start((const char *const *)words.at, process, &err);
    ww_strings_free(&words);
    assert_ok(rc, &err);
}

const ww_process *run_program(int status, const char *const *argv)
{
    ww_process process;
    ww_err err;

    start_program(argv, &process);
    assert_ok(ww_process_finish(&process, &err), &err);
    ww_process_free(&last_process); /* only now: `argv` may point into its output */
    last_process = process;
    ww_buf_puts(&last_process.out, "");
    ww_buf_puts(&last_process.err, "");
    if (process.status != status)
        fail_msg("%s exited with %d, not %d:\n%s%s", argv[0], process.status, status,
                 last_process.out.data, last_process.err.data);
    return &last_process;
}

static int add_row(void *rows, int count, char **values, char **names)
{
    (void)names;
    for (int i = 0; i < count; i++)
        ww_buf_printf(rows, "%s%c", values[i] ? values[i] : "", i + 1 < count ? '|' : '\n');
    return 0;
}

const char *query(const char *db_path, const char *sql)
{
    sqlite3 *db;

    ww_buf_free(&last_rows);
    if (sqlite3_open(db_path, &db) || sqlite3_busy_timeout(db, 60000) ||
        sqlite3_exec(db, sql, add_row, &last_rows, NULL))
        fail_msg("%s: %s", sql, sqlite3_errmsg(db));
    sqlite3_close(db);
    if (last_rows.size)
        last_rows.data[--last_rows.size] = '\0';
    return ww_buf_text(&last_rows);
}

void install_nvdisasm(void)
{
    RUN(0, "mkdir", "bin");
    write_file("bin/nvdisasm", "#!/bin/sh\nsed 's|.*|  /*0000*/  & ;|' \"$3\"\n");
    RUN(0, "chmod", "+x", "bin/nvdisasm");
    setenv("CUDA_HOME", sandbox_home(), true);
}
