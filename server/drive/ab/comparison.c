#include "server/drive/ab/comparison.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/run/rename.h"
#include "server/client/instructions.h"
#include "server/drive/ab/known.h"
#include "server/drive/ab/pairs.h"
#include "server/drive/program/changed.h"
#include "server/drive/program/folder.h"
#include "server/drive/program/profile.h"
#include "server/drive/program/signals.h"

typedef struct {
    ww_ab_plan *plan;
    const char *folder;
    ww_program_selection selection;
    ww_ab_rounds rounds;
    ww_runs first_round[WW_AB_SIDES]; /* the later ones take their kernels from these */
    size_t undecided;
} comparison;

ww_ab_plan ww_ab_plan_new(const ww_file_options *files,
                          void (*say)(const char *format, ...) WW_PRINTF(1))
{
    return (ww_ab_plan){.setting = {files, .remarks = {say, json_object()}},
                        .question.compare.floor = NAN};
}

void ww_ab_plan_free(ww_ab_plan *plan)
{
    json_decref(plan->question.known);
    json_decref(plan->renames);
    json_decref(plan->setting.remarks.said);
}

void ww_ab_set_commands(ww_ab_plan *plan, const char *old, const char *new,
                        const ww_strings *arguments)
{
    plan->programs[WW_AB_OLD] =
        (ww_program){old, "old", "the old command", .arguments = *arguments};
    plan->programs[WW_AB_NEW] =
        (ww_program){new, "new", "the new command", .arguments = *arguments};
}

int ww_ab_plan_complete(ww_ab_plan *plan, ww_err *err)
{
    int most = plan->question.known ? WW_AB_MAX_ROUNDS_AGAINST : WW_AB_MAX_ROUNDS;

    if (plan->policy && !plan->question.known)
        return WW_FAIL(err, "--policy needs --reproduce; the programs' own options go after '--'");
    if (plan->policy)
        json_object_set_new(plan->question.known, "policy", ww_json_text(plan->policy));
    if (!plan->max_rounds)
        plan->max_rounds = plan->rounds ? plan->rounds : most;
    if (!plan->rounds)
        plan->rounds = WW_MIN(WW_AB_ROUNDS, plan->max_rounds);
    if (plan->rounds > plan->max_rounds)
        return WW_FAIL(err, "--rounds %d is more than --max-rounds %d", plan->rounds,
                       plan->max_rounds);
    return 0;
}

static int run_trial(comparison *job, ww_ab_trial trial, ww_err *err)
{
    ww_program *program = &job->plan->programs[trial.side];
    char *stem = ww_format("%s/%s-%02d", job->folder, program->name, trial.round + 1);
    ww_runs runs = {0};

    job->selection.without_kernels = trial.round > 0;
    int rc = ww_program_measure(&job->plan->setting, program, &job->selection, stem, &runs, err);
    ww_rename_results(job->plan->renames, &runs);
    ww_known_step_direct(job->plan->question.known, &runs);
    for (size_t i = 0; i < runs.count && trial.round; i++)
        ww_attach_kernels(&job->first_round[trial.side], &runs.at[i]);
    rc = rc ? WW_FAIL_IN(err, "%s, '%.200s', failed in round %d", program->title, program->command,
                         trial.round + 1)
            : ww_ab_rounds_add(&job->rounds, trial, &runs, err);
    if (!trial.round)
        ww_runs_move(&runs, &job->first_round[trial.side]);
    ww_runs_free(&runs);
    free(stem);
    return rc;
}

static int run_round(comparison *job, ww_err *err)
{
    const ww_ab_plan *plan = job->plan;
    int round = job->rounds.count;

    if (job->undecided)
        plan->setting.remarks.say("round %d of at most %d, for %zu undecided series", round + 1,
                                  plan->max_rounds, job->undecided);
    else
        plan->setting.remarks.say("round %d of %d", round + 1, plan->rounds);
    for (int place = 0; place < WW_AB_SIDES; place++)
        if (run_trial(job, (ww_ab_trial){ww_ab_side_at(round, place), round}, err))
            return -1;
    return 0;
}

/* Steps that already fail are measured again too, so that a false alarm of an early round can still
 * be cleared. A sharded program is not narrowed, since its shard would then get other
 * states. */
