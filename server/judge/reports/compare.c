/* Compares two commits, or two sets of runs, series by series. */
#include <stdlib.h>

#include "core/base/alloc.h"
#include "server/judge/analysis/analyse.h"
#include "server/judge/reports/builder.h"
#include "server/judge/reports/renamed.h"

static int judge_sides(ww_builder *builder, ww_sides *sides, const ww_compare_options *options,
                       ww_err *err)
{
    const ww_history *history = &builder->history;
    int64_t base_run = sides->base_runs.at[0];

    sides->base_runs_only = !options->nearest_base || !history->runs[base_run].on_main;
    sides->floor = options->floor;
    sides->main_until =
        history->runs[base_run].on_main ? ww_run_position(history, base_run) : WW_OFF_MAIN;
    ww_report_subject(builder, sides->runs.at[0]);
    ww_report_given_base(builder, base_run);
    if (!sides->base_runs_only) {
        sides->base_runs.count = 0;
        ww_choose_main_runs(history, &sides->runs, sides->main_until, &sides->base_runs);
    }
    sides->trusts_main =
        history->runs[base_run].on_main && history->runs[sides->runs.at[0]].on_main;
    if (ww_judge_against_base(builder, sides, err))
        return -1;
    json_object_set_new(builder->report, "rename_commands", ww_suggest_renames(builder->report));
    return ww_report_summary(builder, &sides->base_runs, &sides->runs, err);
}

static int judge_commits(ww_builder *builder, const ww_revision *base, const ww_revision *commit,
                         const ww_compare_options *options, ww_err *err)
{
    const ww_history *history = &builder->history;
    int64_t old, new;
    ww_sides sides = {0};

    if (ww_choose_commit(history, base, true, &old, err) ||
        ww_choose_commit(history, commit, true, &new, err))
        return -1;
    if (old == new)
        return WW_FAIL(err, "'%.80s' and '%.80s' are the same commit", base->name, commit->name);
    ww_choose_runs_like(history, ww_choose_newest_run(history, old), &sides.base_runs);
    ww_choose_runs_like(history, ww_choose_newest_run(history, new), &sides.runs);
    int rc = judge_sides(builder, &sides, options, err);
    ww_sides_free(&sides);
    return rc;
}

json_t *ww_compare_commits(ww_db *db, const ww_revision *base, const ww_revision *commit,
                           const ww_compare_options *options, ww_err *err)
{
    ww_builder builder;

    if (ww_begin_analysed_read(db, err))
        return NULL;
    int rc = ww_builder_start(&builder, db, &options->fail_on, err);
    if (!rc)
        rc = judge_commits(&builder, base, commit, options, err);
    return ww_end_read(db, ww_builder_finish(&builder, rc), err);
}

static bool has_one_device(const ww_runs *runs)
{
    for (size_t i = 1; i < runs->count; i++)
        if (!ww_same_text(runs->at[i].device.name, runs->at[0].device.name))
            return false;
    return true;
}

static bool has_one_program(const ww_runs *runs)
{
    for (size_t i = 1; i < runs->count; i++)
        if (!ww_same_text(ww_run_program(&runs->at[i]), ww_run_program(&runs->at[0])))
            return false;
    return true;
}

static void forget_programs(ww_runs *runs)
{
    for (size_t i = 0; i < runs->count; i++)
        ww_run_forget_program(&runs->at[i]);
}

/* Lets two single devices pair with each other, and shows them as a difference of environment. */
static void rename_device(ww_runs *runs, const char *name)
{
    for (ww_run *run = runs->at; run < runs->at + runs->count; run++) {
        if (!run->environment)
            run->environment = json_object();
        json_object_set_new(run->environment, "device", json_string(run->device.name));
        ww_set_text(&run->device.name, name);
    }
}

static void forget_history(ww_commit *commit)
{
    ww_strings_free(&commit->ancestors);
    ww_strings_free(&commit->base_commits);
    free(commit->repository);
    free(commit->root);
    commit->repository = commit->root = NULL;
}

/* Files that have nothing to do with each other may share ids or disagree about history. */
static int store_side(ww_db *db, ww_runs *runs, const char *side, ww_ids *ids, ww_err *err)
{
    for (size_t i = 0; i < runs->count; i++) {
        if (!ww_same_text(runs->at[i].commit.sha, runs->at[0].commit.sha))
            return WW_FAIL(err, "the %s file holds runs of several commits, '%.12s' and '%.12s'",
                           side, runs->at[0].commit.sha, runs->at[i].commit.sha);
        free(runs->at[i].id);
        runs->at[i].id = ww_format("%s %zu", side, i);
        forget_history(&runs->at[i].commit);
    }
    return ww_db_add_runs(db, runs, NULL, err) ? -1 : ww_db_find_runs(db, runs, ids, err);
}

json_t *ww_compare_runs(ww_runs *base, ww_runs *runs, const ww_compare_options *options,
                        ww_err *err)
{
    const char *old_device = base->at[0].device.name, *new_device = runs->at[0].device.name;
    ww_db *db = ww_db_open_in_memory(err);
    ww_builder builder = {0};
    ww_sides sides = {0};

    if (has_one_device(base) && has_one_device(runs) && !ww_same_text(old_device, new_device)) {
        char *both = ww_format("%s → %s", old_device, new_device);

        rename_device(base, both);
        rename_device(runs, both);
        free(both);
    }
    if (has_one_program(base) && has_one_program(runs)) { /* they pair, whatever their names */
        forget_programs(base);
        forget_programs(runs);
    }
    bool failed = !db || store_side(db, base, "base", &sides.base_runs, err) ||
                  store_side(db, runs, "new", &sides.runs, err) ||
                  ww_builder_start(&builder, db, &options->fail_on, err) ||
                  judge_sides(&builder, &sides, options, err);
    ww_sides_free(&sides);
    ww_db_close(db);
    json_object_del(builder.report, "rename_commands"); /* there is no database to rename in */
    return ww_builder_finish(&builder, failed);
}
