#include "server/formats/files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "server/formats/convert.h"
#include "server/formats/directions.h"
#include "server/formats/policy_params.h"
#include "server/formats/provenance.h"
#include "server/formats/reshape.h"

/* One file to read. */
typedef struct {
    ww_result_file file;
    const ww_manifest_row *row; /* NULL if no manifest lists it */
} entry;

typedef struct {
    const ww_files *files;
    ww_manifest manifest;
    struct {
        entry *at;
        size_t count;
    } entries;
    json_t *policy_params;
    ww_remarks remarks;
    ww_reshape reshape;
    ww_provenance provenance;
} reading;

/* A key that is the same for every path to one file; NULL if the file does not exist. */
static char *identity_of(const char *path)
{
    struct stat info;

    return stat(path, &info) ? NULL
                             : ww_format("%ju %ju", (uintmax_t)info.st_dev, (uintmax_t)info.st_ino);
}

/* Maps the identity of each file to the indexes of its rows. */
static json_t *index_manifest(const ww_manifest *manifest)
{
    json_t *rows_of = json_object();

    for (size_t i = 0; i < manifest->count; i++) {
        char *identity = identity_of(manifest->at[i].file);

        if (identity && !json_object_get(rows_of, identity))
            json_object_set_new(rows_of, identity, json_array());
        json_array_append_new(json_object_get(rows_of, identity), json_integer((json_int_t)i));
        free(identity);
    }
    return rows_of;
}

/* Each file on the command line is read once for each of its rows in the manifest. In a comparison
 * only its first row counts. */
static void list_named(reading *job)
{
    const ww_strings *paths = job->files->paths;
    json_t *rows_of = index_manifest(&job->manifest);

    for (size_t i = 0; i < paths->count; i++) {
        char *identity = identity_of(paths->at[i]);
        const json_t *rows = json_object_get(rows_of, identity);
        size_t count = job->files->use == WW_FILES_TO_COMPARE ? 1 : json_array_size(rows);

        for (size_t n = 0; n < WW_MAX(count, 1); n++)
            *WW_PUSH(&job->entries) = (entry){
                {paths->at[i]},
                rows ? &job->manifest.at[json_integer_value(json_array_get(rows, n))] : NULL};
        free(identity);
    }
    json_decref(rows_of);
}

static int list_entries(reading *job, ww_err *err)
{
    const ww_file_options *options = job->files->options;

    if (options->manifest && (ww_manifest_read(options->manifest, &job->manifest, err) ||
                              ww_checkout_open(&job->provenance.checkout, err)))
        return -1;
    for (size_t i = 0; i < job->manifest.unread.count; i++)
        ww_remark(
            &job->remarks,
            "warning: the manifest's column '%.80s' is not read; the columns are file, commit, "
            "date, branch, device, label and policy_params",
            job->manifest.unread.at[i]);
    if (job->files->paths->count)
        list_named(job);
    else
        for (size_t i = 0; i < job->manifest.count; i++)
            *WW_PUSH(&job->entries) = (entry){{job->manifest.at[i].file}, &job->manifest.at[i]};
    for (size_t i = 0; i < job->entries.count; i++)
        if (job->entries.at[i].row && job->entries.at[i].row->commit)
            ww_checkout_expect(&job->provenance.checkout, job->entries.at[i].row->commit);
    return job->entries.count ? 0 : WW_FAIL(err, "no file was given");
}

static int start(reading *job, ww_err *err)
{
    const ww_file_options *options = job->files->options;

    if (options->commit && options->manifest)
        return WW_FAIL(err, "give --commit or --manifest, not both");
    if (ww_reshape_start(&job->reshape, &options->labels, options->policy_axis, err))
        return -1;
    if (options->policy_params &&
        !(job->policy_params = ww_policy_params_read(options->policy_params, err)))
        return -1;
    return list_entries(job, err);
}

void ww_file_options_free(ww_file_options *options)
{
    ww_strings_free(&options->labels);
    ww_strings_free(&options->better);
}

int ww_file_options_check(const ww_file_options *options, ww_err *err)
{
    ww_reshape reshape = {0};
    json_t *params = NULL;
    bool failed =
        ww_direct_metrics(&options->better, &(ww_runs){0}, err) ||
        ww_reshape_start(&reshape, &options->labels, options->policy_axis, err) ||
        (options->policy_params && !(params = ww_policy_params_read(options->policy_params, err)));

    json_decref(params);
    ww_reshape_free(&reshape);
    return failed ? -1 : 0;
}

/* A file that names only a CPU, or nothing, leaves the device to the user. */
static void name_device(reading *job, const entry *item, ww_run *run)
{
    const char *given =
        item->row && item->row->device ? item->row->device : job->files->options->device;
    bool is_cpu = ww_same_text(run->device.kind, "cpu");
    bool is_open =
        is_cpu || item->file.guessed_device || !strcmp(run->device.name, WW_UNKNOWN_DEVICE);

    if (!item->file.converted || !is_open) {
        if (given && strcmp(given, run->device.name))
            ww_remark(&job->remarks, "keeping the device '%s', which a file names itself",
                      run->device.name);
    } else if (given) {
        ww_run_name_device(run, given);
        if (is_cpu) /* its benchmarks may well time a GPU */
            ww_set_text(&run->device.kind, NULL);
    } else if (job->files->use != WW_FILES_TO_COMPARE) {
        ww_remark(&job->remarks, "no --device was given, so calling it '%s'", run->device.name);
    }
}

static int attach_params(reading *job, entry *item, ww_err *err)
{
    const char *own_path = item->row ? item->row->policy_params : NULL;
    json_t *params =
        own_path ? ww_policy_params_read(own_path, err) : json_incref(job->policy_params);

    if (!params)
        return own_path ? -1 : 0;
    const char *doubt = ww_policy_params_attach(params, &item->file.runs);
    if (doubt)
        ww_strings_add(&item->file.warnings, doubt);
    json_decref(params);
    return 0;
}

