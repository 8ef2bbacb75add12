/* warpwatch import */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "server/cli/commands/file_options.h"
#include "server/judge/analysis/analyse.h"
#include "server/judge/reports/dropped.h"
#include "server/store/decisions.h"

typedef struct {
    const char *db;
    ww_file_options files;
} import_args;

static const ww_option options[] = {WW_DB_OPTION(import_args), WW_FILE_OPTIONS(import_args), {0}};

static const ww_command_line command_line = {
    "warpwatch import [options] [--commit SHA | --manifest FILE] FILE...",
    "Stores result files, all or none; '-' is standard input. It reads run documents, nvbench,\n"
    "Google Benchmark, pytest-benchmark, llama-bench, Triton, nccl-tests, Nsight Compute,\n"
    "github-action-benchmark, CSV, and lines of 'name value unit'. The commit comes from --commit\n"
    "or --manifest, or else from the file, git or the CI. What is already stored is passed over.\n"
    "The database is created if it is missing.",
    options,
};

/* Reading a file takes as long as storing it, so a thread stores each while the next is read. */
typedef struct {
    ww_db *db;
    char *path;
    ww_runs runs;
    size_t added;
    int rc;
    ww_err err;
    bool has_thread;
    pthread_t thread;
} storing;

/* One transaction over all the files. */
typedef struct {
    const char *db_path;
    ww_db *db; /* opened once there is something to store, and then within the transaction */
    size_t runs, added;
    storing last;
} import_job;

static int begin(import_job *job, ww_err *err)
{
    job->db = ww_open_local(job->db_path, WW_DB_CREATE, err);
    if (job->db && ww_db_begin_write(job->db, err)) {
        ww_db_close(job->db);
        job->db = NULL;
    }
    return job->db ? 0 : -1;
}

static void *store(void *context)
{
    storing *file = context;

    if (ww_db_import_runs(file->db, &file->runs, &file->added, &file->err))
        file->rc = WW_FAIL_IN(&file->err, "cannot import '%s'", file->path);
    return NULL;
}

/* Waits until the last file is stored. If that failed, its error replaces any in `err`. */
static int finish_last_file(import_job *job, ww_err *err)
{
    storing *file = &job->last;

    if (file->has_thread)
        pthread_join(file->thread, NULL);
    int rc = file->rc;
    if (rc)
        *err = file->err;
    job->runs += file->runs.count;
    job->added += file->added;
    ww_runs_free(&file->runs);
    free(file->path);
    *file = (storing){0};
    return rc;
}

static int store_file(const char *path, ww_runs *runs, void *context, ww_err *err)
{
    import_job *job = context;

    if (finish_last_file(job, err) || (!job->db && begin(job, err)))
        return -1;
    job->last = (storing){job->db, ww_strdup(path), *runs};
    *runs = (ww_runs){0};
    job->last.has_thread = !pthread_create(&job->last.thread, NULL, store, &job->last);
    if (!job->last.has_thread)
        store(&job->last);
    return 0;
}

static int warn_of_dropped(const import_job *job, ww_err *err)
{
    json_t *dropped = ww_dropped_by_new_runs(job->db, job->added, err);
    char *warning = ww_word_dropped(dropped);
    int rc = dropped ? 0 : -1;

    if (warning)
        ww_say("warning: %s", warning);
    free(warning);
    json_decref(dropped);
    return rc;
}

static int import_files(const import_args *args, const ww_strings *paths, ww_err *err)
{
    bool is_new = access(args->db, F_OK) != 0;
    ww_files files = {&args->files, paths, WW_FILES_TO_STORE, ww_say};
    import_job job = {.db_path = args->db};

    if (!paths->count && !args->files.manifest)
        return WW_FAIL(err, "no file to import; usage: %s", command_line.usage);
    int rc = ww_files_each(&files, store_file, &job, err);
    if (finish_last_file(&job, err))
        rc = -1;
    if (job.db)
        rc = ww_db_end(job.db, rc ? rc : warn_of_dropped(&job, err), err);
    if (rc && is_new && job.db)
        ww_db_remove_if_unused(job.db);
    /* For those who go on with the sqlite3 shell or pandas. The runs are stored either way. */
    if (!rc && ww_analyse(job.db, err))
        ww_say("warning: the runs are stored, but not analysed yet: %s", err->message);
    ww_db_close(job.db);
    if (rc)
        return paths->count != 1 ? WW_FAIL_IN(err, "nothing was stored") : -1;
    if (job.added == job.runs)
        ww_say("stored %zu run%s in '%s'", job.added, ww_plural(job.added), args->db);
    else
        ww_say("stored %zu run%s in '%s'; it already had %zu", job.added, ww_plural(job.added),
               args->db, job.runs - job.added);
    return WW_EXIT_OK;
}

int ww_command_import(int argc, char **argv, ww_err *err)
{
    import_args args = {0};
    ww_strings paths = {0};
    int parsed = ww_options_parse(&command_line, argc, argv, &args, &paths, err);
    int code = parsed ? ww_exit_after_options(parsed) : import_files(&args, &paths, err);

    ww_file_options_free(&args.files);
    ww_strings_free(&paths);
    return code;
}
