/* Judges one commit: along main if it is main's, and else against main at its merge base. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "server/judge/analysis/analyse.h"
#include "server/judge/analysis/main_line.h"
#include "server/judge/reports/accept.h"
#include "server/judge/reports/builder.h"
#include "server/judge/reports/dropped.h"
#include "server/judge/reports/renamed.h"
#include "server/store/accepted.h"

/* The last commit of main that is no newer than the run's, for a clone too shallow to show a merge
 * base. */
static int64_t guess_base_by_time(const ww_history *history, const ww_stored_run *run)
{
    const char *own_time = history->commits[run->commit].time;
    int64_t base = 0;

    for (int64_t id = 1; id < history->run_count; id++) {
        const ww_stored_run *other = &history->runs[id];
        const char *time = history->commits[other->commit].time;

        if (other->on_main &&
            (own_time && time ? strcmp(time, own_time)
                              : strcmp(other->started_at, run->started_at)) <= 0 &&
            ww_run_position(history, id) > history->commits[base].main.position)
            base = other->commit;
    }
    return base;
}

/* Appends the runs of the branch's earlier commits, oldest first: they can confirm what its newest
 * shows. Those from before it merged its target hold other code. */
static void choose_branch_runs(const ww_history *history, const ww_stored_run *newest, int64_t base,
                               ww_ids *chosen)
{
    enum {
        MOST_COMMITS = 8
    };
    int64_t commits[MOST_COMMITS];
    size_t count = 0;

    for (int64_t id = newest->parent; id && id != base && count < MOST_COMMITS &&
                                      history->commits[id].main.position == WW_OFF_MAIN;
         id = history->commits[id].parent)
        commits[count++] = id;
    while (count--) {
        for (int64_t id = 1; id < history->run_count; id++) {
            const ww_stored_run *run = &history->runs[id];

            if (run->commit == commits[count] && !run->dirty && !run->excluded &&
                ww_same_text(run->branch, newest->branch) && ww_find_base(history, run) == base)
                *WW_PUSH(chosen) = id;
        }
    }
}

/* Where devices were last measured at different commits, it names the farthest. */
static void report_base(ww_builder *builder, const char *source, int64_t wanted,
                        const ww_ids *base_runs)
{
    const ww_history *history = &builder->history;
    int64_t farthest = 0;

    for (size_t i = 0; i < base_runs->count; i++)
        if (!i || ww_run_position(history, base_runs->at[i]) < ww_run_position(history, farthest))
            farthest = base_runs->at[i];
    if (!farthest)
        return;
    int64_t measured = history->runs[farthest].commit;
    int64_t distance = measured == wanted ? 0 : ww_commits_between(history, measured, wanted);
    json_object_set_new(builder->report, "base",
                        json_pack("{ssssssso}", "sha", history->commits[measured].sha, "source",
                                  source, "wanted", history->commits[wanted].sha, "distance",
                                  distance < 0 ? json_null() : json_integer(distance)));
}

static int judge_at_base(ww_builder *builder, const char *source, int64_t base, ww_sides *sides,
                         ww_err *err)
{
    const ww_history *history = &builder->history;

    sides->main_until = history->commits[base].main.position;
    if (!history->runs[sides->runs.at[0]].on_main) {
        int64_t fork = history->commits[ww_find_fork_point(history, base).commit].main.position;

        if (!(builder->acceptances = ww_db_list_acceptances(builder->db, &sides->runs, fork, err)))
            return -1;
    }
    sides->base_runs_only = base && sides->main_until == WW_OFF_MAIN;
    if (sides->base_runs_only)
        ww_choose_runs_like(history, ww_choose_newest_run(history, base), &sides->base_runs);
    else
        ww_choose_main_runs(history, &sides->runs, sides->main_until, &sides->base_runs);
    report_base(builder, source, base, &sides->base_runs);
    return ww_judge_against_base(builder, sides, err);
}

static int judge_at_given_base(ww_builder *builder, const ww_revision *revision, ww_sides *sides,
                               ww_err *err)
{
    const ww_history *history = &builder->history;
    int64_t base;

    if (ww_choose_commit(history, revision, false, &base, err) ||
        (history->commits[base].main.position == WW_OFF_MAIN &&
         ww_choose_commit(history, revision, true, &base, err)))
        return WW_FAIL_IN(err, "--base");
    return judge_at_base(builder, "given", base, sides, err);
}

static int judge_runs(ww_builder *builder, const ww_revision *base, const ww_stored_run *run,
                      ww_sides *sides, ww_err *err)
{
    const ww_history *history = &builder->history;

    if (base->name)
        return judge_at_given_base(builder, base, sides, err);
    if (run->on_main) {
        ww_choose_main_runs(history, &sides->runs, history->commits[run->commit].main.position - 1,
                            &sides->base_runs);
        report_base(builder, "previous", run->commit, &sides->base_runs);
        return ww_judge_along_main(builder, sides, err);
    }
    int64_t merge_base = ww_find_base(history, run);
    if (!run->dirty)
        choose_branch_runs(history, run, merge_base, &sides->branch_runs);
    sides->answers_for_base = true;
    sides->at_merge_base = history->commits[merge_base].main.position != WW_OFF_MAIN;
    if (merge_base)
        return judge_at_base(builder, "merge_base", merge_base, sides, err);
    return judge_at_base(builder, "time", guess_base_by_time(history, run), sides, err);
}