/* --better leaves a run document alone, since a stored one must not change. */
static int direct(reading *job, ww_result_file *file, ww_err *err)
{
    const ww_strings *better = &job->files->options->better;

    if (file->converted || job->files->use == WW_FILES_TO_COMPARE) {
        if (ww_direct_metrics(better, &file->runs, err))
            return -1;
    } else if (better->count) {
        ww_remark(&job->remarks,
                  "run documents keep their own directions; see 'warpwatch settings'");
    }
    const ww_result *unjudged = file->converted ? ww_find_unjudged(&file->runs) : NULL;

    if (unjudged)
        ww_remark(&job->remarks,
                  "the unit of '%.200s' does not say which way is better, so it is charted but not "
                  "judged; give --better lower or --better higher",
                  unjudged->benchmark);
    return 0;
}

static int complete(reading *job, entry *item, ww_err *err)
{
    const ww_file_options *options = job->files->options;
    ww_result_file *file = &item->file;

    for (size_t i = 0; i < file->runs.count; i++) {
        name_device(job, item, &file->runs.at[i]);
        if (options->selection)
            ww_note_source(&file->runs.at[i], "selection", ww_json_text(options->selection));
    }
    if (file->converted && ww_provenance_give(&job->provenance, item->row, file, err))
        return -1;
    if (!file->converted && (options->commit || options->branch || item->row))
        ww_remark(&job->remarks, "run documents keep their own commit and branch");
    for (size_t i = 0; i < file->runs.count; i++)
        if (ww_reshape_run(&job->reshape, item->row ? item->row->labels : NULL, &file->runs.at[i],
                           err) ||
            ww_run_check(&file->runs.at[i], err))
            return -1;
    if (file->converted && ww_provenance_refuse_repeat(&job->provenance, file, err))
        return -1;
    return direct(job, file, err) ? -1 : attach_params(job, item, err);
}

static int load(reading *job, entry *item, ww_err *err)
{
    ww_result_file *file = &item->file;
    const ww_file_options *options = job->files->options;

    file->hints =
        (ww_file_hints){options->name, options->unit, job->files->use == WW_FILES_TO_COMPARE};
    int rc = ww_result_file_read(file, err);

    if (!rc && complete(job, item, err))
        rc = WW_FAIL_IN(err, "cannot use '%s'", file->path);
    if (rc && item->row)
        ww_err_prefix(err, "manifest '%s': line %zu", job->files->options->manifest,
                      item->row->line);
    for (size_t i = 0; i < file->remarks.count && !rc; i++)
        ww_remark(&job->remarks, "%s", file->remarks.at[i]);
    for (size_t i = 0; i < file->warnings.count && !rc; i++)
        ww_remark(&job->remarks, "warning: '%s': %s", file->path, file->warnings.at[i]);
    return rc;
}

static bool can_read_again(const char *path)
{
    struct stat info;

    return strcmp(path, "-") && !stat(path, &info) && S_ISREG(info.st_mode);
}

/* Reads every file to find its errors. What came through a pipe cannot be read again, so it stays
 * in memory, and so does the last file unless it was read in parts. */
static int check_all(reading *job, ww_err *err)
{
    for (size_t i = 0; i < job->entries.count; i++) {
        ww_result_file *file = &job->entries.at[i].file;
        size_t parts = 0;

        file->in_parts = can_read_again(file->path);
        for (; !parts || file->parts.more; parts++)
            if (load(job, &job->entries.at[i], err))
                return -1;
        if (file->in_parts && (parts > 1 || i + 1 < job->entries.count))
            ww_result_file_free(file);
    }
    return ww_reshape_finish(&job->reshape, err);
}

static int visit_all(reading *job, ww_file_visitor *visit, void *context, ww_err *err)
{
    ww_file_use use = job->files->use;

    for (size_t i = 0; i < job->entries.count; i++) {
        ww_result_file *file = &job->entries.at[i].file;

        file->in_parts = use == WW_FILES_TO_STORE || use == WW_FILES_TO_SEND;
        do {
            if (!file->runs.count && load(job, &job->entries.at[i], err))
                return -1;
            bool last = i + 1 == job->entries.count && !file->parts.more;
            if ((last && ww_reshape_finish(&job->reshape, err)) ||
                visit(file->path, &file->runs, context, err))
                return -1;
            ww_runs_free(&file->runs);
        } while (file->parts.more);
        ww_result_file_free(file);
    }
    return 0;
}

int ww_files_each(const ww_files *files, ww_file_visitor *visit, void *context, ww_err *err)
{
    reading job = {files,
                   .remarks = {files->say, files->said ? json_incref(files->said) : json_object()},
                   .provenance = {files, &job.remarks}};
    bool failed = start(&job, err) || (files->use == WW_FILES_TO_SEND && check_all(&job, err)) ||
                  visit_all(&job, visit, context, err);

    for (size_t i = 0; i < job.entries.count; i++)
        ww_result_file_free(&job.entries.at[i].file);
    free(job.entries.at);
    ww_manifest_free(&job.manifest);
    json_decref(job.policy_params);
    json_decref(job.remarks.said);
    ww_reshape_free(&job.reshape);
    ww_provenance_free(&job.provenance);
    return failed ? -1 : 0;
}

static int collect(const char *path, ww_runs *runs, void *all, ww_err *err)
{
    (void)path, (void)err;
    ww_runs_move(runs, all);
    return 0;
}

int ww_files_read(const ww_files *files, ww_runs *runs, ww_err *err)
{
    return ww_files_each(files, collect, runs, err);
}
