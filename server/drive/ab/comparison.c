#include "server/drive/ab/comparison.h"

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "server/drive/ab/folder.h"
#include "server/drive/ab/shell.h"
#include "server/drive/ab/side.h"

typedef struct {
    const ww_ab_plan *plan;
    ww_ab_setting setting;
    ww_ab_side sides[WW_AB_SIDES];
    ww_ab_rounds rounds;
    size_t undecided;
} comparison;

static int play_round(comparison *job, ww_err *err)
{
    const ww_ab_plan *plan = job->plan;
    int round = job->rounds.count, rc = 0;

    if (job->undecided)
        plan->say("round %d of at most %d, for %zu undecided series", round + 1, plan->max_rounds,
                  job->undecided);
    else
        plan->say("round %d of %d", round + 1, plan->rounds);
    for (int place = 0; place < WW_AB_SIDES && !rc; place++) {
        ww_ab_turn turn = {ww_ab_side_at(round, place), round};
        ww_runs runs = {0};

        rc = ww_ab_measure(&job->setting, &job->sides[turn.side], round + 1, &runs, err) ||
             ww_ab_rounds_add(&job->rounds, turn, &runs, err);
        ww_runs_free(&runs);
    }
    return rc ? -1 : 0;
}

static int narrow_to_known(const comparison *job, ww_err *err)
{
    json_t *series = json_pack("[O]", job->plan->question.known);
    int rc = ww_ab_narrow(&job->setting, series, err);

    json_decref(series);
    return rc;
}

/* Steps stay on trial too, or each look would be one more chance for a false alarm to stick. A
 * shard of fewer states would be other states, and the harness does not know what --policy-axis
 * renames. */
static int narrow_to_undecided(const comparison *job, const json_t *report, ww_err *err)
{
    if (job->plan->question.known || job->rounds.sharded || job->plan->files->policy_axis)
        return 0;
    json_t *series = json_copy(json_object_get(report, "undecided")), *change;
    size_t i;

    json_array_foreach (json_object_get(report, "changes"), i, change)
        if (ww_json_is(change, "kind", "step") && json_is_true(json_object_get(change, "fails")))
            json_array_append(series, change);
    int rc = ww_ab_narrow(&job->setting, series, err);
    json_decref(series);
    return rc;
}

/* Further rounds come in twos, so that each side goes first equally often. */
static json_t *play_until_decided(comparison *job, ww_err *err)
{
    const ww_ab_plan *plan = job->plan;
    int rc = plan->question.known ? narrow_to_known(job, err) : 0;

    for (int goal = plan->rounds; !rc; goal = WW_MIN(goal / 2 * 2 + 2, plan->max_rounds)) {
        while (job->rounds.count < goal)
            if (play_round(job, err))
                return NULL;
        json_t *report = ww_ab_judge(&job->rounds, &plan->question, err);

        job->undecided = json_array_size(json_object_get(report, "undecided"));
        if (!job->undecided || goal == plan->max_rounds)
            return report;
        rc = narrow_to_undecided(job, report, err);
        json_decref(report);
    }
    return NULL;
}

json_t *ww_ab_compare(const ww_ab_plan *plan, ww_err *err)
{
    const char *old = plan->commands[WW_AB_OLD], *new = plan->commands[WW_AB_NEW];

    ww_shell_defer_signals();
    char *folder = ww_ab_folder_open(plan->keep, err);
    comparison job = {plan,
                      {folder, plan->files, plan->timeout_s, {plan->say, json_object()}},
                      {{"old", old}, {"new", new}}};
    json_t *report = folder ? play_until_decided(&job, err) : NULL;

    ww_ab_rounds_free(&job.rounds);
    json_decref(job.setting.remarks.said);
    ww_ab_folder_close(folder);
    ww_shell_deliver_signals();
    json_object_set_new(json_object_get(report, "base"), "command", ww_json_text(old));
    json_object_set_new(json_object_get(report, "commit"), "command", ww_json_text(new));
    return report;
}