/* Stored shards and reruns add their evidence to the runs given. Those of another device, label or
 * suite belong to another job, which may still be under way. */
static bool belongs_with(const ww_stored_run *run, const ww_stored_run *given)
{
    if (!ww_same_job(run, given))
        return false;
    if (run->shard.count && given->shard.count)
        return ww_same_text(run->shard.suite, given->shard.suite);
    return run == given || !run->dirty; /* it may have had other uncommitted changes */
}

static void keep_companions(const ww_history *history, const ww_ids *given, ww_ids *runs)
{
    size_t kept = 0;

    for (size_t i = 0; i < runs->count; i++) {
        bool wanted = false;

        for (size_t g = 0; g < given->count && !wanted; g++)
            wanted = belongs_with(&history->runs[runs->at[i]], &history->runs[given->at[g]]);
        if (wanted)
            runs->at[kept++] = runs->at[i];
    }
    runs->count = kept;
}

static const char *difference(const ww_stored_run *a, const ww_stored_run *b)
{
    if (a->commit != b->commit)
        return "their commit";
    return a->dirty != b->dirty ? "whether the checkout had uncommitted changes"
                                : "their pull request or its base";
}

/* A run that was given must not be passed over in silence. */
static int require_all_given(const ww_history *history, const ww_ids *given, const ww_ids *runs,
                             ww_err *err)
{
    for (size_t g = 0; g < given->count; g++) {
        bool chosen = false;

        for (size_t i = 0; i < runs->count && !chosen; i++)
            chosen = runs->at[i] == given->at[g];
        if (!chosen)
            return WW_FAIL(err, "check judges one commit, but the runs differ in %s",
                           difference(&history->runs[given->at[g]], &history->runs[given->at[0]]));
    }
    return 0;
}

static int choose_run(const ww_history *history, const ww_check_request *request,
                      const ww_ids *given, int64_t *run, ww_err *err)
{
    int64_t commit = 0;

    for (size_t i = 0; i < given->count; i++) {
        const ww_stored_run *other = &history->runs[given->at[i]];

        if (other->excluded)
            return WW_FAIL(err, "run '%.80s' is stored, and excluded", other->uid);
    }
    if (request->pull_request)
        return ww_choose_pull_request(history, request->pull_request, run, err);
    if (request->commit.name && ww_choose_commit(history, &request->commit, true, &commit, err))
        return -1;
    *run = given->count ? given->at[0]
           : commit     ? ww_choose_newest_run(history, commit)
                        : ww_choose_default_run(history, request->checked_out);
    return 0;
}

/* Whether no earlier run has the device and labels of any of `runs`. Only main's own runs are
 * history for main, so that a pull request which came before does not spoil its first night. */
static bool lacks_history(const ww_history *history, const ww_ids *runs)
{
    for (int64_t id = 1; id < history->run_count; id++) {
        const ww_stored_run *other = &history->runs[id];
        bool earlier = false, own = false;

        for (size_t i = 0; i < runs->count && !other->excluded; i++) {
            const ww_stored_run *run = &history->runs[runs->at[i]];

            own |= run == other;
            earlier |=
                ww_same_job(run, other) &&
                (!run->on_main || (other->on_main && ww_run_position(history, id) <
                                                         ww_run_position(history, runs->at[i])));
        }
        if (earlier && !own)
            return false;
    }
    return true;
}

/* Whether a finished run among `runs` stands in for this one, which ended early. */
static bool is_made_up_for(const ww_history *history, const ww_stored_run *run, const ww_ids *runs)
{
    for (size_t i = 0; i < runs->count; i++) {
        const ww_stored_run *other = &history->runs[runs->at[i]];

        if (!other->unfinished && !other->rerun && ww_same_job(run, other) &&
            other->program == run->program && (other->selection == run->selection || other > run))
            return true;
    }
    return false;
}

/* What a crashed or interrupted program did not reach is not known to be fine. Shards have a rule
 * of their own. */
static void note_unfinished(ww_builder *builder, const ww_ids *own, const ww_ids *runs)
{
    bool unfinished = false;

    for (size_t i = 0; i < own->count && !unfinished; i++) {
        const ww_stored_run *run = &builder->history.runs[own->at[i]];

        unfinished = run->unfinished && !run->rerun && !run->shard.count &&
                     !is_made_up_for(&builder->history, run, runs);
    }
    builder->undecided |= unfinished;
    json_object_set_new(builder->report, "unfinished", json_boolean(unfinished));
}

