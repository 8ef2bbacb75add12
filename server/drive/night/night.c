#include "server/drive/night/night.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/deadline.h"
#include "core/base/file.h"
#include "server/client/instructions.h"
#include "server/drive/night/delivery.h"
#include "server/drive/night/device.h"
#include "server/drive/night/doubt.h"
#include "server/drive/night/shard_folder.h"
#include "server/drive/program/changed.h"
#include "server/drive/program/folder.h"
#include "server/drive/program/signals.h"
#include "server/formats/convert.h"

typedef struct {
    ww_night_plan *plan;
    void (*say)(const char *format, ...) WW_PRINTF(1);
    ww_runs runs;
    ww_delivery delivery;
    bool stores;        /* the runs go to the history, and that has not failed so far */
    bool *cannot_rerun; /* for each program */
    char *gpu_models;   /* NULL until a run needs them */
    int reruns;
    ww_strings problems;
} night;

static void add_problem(night *job, const char *sentence)
{
    job->say("%s", sentence);
    ww_strings_add_once(&job->problems, sentence);
}

/* Every run is of the commit that was checked out when the job began. A program that gives equal
 * files twice has still measured twice, so each gets a new id. */
static void adopt(const night *job, size_t program, ww_run *run)
{
    free(run->id);
    free(run->started_at);
    ww_run_start(run);
    ww_commit_free(&run->commit);
    run->commit = ww_commit_copy(&job->plan->commit);
    ww_suite_sign(&job->plan->suite, program, run);
}

static void name_device(night *job, ww_run *run)
{
    ww_program_setting *setting = &job->plan->setting;

    if (setting->files->device || !ww_run_lacks_gpu(run))
        return;
    if (!job->gpu_models)
        job->gpu_models = ww_local_gpu_models();
    ww_run_add_gpu(run, job->gpu_models);
    ww_remark(&setting->remarks, "no --device was given, so calling it '%s'", run->device.name);
}

/* Saves the runs from `first` on, in the folder of the shards or in the history. */
static void keep(night *job, size_t first)
{
    ww_runs fresh = {job->runs.at + first, job->runs.count - first};
    ww_err err;

    if (!fresh.count)
        return;
    if (job->plan->measure_into && ww_shard_folder_write(job->plan->measure_into, &fresh, &err))
        add_problem(job, err.message);
    if (job->delivery.outbox && ww_delivery_add(&job->delivery, &job->runs, first, &err)) {
        add_problem(job, err.message);
        while (job->runs.count > first)
            ww_run_free(&job->runs.at[--job->runs.count]);
    }
}

/* Asks the history which of the untimed states are unchanged. After NULL, all are timed. */
static json_t *compare_kernels(night *job, size_t index, ww_runs *untimed)
{
    ww_check_request request = job->plan->request;
    ww_err err = {.message = "its kernels are not recorded"};

    for (size_t i = 0; i < untimed->count; i++) {
        adopt(job, index, &untimed->at[i]);
        json_decref(untimed->at[i].machine_code); /* the base has that of what is unchanged */
        untimed->at[i].machine_code = NULL;
    }
    request.runs = untimed;
    json_t *report = untimed->count ? ww_source_check(job->plan->source, &request, &err) : NULL;
    if (!report)
        job->say("timing all of %s: %s", job->plan->suite.at[index].name, err.message);
    return report;
}

/* The states that are not timed become a run of their own, which says what they launch. */
static int measure_changed(night *job, size_t index, const char *stem, ww_runs *runs, ww_err *err)
{
    ww_program_setting *setting = &job->plan->setting;
    ww_program *program = &job->plan->suite.at[index];
    ww_runs untimed = {0};
    int rc = ww_program_kernels(setting, program, &(ww_program_selection){0}, stem, &untimed, err);
    json_t *report = rc ? NULL : compare_kernels(job, index, &untimed);
    ww_program_selection changed = {ww_changed_series(&untimed, report)};

    if (report)
        job->say("%zu series of %s are unchanged",
                 json_array_size(json_object_get(report, "unchanged")), program->name);
    if (!rc && (!changed.series || json_array_size(changed.series)))
        rc = ww_program_measure(setting, program, &changed, stem, runs, err);
    ww_keep_unchanged(&untimed, report, runs);
    ww_runs_move(&untimed, runs);
    json_decref(changed.series);
    json_decref(report);
    return rc;
}

