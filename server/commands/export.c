/* warpwatch export */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/file.h"
#include "core/git.h"
#include "core/hash.h"
#include "core/json.h"
#include "core/run_document.h"
#include "core/store/export.h"
#include "core/timestamp.h"
#include "server/commands/run_filter.h"
#include "server/formats/results_csv.h"

typedef struct {
    const char *db, *dir;
    bool json, csv, samples;
    ww_run_filter filter;
    ww_result_filter results;
    ww_strings axes;
} export_args;

static const ww_option options[] = {
    WW_DB_OPTION(export_args),
    {"json", WW_OPT_FLAG, offsetof(export_args, json),
     .help = "print an array of run documents, as by default"},
    {"dir", WW_OPT_TEXT, offsetof(export_args, dir), "FOLDER",
     .help = "write each run document to a file there instead"},
    {"csv", WW_OPT_FLAG, offsetof(export_args, csv),
     .help = "print CSV with a row for each result"},
    {"samples", WW_OPT_FLAG, offsetof(export_args, samples),
     .help = "print CSV with a row for each sample"},
    WW_RUN_FILTER_OPTIONS(export_args),
    {"benchmark", WW_OPT_TEXT, offsetof(export_args, results.benchmark), "PATTERN", 'b',
     .help = "only the results of these benchmarks, such as 'rle_*'"},
    {"axis", WW_OPT_LIST, offsetof(export_args, axes), "AXIS=VALUE", 'a',
     .help = "only the results with this value"},
    {"policy", WW_OPT_TEXT, offsetof(export_args, results.policy), "NAME",
     .help = "only the results of this policy"},
    {0},
};

static const ww_command_line command_line = {
    "warpwatch export [options] [ID]",
    "Writes the runs that the id, which may be cut short, and the options choose, oldest first.\n"
    "'warpwatch import' takes the run documents back without loss.",
    options,
};

/* It holds one run at a time. */
typedef struct {
    const export_args *args;
    ww_results_csv csv;
    ww_buf text; /* yet to be written */
    size_t runs, excluded;
} export;

static bool is_csv(const export_args *args)
{
    return args->csv || args->samples;
}

static int flush(export *job, ww_err *err)
{
    size_t size = job->text.size;

    job->text.size = 0;
    if (size && fwrite(job->text.data, 1, size, stdout) != size)
        return WW_FAIL(err, "cannot write to standard output: %s", strerror(errno));
    return 0;
}

/* Named by its start, to sort, and by a hash of its id, which may be any text. */
static int write_file(const char *folder, ww_run *run, ww_err *err)
{
    char id[WW_HASH_TEXT_SIZE];
    ww_hash hash = {0};
    ww_buf text = {0};

    ww_hash_add_text(&hash, run->id);
    ww_hash_add_text(&hash, run->started_at);
    ww_hash_text(&hash, id);
    char *path = ww_format("%s/%.13s%.2s%.3s-%.16s.json", folder, run->started_at,
                           run->started_at + strlen("2026-03-01T02:"),
                           run->started_at + strlen("2026-03-01T02:00:"), id);
    ww_runs_print(&(ww_runs){run, 1}, &text);
    int rc = ww_make_parents(path, err) ? -1 : ww_file_write(path, text.data, text.size, err);
    ww_buf_free(&text);
    free(path);
    return rc;
}

static int write_run(export *job, ww_run *run, bool excluded, ww_err *err)
{
    job->runs++;
    job->excluded += excluded;
    if (job->args->dir)
        return write_file(job->args->dir, run, err);
    if (!is_csv(job->args)) {
        ww_buf_puts(&job->text, job->runs > 1 ? ",\n" : "");
        ww_run_print(run, &job->text);
        return flush(job, err);
    }
    for (size_t i = 0; i < run->results.count; i++) {
        ww_results_csv_rows(&job->csv, run, excluded, &run->results.at[i], &job->text);
        if (flush(job, err))
            return -1;
    }
    return 0;
}

