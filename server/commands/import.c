/* warpwatch import */
#include "server/commands/command.h"
#include "server/formats/importer.h"

typedef struct {
    const char *db;
} import_args;

static const ww_option options[] = {WW_DB_OPTION(import_args), {0}};

static const ww_command_line command_line = {
    "warpwatch import [--db FILE] FILE...",
    "Stores the runs in these run documents, all or none; '-' is standard input.\n"
    "A run that is already stored is passed over. The database is created if it is missing.",
    options,
};

/* One transaction that takes the files one at a time, so that years of them fit in memory. */
typedef struct {
    const char *db_path;
    ww_db *db; /* opened once there is something to store, and then within the transaction */
    size_t runs, added;
} import;

static int begin(import *job, ww_err *err)
{
    job->db = ww_db_open(job->db_path, WW_DB_CREATE, err);
    if (job->db && ww_db_begin_write(job->db, err)) {
        ww_db_close(job->db);
        job->db = NULL;
    }
    return job->db ? 0 : -1;
}

static int import_file(import *job, const char *path, ww_err *err)
{
    ww_runs runs = {0};
    size_t added = 0;
    int rc = ww_runs_read_file(path, &runs, err);

    if (!rc && !job->db)
        rc = begin(job, err);
    if (!rc && ww_db_add_runs(job->db, &runs, &added, err))
        rc = WW_FAIL_IN(err, "cannot import '%s'", path);
    job->runs += runs.count;
    job->added += added;
    ww_runs_free(&runs);
    return rc;
}

static int import_files(const char *db_path, const ww_strings *paths, ww_err *err)
{
import job = {db_path };
    int rc = 0;

    if (!paths->count)
        return WW_FAIL(err, "no file to import; usage: %s", command_line.usage);
    for (size_t i = 0; i < paths->count && !rc; i++)
        rc = import_file(&job, paths->at[i], err);
    if (job.db)
        rc = ww_db_end(job.db, rc, err);
    ww_db_close(job.db);
    if (rc)
        return paths->count > 1 ? WW_FAIL_IN(err, "nothing was stored") : -1;
    if (job.added == job.runs)
        ww_say("stored %zu run%s in '%s'", job.added, ww_plural(job.added), db_path);
    else
        ww_say("stored %zu run%s in '%s'; it already had %zu", job.added, ww_plural(job.added),
               db_path, job.runs - job.added);
    return WW_EXIT_OK;
}

int ww_command_import(int argc, char **argv, ww_err *err)
{
    import_args args = {0};
    ww_strings paths = {0};
    int parsed = ww_options_parse(&command_line, argc, argv, &args, &paths, err);
    int code = parsed ? ww_exit_after_options(parsed) : import_files(args.db, &paths, err);

    ww_strings_free(&paths);
    return code;
}