static void narrow_to_undecided(comparison *job, const json_t *report)
{
    if (job->plan->question.known || job->rounds.sharded)
        return;
    json_t *series = json_copy(json_object_get(report, "undecided")), *change;
    size_t i;

    json_array_foreach (json_object_get(report, "changes"), i, change)
        if (ww_json_is(change, "kind", "step") && ww_json_flag(change, "fails"))
            json_array_append(series, change);
    json_decref(job->selection.series);
    job->selection.series = series;
}

static int record_both(comparison *job, ww_runs untimed[WW_AB_SIDES], ww_err *err)
{
    for (int side = 0; side < WW_AB_SIDES; side++) {
        ww_program *program = &job->plan->programs[side];
        char *stem = ww_format("%s/%s", job->folder, program->name);
        int rc = ww_program_kernels(&job->plan->setting, program, &job->selection, stem,
                                    &untimed[side], err);

        free(stem);
        if (rc)
            return -1;
    }
    return 0;
}

/* Untimed runs do not count as a round. */
static int add_untimed(ww_ab_rounds *rounds, ww_runs untimed[WW_AB_SIDES], ww_err *err)
{
    for (int side = 0; side < WW_AB_SIDES; side++)
        if (ww_ab_rounds_add(rounds, (ww_ab_trial){side}, &untimed[side], err))
            return -1;
    rounds->count = 0;
    return 0;
}

/* `verdict` becomes the report if nothing is left to time. */
static int narrow_to_changed(comparison *job, json_t **verdict, ww_err *err)
{
    ww_runs untimed[WW_AB_SIDES] = {0};
    json_t *report = NULL;
    int rc = record_both(job, untimed, err);

    if (!rc && untimed[WW_AB_OLD].count && untimed[WW_AB_NEW].count &&
        (add_untimed(&job->rounds, untimed, err) ||
         !(report = ww_ab_judge(&job->rounds, &job->plan->question, err))))
        rc = -1;
    job->selection.series = ww_changed_series(&untimed[WW_AB_NEW], report);
    if (job->selection.series && !json_array_size(job->selection.series))
        *verdict = json_incref(report);
    json_decref(report);
    for (int side = 0; side < WW_AB_SIDES; side++)
        ww_runs_free(&untimed[side]);
    return rc;
}

/* Further rounds come in twos, so that each side goes first equally often. */
static json_t *run_until_decided(comparison *job, ww_err *err)
{
    const ww_ab_plan *plan = job->plan;
    json_t *verdict = NULL;

    if (plan->changed_only && (narrow_to_changed(job, &verdict, err) || verdict))
        return verdict;
    for (int goal = plan->rounds;; goal = WW_MIN(goal / 2 * 2 + 2, plan->max_rounds)) {
        while (job->rounds.count < goal)
            if (run_round(job, err))
                return NULL;
        json_t *report = ww_ab_judge(&job->rounds, &plan->question, err);

        job->undecided = json_array_size(json_object_get(report, "undecided"));
        if (!job->undecided || goal == plan->max_rounds)
            return report;
        narrow_to_undecided(job, report);
        json_decref(report);
    }
}

static void name_side(const ww_ab_plan *plan, int side, json_t *described)
{
    const char *command = plan->programs[side].command, *commit = plan->commits[side];
    char *text = commit ? ww_format("%s at %.8s", command, commit) : ww_strdup(command);

    json_object_set_new(described, "command", ww_json_text(text));
    free(text);
}

json_t *ww_ab_compare(ww_ab_plan *plan, ww_err *err)
{
    static const char *const keys[WW_AB_SIDES] = {"base", "commit"};
    json_t *known = plan->question.known;

    ww_signals_hold();
    char *folder = ww_work_folder_open(plan->keep, err);
    comparison job = {
        plan, folder, {known ? ww_with_former_names(plan->renames, known) : NULL, true}};
    json_t *report = folder ? run_until_decided(&job, err) : NULL;

    if (!known)
        ww_report_instructions(&(ww_source){.db = job.rounds.db}, report);
    for (int side = 0; side < WW_AB_SIDES; side++)
        ww_runs_free(&job.first_round[side]);
    ww_ab_rounds_free(&job.rounds);
    json_decref(job.selection.series);
    ww_work_folder_close(folder);
    ww_signals_release();
    for (int side = 0; side < WW_AB_SIDES; side++)
        name_side(plan, side, json_object_get(report, keys[side]));
    return report;
}
