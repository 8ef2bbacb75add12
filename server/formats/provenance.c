#include "server/formats/provenance.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/timestamp.h"
#include "core/base/utf8.h"
#include "core/run/ci.h"
#include "core/run/hash.h"

static int imply_commit(ww_provenance *provenance, ww_err *err)
{
    const ww_commit *commit = &provenance->common;

    provenance->implied = true;
    if (ww_git_describe(NULL, provenance->files->options->branch, &provenance->common, err))
        return -1;
    char *head = ww_git_resolve("HEAD");
    const char *from = head ? "git" : "the CI";
    free(head);
    if (strcmp(commit->sha, WW_UNKNOWN_COMMIT))
        ww_remark(
            provenance->remarks, "no --commit was given, so taking %.12s%s%s from %s%s",
            commit->sha, commit->branch ? " on " : "", commit->branch ? commit->branch : "", from,
            commit->dirty ? "; with its uncommitted changes it stays out of the main trend" : "");
    else if (provenance->files->use == WW_FILES_TO_CHECK)
        ww_remark(provenance->remarks, "no --commit was given and this is no checkout, so the "
                                       "commit is '" WW_UNKNOWN_COMMIT "'");
    else
        return WW_FAIL(err, "it names no commit, and this is no checkout or CI job; give --commit "
                            "or --manifest");
    return 0;
}

static int find_common(ww_provenance *provenance, ww_err *err)
{
    const ww_file_options *options = provenance->files->options;

    if (provenance->common.sha)
        return 0;
    if (!options->commit)
        return imply_commit(provenance, err);
    if (ww_git_describe(options->commit, options->branch, &provenance->common, err))
        return -1;
    if (!provenance->common.time && provenance->files->use != WW_FILES_TO_COMPARE)
        ww_remark(
            provenance->remarks,
            "git does not know '%.80s' here, so unless that commit is stored already, the date of "
            "its runs will place it in history",
            options->commit);
    return 0;
}

/* Within a checkout, a commit that git does not know means a typo or a shallow clone. Storing it
 * without a date would put the history out of order. */
static int find_listed(ww_provenance *provenance, const ww_manifest_row *row, ww_commit *commit,
                       ww_err *err)
{
    const char *branch = row->branch ? row->branch : provenance->files->options->branch;

    if (!row->commit)
        return WW_FAIL(err, "it is given no commit");
    bool known = ww_checkout_describe(&provenance->checkout, row->commit, commit);
    if (!known && !row->date && provenance->checkout.log.count)
        return WW_FAIL(err,
                       "the checkout has no commit '%.80s'; correct it, fetch it (git fetch "
                       "--unshallow), or give the row a date",
                       row->commit);
    if (!known && ww_check_commit_name(row->commit, err))
        return -1;
    if (!known && !row->date)
        ww_remark(provenance->remarks, "this is no checkout, so the dates of the files will order "
                                       "the commits that have no date in the manifest");
    ww_fill_in_text(&commit->time, row->date);
    if (branch)
        ww_set_text(&commit->branch, branch);
    else if (commit->branch)
        ww_remark(provenance->remarks, "taking the branch '%s' from git", commit->branch);
    return 0;
}

/* Whether `hash` is all of `sha` or abbreviates it. */
static bool names(const char *hash, const char *sha)
{
    return sha && (ww_is_short_hash(hash) || ww_is_full_hash(hash)) &&
           !strncasecmp(sha, hash, strlen(hash));
}

/* Whether the CI job can tell which branch or pull request the commit belongs to. */
static bool concerns_ci_job(const char *hash)
{
    ww_ci_job job = ww_ci_job_read();
    bool concerns =
        job.trigger.pull_request || names(hash, job.own.sha) || names(hash, job.trigger.sha);

    ww_ci_job_free(&job);
    return concerns;
}

/* Adds what git and the CI know to a commit that the file names. The CI is not asked about the
 * commits of a whole history, which it might take for those of its pull request. */
static int find_named(ww_provenance *provenance, const ww_commit *named, bool is_history,
                      ww_commit *commit, ww_err *err)
{
    const ww_git_log *log = &provenance->checkout.log;
    const char *branch = provenance->files->options->branch;
    int rc = 0;

    if (log->count && names(named->sha, log->at[0].sha)) {
        rc = ww_git_describe(NULL, branch, commit, err);
    } else if (!is_history && concerns_ci_job(named->sha)) {
        rc = ww_git_describe(named->sha, branch ? branch : named->branch, commit, err);
    } else {
        if (!ww_checkout_describe(&provenance->checkout, named->sha, commit)) {
            ww_commit_free(commit);
            *commit = ww_commit_copy(named);
            rc = ww_check_commit_name(named->sha, err);
        }
        if (branch)
            ww_set_text(&commit->branch, branch);
    }
    ww_fill_in_text(&commit->branch, named->branch);
    ww_fill_in_text(&commit->time, named->time);
    ww_fill_in_text(&commit->subject, named->subject);
    commit->dirty |= named->dirty;
    return rc;
}