static int check_shards(ww_builder *builder, bool partial, const ww_ids *runs, ww_err *err)
{
    int rc = ww_require_all_shards(builder, runs, err);

    if (!rc || !partial)
        return rc;
    builder->undecided = true;
    json_object_set_new(builder->report, "problems", json_pack("[o]", ww_json_text(err->message)));
    return 0;
}

static int judge(ww_builder *builder, const ww_check_request *request, const ww_ids *given,
                 ww_err *err)
{
    const ww_history *history = &builder->history;
    ww_sides sides = {.whole_suites = true, .floor = NAN};
    int64_t run;

    if (choose_run(history, request, given, &run, err))
        return -1;
    if (!run)
        return 0;
    ww_report_subject(builder, run);
    ww_choose_runs_like(history, run, &sides.runs);
    if (given->count)
        keep_companions(history, given, &sides.runs);
    note_unfinished(builder, given->count ? given : &sides.runs, &sides.runs);
    builder->lacks_history = lacks_history(history, &sides.runs);
    bool failed = json_object_set_new(builder->report, "dropped",
                                      ww_dropped_before(builder->db, history, run, err)) ||
                  require_all_given(history, given, &sides.runs, err) ||
                  check_shards(builder, request->partial, &sides.runs, err) ||
                  judge_runs(builder, &request->base, &history->runs[run], &sides, err) ||
                  (request->fail_on.open && !history->runs[run].on_main &&
                   ww_report_open_regressions(builder, err));
    ww_sides_free(&sides);
    return failed ? -1 : 0;
}

/* A commit of main can no longer change its message, so it is triaged instead. Accepts NULL. */
static json_t *add_advice(json_t *report)
{
    const json_t *commit = json_object_get(report, "commit");

    json_object_set_new(report, "lines_to_accept",
                        ww_json_flag(commit, "on_main") ? json_array()
                                                        : ww_suggest_acceptances(report));
    json_object_set_new(report, "rename_commands", ww_suggest_renames(report));
    return report;
}

static json_t *build_report(ww_db *db, const ww_check_request *request, const ww_ids *given,
                            ww_err *err)
{
    ww_builder builder;
    int rc = ww_builder_start(&builder, db, &request->fail_on, err);

    return add_advice(ww_builder_finish(&builder, rc ? rc : judge(&builder, request, given, err)));
}

typedef struct {
    const ww_check_request *request;
    json_t *report;
} trial;

/* The runs are stored, but in a scratch database: they are judged exactly as they would be after
 * an import, and no writer has to wait for that. */
static int store_and_judge(ww_db *scratch, void *context, ww_err *err)
{
    trial *tried = context;
    const ww_runs *runs = tried->request->runs;
    ww_ids given = {0};

    if (!ww_db_add_runs(scratch, runs, NULL, err) && !ww_db_find_runs(scratch, runs, &given, err) &&
        !ww_analyse(scratch, err))
        tried->report = build_report(scratch, tried->request, &given, err);
    free(given.at);
    return tried->report ? 0 : -1;
}

static int require_one_commit(const ww_runs *runs, ww_err *err)
{
    for (size_t i = 1; i < runs->count; i++)
        if (!ww_same_text(runs->at[i].commit.sha, runs->at[0].commit.sha))
            return WW_FAIL(err, "check judges one commit, but the runs are of '%.12s' and '%.12s'",
                           runs->at[0].commit.sha, runs->at[i].commit.sha);
    return 0;
}

static json_t *check_without_storing(ww_db *db, const ww_check_request *request, ww_err *err)
{
    trial tried = {request};
    /* Work that others left pending must not count against a limit. Without one it is done in the
     * scratch database, so the file need not be writable. */
    bool limited = request->limits.cpu_seconds || request->limits.megabytes;

    if (!require_one_commit(request->runs, err) && !(limited && ww_analyse(db, err)) &&
        !ww_db_in_scratch(db, &request->limits, store_and_judge, &tried, err))
        return tried.report;
    json_decref(tried.report);
    return NULL;
}

static int find_given(ww_db *db, const ww_strings *uids, ww_ids *given, ww_err *err)
{
    for (size_t i = 0; i < uids->count; i++) {
        if (ww_db_find_run(db, uids->at[i], WW_PUSH(given), err))
            return -1;
        if (!given->at[i])
            return WW_FAIL(err, "the database has no run with the id '%.80s'", uids->at[i]);
    }
    return 0;
}

json_t *ww_check(ww_db *db, const ww_check_request *request, ww_err *err)
{
    if (request->pull_request && (request->runs || request->commit.name)) {
        ww_err_set(err, WW_ERR_FAILED, "give a pull request, or else a commit or files");
        return NULL;
    }
    if (request->runs)
        return check_without_storing(db, request, err);
    if (ww_begin_analysed_read(db, err))
        return NULL;
    ww_ids given = {0};
    json_t *report = find_given(db, &request->run_ids, &given, err)
                         ? NULL
                         : build_report(db, request, &given, err);

    free(given.at);
    return ww_end_read(db, report, err);
}