/* The release does not return after a signal, so the built variants are removed before it. */
static void release_signals(night *job)
{
    if (ww_was_interrupted())
        ww_candidates_free(&job->plan->candidates);
    ww_signals_release();
}

/* Before the first measurement. Further calls do nothing. */
static int prepare(night *job, ww_err *err)
{
    ww_night_plan *plan = job->plan;

    ww_signals_hold();
    bool failed = ww_candidates_build(&plan->candidates, &plan->setting, plan->suite.at, err) ||
                  ww_suite_prepare(&plan->suite, &plan->setting, err);
    release_signals(job);
    return failed ? -1 : 0;
}

/* Adds the variants' results to the default's runs. Returns whether all were measured. */
static bool measure_candidates(night *job, const ww_program *program,
                               const ww_program_selection *selection, const char *stem,
                               ww_runs *runs)
{
    ww_strings problems = {0};

    if (runs->count)
        ww_candidates_measure(&job->plan->candidates, &job->plan->setting, program, selection, stem,
                              runs, &problems);
    bool is_whole = !problems.count && !(job->plan->candidates.count && ww_was_interrupted());

    for (size_t i = 0; i < problems.count; i++)
        add_problem(job, problems.at[i]);
    ww_strings_free(&problems);
    return is_whole;
}

/* Records in the runs from `first` on what they measured, and how. */
static void describe_runs(night *job, size_t first, size_t program, bool is_rerun, bool is_whole)
{
    for (ww_run *run = job->runs.at + first; run < job->runs.at + job->runs.count; run++) {
        adopt(job, program, run);
        name_device(job, run);
        ww_note_source(run, "rerun", is_rerun ? json_true() : NULL);
        ww_note_source(run, "unfinished", is_whole ? NULL : json_true());
        run->shard.unfinished |= run->shard.count && !is_whole;
    }
}

/* A signal takes effect at the end, when what the program has written is safe. */
static int measure(night *job, size_t index, const ww_program_selection *selection)
{
    ww_program *program = &job->plan->suite.at[index];
    size_t first = job->runs.count;
    ww_runs runs = {0};
    ww_err err;
    int rc = -1;

    ww_signals_hold();
    char *folder = ww_work_folder_open(NULL, &err);
    char *stem = folder ? ww_format("%s/results", folder) : NULL;

    if (stem && job->plan->changed_only && !selection->series)
        rc = measure_changed(job, index, stem, &runs, &err);
    else if (stem)
        rc = ww_program_measure(&job->plan->setting, program, selection, stem, &runs, &err);
    bool is_whole = !rc && measure_candidates(job, program, selection, stem, &runs);

    ww_runs_move(&runs, &job->runs);
    describe_runs(job, first, index, selection->series, is_whole);
    keep(job, first);
    if (rc) {
        ww_err_prefix(&err, "'%.300s' failed%s", program->command,
                      selection->series ? " in a rerun" : "");
        add_problem(job, err.message);
    }
    free(stem);
    ww_work_folder_close(folder);
    release_signals(job);
    return rc;
}

static void measure_all(night *job)
{
    const ww_night_plan *plan = job->plan;

    if (plan->shard.count)
        job->say("measuring into '%s' as shard %d/%d", plan->measure_into, plan->shard.index,
                 plan->shard.count);
    for (size_t i = 0; i < plan->suite.count; i++) {
        job->say("[%zu/%zu] measuring %s (%s)", i + 1, plan->suite.count, plan->suite.at[i].name,
                 plan->suite.at[i].kind->name);
        measure(job, i, &(ww_program_selection){.shard = plan->shard, .position = i});
    }
}

/* `check` learns of a program's shards from those that have reported, so it would not notice a
 * program of which none has. */
static void collect_shards(night *job)
{
    const ww_night_plan *plan = job->plan;
    bool *reported = ww_alloc(plan->suite.count + 1, sizeof *reported);
    ww_runs found = {0};
    ww_err err;

    if (ww_shard_folder_read(plan->judge_from, plan->commit.sha, &found, &err))
        add_problem(job, err.message);
    for (size_t i = 0; i < found.count; i++) { /* one by one, since any may be refused */
        reported[ww_suite_find_signer(&plan->suite, &found.at[i])] = true;
        *WW_PUSH(&job->runs) = found.at[i];
        keep(job, job->runs.count - 1);
    }
    free(found.at);
    for (size_t i = 0; i < plan->suite.count && job->runs.count; i++)
        if (!reported[i]) {
            ww_err_set(&err, WW_ERR_FAILED, "no shard has results of '%s'",
                       plan->suite.at[i].command);
            add_problem(job, err.message);
        }
    free(reported);
}