static bool names_several_commits(const ww_runs *runs)
{
    for (size_t i = 1; i < runs->count; i++)
        if (!ww_same_text(runs->at[i].commit.sha, runs->at[0].commit.sha))
            return true;
    return false;
}

/* Which commits of its own a file keeps. */
typedef enum {
    KEEPS_NONE,
    KEEPS_ONE,
    KEEPS_HISTORY,
} kept_commits;

/* --commit or the manifest overrides the one commit that a file names, but not a whole history. */
static kept_commits decide_on_named(ww_provenance *provenance, const ww_manifest_row *row,
                                    const ww_runs *runs)
{
    bool overridden = provenance->files->options->commit || (row && row->commit);

    if (!names_several_commits(runs))
        return runs->at[0].commit.sha && !overridden ? KEEPS_ONE : KEEPS_NONE;
    if (overridden)
        ww_remark(provenance->remarks, "a file with several commits keeps them");
    return KEEPS_HISTORY;
}

static int announce_named(ww_provenance *provenance, const ww_runs *runs, ww_err *err)
{
    /* A CI job names its commit even where git refuses to read the checkout. */
    if (!provenance->checkout.listed && ww_checkout_open(&provenance->checkout, err))
        return ww_ci_workspace() ? 0 : -1;
    for (size_t i = 0; i < runs->count; i++)
        if (runs->at[i].commit.sha)
            ww_checkout_expect(&provenance->checkout, runs->at[i].commit.sha);
    return 0;
}

static int find_given(ww_provenance *provenance, const ww_manifest_row *row, const char *path,
                      ww_commit *commit, ww_err *err)
{
    const ww_files *files = provenance->files;

    if (row)
        return find_listed(provenance, row, commit, err);
    if (files->options->manifest)
        return WW_FAIL(err, "the manifest '%s' does not list it", files->options->manifest);
    if (files->use == WW_FILES_TO_COMPARE && !files->options->commit) {
        commit->sha = ww_utf8_repair(path);
        return 0;
    }
    if (find_common(provenance, err))
        return -1;
    *commit = ww_commit_copy(&provenance->common);
    return 0;
}

/* A run document that lists its ancestors has said all that git could. */
static int give_commit(ww_provenance *provenance, const ww_manifest_row *row, const char *path,
                       kept_commits kept, ww_run *run, ww_err *err)
{
    bool is_named = kept != KEEPS_NONE && run->commit.sha;
    ww_commit commit = {0};

    if (is_named && (provenance->files->use == WW_FILES_TO_COMPARE || run->commit.ancestors.count ||
                     run->commit.pull_request))
        return 0;
    int rc = is_named ? find_named(provenance, &run->commit, kept == KEEPS_HISTORY, &commit, err)
                      : find_given(provenance, row, path, &commit, err);

    commit.dirty |= !run->commit.sha && run->commit.dirty;
    ww_commit_free(&run->commit);
    run->commit = commit;
    return rc;
}

/* A fresh file was written as its run ended. An old one has since been copied about, and its
 * commit's time is the better guess. */
static char *guess_start(const char *path, const ww_manifest_row *row, const ww_commit *commit)
{
    const char *listed = !row ? NULL : row->date ? row->date : commit->time;
    struct stat info;

    if (listed)
        return ww_strdup(listed);
    bool dated = strcmp(path, "-") && !stat(path, &info) && S_ISREG(info.st_mode);
    return ww_timestamp_format(dated ? info.st_mtime : time(NULL));
}

/* A file that is imported again is recognised by this id. Dirty runs and those of pull requests get
 * other ids, so that the same file can later be imported for main. */
static char *make_id(const ww_result_file *file, size_t index)
{
    const ww_run *run = &file->runs.at[index];
    bool has_own = index < file->run_fingerprints.count;
    char *place = ww_format("%zu %d %d", has_own ? 0 : index, run->commit.dirty,
                            run->commit.pull_request != NULL);
    char *id = ww_alloc(WW_HASH_TEXT_SIZE, 1);
    ww_hash hash = has_own ? file->run_fingerprints.at[index] : file->fingerprint;

    ww_hash_add_text(&hash, run->commit.sha);
    ww_hash_add_text(&hash, run->device.name);
    ww_hash_add_text(&hash, place);
    ww_hash_text(&hash, id);
    free(place);
    return id;
}

/* Files that were unpacked or copied together have the same date, which leaves their commits in an
 * arbitrary order. */