static int export_run(export *job, ww_db *db, int64_t id, ww_err *err)
{
    const ww_result_filter *filter = &job->args->results;
    ww_run_detail detail =
        job->args->csv && !job->args->samples ? WW_WITH_SUMMARIES : WW_WITH_SAMPLES;
    bool narrowed = filter->benchmark || filter->policy || filter->axes, excluded = false;
    ww_run run = {0};
    int rc = ww_db_load_run(db, id, filter, detail, &run, &excluded, err);

    if (!rc && (run.results.count || !narrowed))
        rc = write_run(job, &run, excluded, err);
    ww_run_free(&run);
    return rc;
}

static int export_runs(export *job, ww_db *db, const ww_ids *ids, ww_err *err)
{
    bool array = !is_csv(job->args) && !job->args->dir;

    if (is_csv(job->args)) {
        if (ww_db_axis_names(db, ids, &job->args->results, &job->csv.axes, err))
            return -1;
        ww_results_csv_header(&job->csv, &job->text);
    }
    ww_buf_puts(&job->text, array ? "[" : "");
    for (size_t i = 0; i < ids->count; i++)
        if (export_run(job, db, ids->at[i], err))
            return -1;
    ww_buf_puts(&job->text, array ? "]\n" : "");
    return flush(job, err);
}

static void report(const export *job)
{
    if (!job->runs)
        ww_say("no run matches");
    else if (job->args->dir)
        ww_say("wrote %zu run%s to '%s'", job->runs, ww_plural(job->runs), job->args->dir);
    if (job->excluded && !is_csv(job->args))
        ww_say(
            "the documents do not say that %zu of them %s excluded; 'warpwatch backup' keeps that",
            job->excluded, job->excluded == 1 ? "is" : "are");
}

/* From one snapshot, whatever arrives or is pruned meanwhile. */
static int export_from(ww_db *db, const export_args *args, ww_err *err)
{
    export job = {args, {args->samples}};
    ww_ids ids = {0};

    if (ww_db_begin_read(db, err))
        return -1;
    int rc =
        ww_db_choose_runs(db, &args->filter, &ids, err) ? -1 : export_runs(&job, db, &ids, err);
    rc = ww_db_end(db, rc, err);
    if (!rc)
        report(&job);
    ww_strings_free(&job.csv.axes);
    ww_buf_free(&job.text);
    free(ids.at);
    return rc;
}

static int check_usage(const export_args *args, const ww_strings *ids, ww_err *err)
{
    if (is_csv(args) && (args->json || args->dir))
        return WW_FAIL(err, "--%s is for run documents, and --%s for CSV; give one of them",
                       args->dir ? "dir" : "json", args->csv ? "csv" : "samples");
    if (ids->count > 1 || (ids->count && !*ids->at[0]))
        return WW_FAIL(err, "give one id, or options that choose several runs; usage: %s",
                       command_line.usage);
    return 0;
}

static int export_chosen(export_args *args, const ww_strings *ids, ww_err *err)
{
    char *sha = args->filter.commit ? ww_git_resolve(args->filter.commit) : NULL;
    char *from = NULL, *to = NULL;
    json_t *wanted = json_object();
    bool failed = check_usage(args, ids, err) ||
                  ww_axes_parse("--axis", &args->axes, wanted, err) ||
                  ww_timestamp_parse_bound(args->filter.from, &from, err) ||
                  ww_timestamp_parse_bound(args->filter.to, &to, err);
    char *axes = args->axes.count ? ww_json_canonical(wanted) : NULL;
    ww_db *db = failed ? NULL : ww_open_local(args->db, WW_DB_EXISTING, err);

    args->filter.id = ids->count ? ids->at[0] : NULL;
    args->filter.commit = sha ? sha : args->filter.commit;
    args->filter.from = from;
    args->filter.to = to;
    args->results.axes = axes;
    int rc = db ? export_from(db, args, err) : -1;
    ww_db_close(db);
    json_decref(wanted);
    free(axes);
    free(from);
    free(to);
    free(sha);
    return rc;
}

int ww_command_export(int argc, char **argv, ww_err *err)
{
    export_args args = {0};
    ww_strings ids = {0};
    int parsed = ww_options_parse(&command_line, argc, argv, &args, &ids, err);
    int code = parsed ? ww_exit_after_options(parsed) : export_chosen(&args, &ids, err);

    ww_strings_free(&args.axes);
    ww_strings_free(&ids);
    return code;
}