/* Runs that could not be stored are still judged if the history can be read, as it can with a
 * wrong token. */
static json_t *judge(night *job)
{
    ww_check_request request = job->plan->request;
    ww_source source = *job->plan->source;
    ww_err err;

    if (job->stores && ww_delivery_flush(&job->delivery, &job->runs, &err)) {
        add_problem(job, err.message);
        job->stores = false;
    }
    /* That failure has used up the retries, and is already a problem. */
    bool is_down = !job->stores && !job->plan->no_store;
    for (size_t i = 0; i < job->runs.count && job->stores; i++)
        ww_strings_add(&request.run_ids, job->runs.at[i].id);
    request.runs = job->stores ? NULL : &job->runs;
    request.partial = true;
    source.remote.retries = is_down ? 0 : source.remote.retries;
    json_t *report = ww_source_check(&source, &request, &err);
    if (!report && !is_down)
        add_problem(job, err.message);
    ww_strings_free(&request.run_ids);
    return report;
}

/* Returns whether anything was measured. */
static bool measure_doubts(night *job, const json_t *report, const json_t *renames)
{
    ww_night_plan *plan = job->plan;
    json_t *shares = ww_share_out_doubts(report, renames, &plan->suite, &job->runs), *series;
    size_t before = job->runs.count, i;
    ww_err err;

    json_array_foreach (shares, i, series) {
        if (!json_array_size(series) || job->cannot_rerun[i])
            continue;
        if (prepare(job, &err)) {
            add_problem(job, err.message);
            break;
        }
        job->say("rerun %d of at most %d: %zu series of %s in doubt", job->reruns + 1, plan->reruns,
                 json_array_size(series), plan->suite.at[i].name);
        ww_candidates_ask_as_default(&plan->candidates, series);
        job->cannot_rerun[i] = measure(job, i, &(ww_program_selection){series});
    }
    json_decref(shares);
    return job->runs.count > before;
}

/* If the history cannot be reached after a rerun, the verdict from before the rerun stands. */
static json_t *judge_until_settled(night *job)
{
    ww_err err;
    json_t *report = judge(job), *next;
    json_t *renames = report ? ww_source_list_renames(job->plan->source, &err) : NULL;
    double deadline = ww_monotonic_seconds() + job->plan->budget_s;

    if (report && !renames)
        add_problem(job, err.message);
    while (job->reruns < job->plan->reruns && ww_monotonic_seconds() < deadline &&
           measure_doubts(job, report, renames) && (next = judge(job))) {
        json_decref(report);
        report = next;
        job->reruns++;
    }
    json_decref(renames);
    return report;
}

/* Refuses all that can be refused before hours of measuring. */
static int begin(night *job, ww_err *err)
{
    ww_night_plan *plan = job->plan;

    if (!plan->judge_from && prepare(job, err))
        return -1;
    if (plan->measure_into)
        return ww_make_writable_folder(plan->measure_into, err);
    job->stores = !plan->no_store;
    return job->stores ? ww_delivery_open(plan->source, &job->delivery, err) : 0;
}

static json_t *work(night *job)
{
    if (job->plan->judge_from)
        collect_shards(job);
    else
        measure_all(job);
    json_t *report = job->plan->measure_into || !job->runs.count ? NULL : judge_until_settled(job);
    const json_t *of_check = json_object_get(report, "problems");

    for (size_t i = 0; i < json_array_size(of_check); i++)
        ww_strings_add(&job->problems, json_string_value(json_array_get(of_check, i)));
    if (report)
        ww_report_instructions(job->plan->source, report);
    else
        report = json_object();
    json_object_set_new(report, "reruns", json_integer(job->reruns));
    json_object_set_new(report, "problems", ww_json_texts(&job->problems));
    return report;
}

json_t *ww_night_run(ww_night_plan *plan, ww_err *err)
{
    night job = {plan, plan->setting.remarks.say,
                 .cannot_rerun = ww_alloc(plan->suite.count, sizeof(bool))};
    json_t *report = begin(&job, err) ? NULL : work(&job);

    ww_delivery_close(&job.delivery);
    ww_strings_free(&job.problems);
    free(job.cannot_rerun);
    free(job.gpu_models);
    ww_runs_free(&job.runs);
    return report;
}
