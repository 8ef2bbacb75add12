/* warpwatch export */
#include <stdlib.h>

#include "core/base/json.h"
#include "core/base/timestamp.h"
#include "core/run/git.h"
#include "server/cli/commands/run_filter.h"
#include "server/cli/commands/source.h"
#include "server/formats/export.h"

typedef struct {
    ww_source_args source;
    const char *dir;
    bool json, csv, samples, metrics;
    ww_run_filter filter;
    ww_result_filter results;
    ww_strings axes;
} export_args;

static const ww_option options[] = {
    WW_SOURCE_OPTIONS(export_args),
    {"json", WW_OPT_FLAG, offsetof(export_args, json),
     .help = "print an array of run documents, as by default"},
    {"dir", WW_OPT_TEXT, offsetof(export_args, dir), "FOLDER",
     .help = "write each run document to a file there instead"},
    {"csv", WW_OPT_FLAG, offsetof(export_args, csv),
     .help = "print CSV with a row for each result"},
    {"samples", WW_OPT_FLAG, offsetof(export_args, samples),
     .help = "print CSV with a row for each sample"},
    {"metrics", WW_OPT_FLAG, offsetof(export_args, metrics),
     .help = "print CSV with a row for each metric of each result"},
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

static bool is_csv(const export_args *args)
{
    return args->csv || args->samples || args->metrics;
}

static ww_run_detail detail_of(const export_args *args)
{
    return is_csv(args) && !args->samples ? WW_WITH_SUMMARIES : WW_WITH_SAMPLES;
}

/* A run in which the options choose no result is left out. */
static int write_run(const export_args *args, ww_export *export, ww_run *run, bool excluded,
                     ww_err *err)
{
    bool narrowed = args->results.benchmark || args->results.policy || args->results.axes;

    return run->results.count || !narrowed ? ww_export_run(export, run, excluded, err) : 0;
}

/* From one snapshot, whatever arrives or is pruned meanwhile. */
static int export_from_file(ww_db *db, const export_args *args, ww_export *export, ww_err *err)
{
    ww_ids ids = {0};

    if (ww_db_begin_read(db, err))
        return -1;
    bool failed =
        ww_db_choose_runs(db, &args->filter, &ids, err) ||
        (export->as_csv && ww_db_axis_names(db, &ids, &args->results, &export->csv.axes, err));
    ww_export_begin(export);
    for (size_t i = 0; i < ids.count && !failed; i++) {
        bool excluded = false;
        ww_run run = {0};

        failed =
            ww_db_load_run(db, ids.at[i], &args->results, detail_of(args), &run, &excluded, err) ||
            write_run(args, export, &run, excluded, err);
        ww_run_free(&run);
    }
    free(ids.at);
    return ww_db_end(db, failed ? -1 : 0, err);
}

static int fetch_axis_names(const ww_remote *remote, const json_t *listed,
                            const ww_result_filter *filter, ww_strings *names, ww_err *err)
{
    const char *name;
    json_t *value;
    int rc = 0;

    for (size_t i = 0; i < json_array_size(listed) && !rc; i++) {
        ww_run run = {0};

        rc = ww_remote_load_run(remote, ww_json_member(json_array_get(listed, i), "id"), filter,
                                WW_WITH_SUMMARIES, &run, err);
        for (size_t r = 0; r < run.results.count; r++)
            json_object_foreach (run.results.at[r].axes, name, value)
                ww_strings_add_once(names, name);
        ww_run_free(&run);
    }
    ww_strings_sort(names);
    return rc;
}

/* A request for each run, so that no answer grows with the history. */
static int export_from_server(const ww_remote *remote, const export_args *args, ww_export *export,
                              ww_err *err)
{
    json_t *newest_first = ww_remote_list_runs(remote, &args->filter, NULL, err);
    bool failed = !newest_first ||
                  (export->as_csv &&
                   fetch_axis_names(remote, newest_first, &args->results, &export->csv.axes, err));

    ww_export_begin(export);
    for (size_t i = json_array_size(newest_first); i-- && !failed;) {
        const json_t *entry = json_array_get(newest_first, i);
        ww_run run = {0};

        failed = ww_remote_load_run(remote, ww_json_member(entry, "id"), &args->results,
                                    detail_of(args), &run, err) ||
                 write_run(args, export, &run, ww_json_flag(entry, "excluded"), err);
        ww_run_free(&run);
    }
    json_decref(newest_first);
    return failed ? -1 : 0;
}

static void report(const ww_export *export)
{
    if (!export->runs)
        ww_say("no run matches");
    else if (export->folder)
        ww_say("wrote %zu run%s to '%s'", export->runs, ww_plural(export->runs), export->folder);
}

static int export_runs(const export_args *args, ww_err *err)
{
    ww_csv_kind kind = args->samples   ? WW_CSV_OF_SAMPLES
                       : args->metrics ? WW_CSV_OF_METRICS
                                       : WW_CSV_OF_RESULTS;
    ww_export export = {args->dir, is_csv(args), {kind}};
    ww_source source;
    bool failed = ww_source_open(&args->source, &source, err) ||
                  (source.db ? export_from_file(source.db, args, &export, err)
                             : export_from_server(&source.remote, args, &export, err)) ||
                  ww_export_end(&export, err);

    if (!failed)
        report(&export);
    ww_source_close(&source);
    ww_export_free(&export);
    return failed ? -1 : WW_EXIT_OK;
}

static int check_usage(const export_args *args, const ww_strings *ids, ww_err *err)
{
    if (is_csv(args) && (args->json || args->dir))
        return WW_FAIL(err, "--%s is for run documents, and --%s for CSV; give one of them",
                       args->dir ? "dir" : "json",
                       args->csv       ? "csv"
                       : args->samples ? "samples"
                                       : "metrics");
    if (args->samples && args->metrics)
        return WW_FAIL(err, "give --samples or --metrics, not both");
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

    args->filter.id = ids->count ? ids->at[0] : NULL;
    args->filter.commit = sha ? sha : args->filter.commit;
    args->filter.from = from;
    args->filter.to = to;
    args->results.axes = axes;
    int rc = failed ? -1 : export_runs(args, err);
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