static void warn_of_tie(ww_provenance *provenance, const ww_run *run)
{
    if (!provenance->undated)
        provenance->undated = json_object();
    const char *other = ww_json_member(provenance->undated, run->started_at);

    if (!other)
        json_object_set_new(provenance->undated, run->started_at, ww_json_text(run->commit.sha));
    else if (strcmp(other, run->commit.sha))
        ww_remark(provenance->remarks,
                  "warning: files of different commits have the same date, so the order of those "
                  "commits is arbitrary; use a checkout, or give the manifest a date column");
}

/* A loop that imports an archive one file at a time would store it all at HEAD, and no single
 * command would see the repeats. The margin of a day allows for dates without a zone. */
static bool predates_commit(const ww_run *run)
{
    time_t started, committed;
    ww_err ignored;

    return run->started_at && run->commit.time &&
           !ww_timestamp_parse(run->started_at, &started, &ignored) &&
           !ww_timestamp_parse(run->commit.time, &committed, &ignored) &&
           difftime(committed, started) > 24 * 60 * 60;
}

/* A file of run documents may hold complete ones among those that are not. */
static bool is_complete(const ww_run *run)
{
    return run->commit.sha && run->started_at &&
           (run->id || !ww_json_member(ww_run_source(run), "format"));
}

int ww_provenance_give(ww_provenance *provenance, const ww_manifest_row *row, ww_result_file *file,
                       ww_err *err)
{
    const ww_run *first = &file->runs.at[0];
    kept_commits kept = decide_on_named(provenance, row, &file->runs);
    bool is_stored = provenance->files->use != WW_FILES_TO_COMPARE;

    if (kept != KEEPS_NONE && is_stored && announce_named(provenance, &file->runs, err))
        return -1;
    for (size_t i = 0; i < file->runs.count; i++) {
        ww_run *run = &file->runs.at[i];

        if (is_complete(run))
            continue;
        if (give_commit(provenance, row, file->path, kept, run, err))
            return -1;
        if (!run->started_at)
            run->started_at = guess_start(file->path, row, &run->commit);
        if (!run->id)
            run->id = make_id(file, i);
    }
    provenance->took_implied = provenance->implied && kept == KEEPS_NONE;
    if (provenance->took_implied && predates_commit(first))
        *WW_PUSH(&file->warnings) = ww_format("it dates from %.10s, before commit %.12s was made; "
                                              "give old files their --commit or a --manifest",
                                              first->started_at, first->commit.sha);
    if (row && !first->commit.time && is_stored)
        warn_of_tie(provenance, first);
    return 0;
}

static int refuse_repeat(const ww_result_file *file, const char *earlier_path, const ww_run *run,
                         const ww_result *result, ww_err *err)
{
    if (!strcmp(earlier_path, file->path))
        return WW_FAIL(err,
                       "it has '%.200s' for several dates or versions, and all would be stored at "
                       "commit %.12s; give each row its commit, or confirm with --commit that they "
                       "are reruns",
                       result->benchmark, run->commit.sha);
    return WW_FAIL(err,
                   "it measures '%.200s' on '%.80s' as '%.300s' does, and both would be stored at "
                   "commit %.12s; list their commits in a --manifest, or confirm with --commit "
                   "that they are reruns",
                   result->benchmark, run->device.name, earlier_path, run->commit.sha);
}

/* A copy of a file has the same id, and is no second measurement. The runs of one file count as
 * one measurement too, unless they were appended to it over time. */
static int check_first_file(ww_provenance *provenance, const ww_result_file *file,
                            const ww_run *run, const ww_result *result, ww_err *err)
{
    const char *id = file->run_fingerprints.count ? run->id : file->runs.at[0].id;
    const char *program = ww_run_program(run);
    char series[WW_HASH_TEXT_SIZE];

    ww_series_hash(result, series);
    char *key = ww_format("%s %s %s", run->device.name, series, program ? program : "");
    const json_t *first = json_object_get(provenance->first_files, key);

    if (!first)
        json_object_set_new(provenance->first_files, key,
                            json_pack("{soss}", "path", ww_json_text(file->path), "id", id));
    free(key);
    if (!first || ww_json_is(first, "id", id))
        return 0;
    return refuse_repeat(file, ww_json_member(first, "path"), run, result, err);
}

int ww_provenance_refuse_repeat(ww_provenance *provenance, const ww_result_file *file, ww_err *err)
{
    if (!provenance->took_implied || !file->runs.at[0].id)
        return 0;
    if (!provenance->first_files)
        provenance->first_files = json_object();
    for (const ww_run *run = file->runs.at; run < file->runs.at + file->runs.count; run++)
        for (size_t i = 0; i < run->results.count; i++)
            if (check_first_file(provenance, file, run, &run->results.at[i], err))
                return -1;
    return 0;
}

void ww_provenance_free(ww_provenance *provenance)
{
    ww_checkout_close(&provenance->checkout);
    ww_commit_free(&provenance->common);
    json_decref(provenance->first_files);
    json_decref(provenance->undated);
}
