#include "server/judge/reports/builder.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/json.h"
#include "core/db/queue.h"
#include "server/judge/analysis/cause.h"
#include "server/judge/analysis/main_line.h"
#include "server/judge/reports/words.h"
#include "server/store/accepted.h"
#include "server/store/flaky.h"
#include "server/store/pins.h"

int ww_builder_start(ww_builder *builder, ww_db *db, const ww_fail_on *fail_on, ww_err *err)
{
    ww_analysis_state state = {0};

    *builder = (ww_builder){db, .fail_on = *fail_on};
    builder->report =
        json_pack("{snsnsns[]s[]s[]s[]s[]s[]s[]}", "outcome", "commit", "base", "changes", "series",
                  "not_judged", "skipped", "unchanged", "missing", "in_doubt");
    if (ww_db_load_analysis_state(db, &state, err))
        return -1;
    builder->series_bound = (size_t)state.series_bound;
    return ww_db_load_history(db, &builder->history, err);
}

bool ww_role_can_fail(ww_role role)
{
    return role != WW_ROLE_PEER && role != WW_ROLE_CEILING;
}

static bool is_open_regression(const json_t *change)
{
    return ww_json_is(change, "direction", "slower") && ww_json_is(change, "state", "open") &&
           !ww_is_peer_or_ceiling(change);
}

static bool fails(const ww_fail_on *fail_on, const json_t *change)
{
    return is_open_regression(change) && (!fail_on->only_new || ww_json_flag(change, "new")) &&
           (fail_on->provisional || ww_json_is(change, "confidence", "confirmed")) &&
           (fail_on->outpaced ||
            !ww_json_is(change, "kind", ww_change_kind_names[WW_CHANGE_OUTPACED]));
}

/* A run that timed nothing does not count as the first night. */
static bool is_first_night(const ww_builder *builder, const char *outcome)
{
    const json_t *not_judged = json_object_get(builder->report, "not_judged");
    bool timed = false;

    for (size_t i = 0; i < json_array_size(not_judged); i++)
        timed |= ww_json_is(json_array_get(not_judged, i), "reason", WW_NO_BASE);
    return builder->lacks_history && timed && ww_same_text(outcome, WW_OUTCOME_NOTHING);
}

json_t *ww_builder_finish(ww_builder *builder, int rc)
{
    json_t *report = builder->report, *change;
    bool compared = (json_array_size(json_object_get(report, "series")) ||
                     json_array_size(json_object_get(report, "unchanged"))) &&
                    !builder->undecided;
    const char *outcome = compared ? WW_OUTCOME_PASS : WW_OUTCOME_NOTHING;
    size_t i;

    ww_history_free(&builder->history);
    json_decref(builder->acceptances);
    if (rc) {
        json_decref(report);
        return NULL;
    }
    json_array_foreach (json_object_get(report, "changes"), i, change) {
        json_object_set_new(change, "fails", json_boolean(fails(&builder->fail_on, change)));
        if (fails(&builder->fail_on, change))
            outcome = WW_OUTCOME_REGRESSION;
    }
    json_object_set_new(report, "outcome", json_string(outcome));
    json_object_set_new(report, "first_night", json_boolean(is_first_night(builder, outcome)));
    return report;
}

void ww_report_subject(ww_builder *builder, int64_t run)
{
    const ww_stored_run *stored = &builder->history.runs[run];
    const ww_stored_commit *commit = &builder->history.commits[stored->commit];

    json_object_set_new(builder->report, "commit",
                        json_pack("{ssss?ss?ss?sbsb}", "sha", commit->sha, "subject",
                                  commit->subject, "branch", stored->branch, "pull_request",
                                  stored->pull_request, "dirty", stored->dirty, "on_main",
                                  stored->on_main));
}

void ww_report_given_base(ww_builder *builder, int64_t run)
{
    const char *base = builder->history.commits[builder->history.runs[run].commit].sha;

    json_object_set_new(
        builder->report, "base",
        json_pack("{sssssssi}", "sha", base, "source", "given", "wanted", base, "distance", 0));
}

json_t *ww_report_entry(ww_builder *builder, const char *list, json_t *names)
{
    json_t *entry = json_copy(names);

    json_array_append_new(json_object_get(builder->report, list), entry);
    return entry;
}

static void add_doubt(ww_builder *builder, json_t *names, const ww_change *step)
{
    json_t *list = json_object_get(builder->report, "in_doubt");
    const json_t *last = json_array_get(list, json_array_size(list) - 1);
    bool listed = last;
    const char *key;
    json_t *name;

    json_object_foreach (names, key, name)
        listed = listed && json_equal(name, json_object_get(last, key));
    if (listed)
        return;
    json_t *entry = json_copy(names);
    json_object_set_new(entry, "change",
                        ww_json_number(ww_relative_change(step->before, step->after)));
    json_array_append_new(list, entry);
}

/* How many runs of the trend's newest commit were made with the step. */
static size_t runs_with_step(const ww_trend *trend, const ww_change *step)
{
    const ww_trend_commit *newest = &trend->commits.at[trend->commits.count - 1];

    for (size_t i = 0; i < newest->count; i++)
        if (newest->results[i].run == step->previous_run)
            return newest->count - 1 - i;
    return newest->count;
}

/* One disturbed run can look like any slowdown, so a new one needs two however large it is. */
static bool is_in_doubt(const ww_trend *trend, const ww_change *step, bool is_new)
{
    if (step->kind != WW_CHANGE_STEP || !ww_trend_is_ok(trend, trend->commits.count - 1))
        return false;
    size_t runs = runs_with_step(trend, step);
    return step->confirmed ? is_new && runs < 2 : runs < WW_DECIDING_RUNS;
}

/* As ww_commits_between, but `run` may be on a branch. */
static int64_t commits_up_to(const ww_history *history, int64_t previous, const ww_stored_run *run)
{
    if (run->commit == previous)
        return 0;
    if (!run->pull_request && history->commits[run->commit].main.position != WW_OFF_MAIN)
        return ww_commits_between(history, previous, run->commit);
    int64_t count = 1, id = run->pull_request ? run->parent : history->commits[run->commit].parent;
    for (; id && id != previous; id = history->commits[id].parent)
        count++;
    return id ? count : -1;
}

/* Gives an entry that names its metric the values on both sides. */
static void add_values(json_t *entry, double before, double after)
{
    bool is_time = ww_json_is(entry, "metric", WW_TIME_METRIC);

    json_object_update_new(entry,
                           json_pack("{sososososo}", "change",
                                     ww_json_number(ww_relative_change(before, after)), "before",
                                     ww_json_number(before), "after", ww_json_number(after),
                                     "before_ns", ww_json_number(is_time ? before : NAN),
                                     "after_ns", ww_json_number(is_time ? after : NAN)));
}

static json_t *describe_event(const ww_history *history, const ww_change *change)
{
    int64_t previous = history->runs[change->previous_run].commit;
    int64_t commit = history->runs[change->run].commit;
    int64_t count = commits_up_to(history, previous, &history->runs[change->run]);

    return json_pack("{ss ss ss ss? ss? so sb ss sb so ss sn sn sb}", "id", change->id, "kind",
                     ww_change_kind_names[change->kind], "commit", history->commits[commit].sha,
                     "commit_subject", history->commits[commit].subject, "previous_commit",
                     history->commits[previous].sha, "commit_count",
                     count < 0 ? json_null() : json_integer(count), "gradual", change->gradual,
                     "direction", change->worse ? "slower" : "faster", "worse", change->worse,
                     "noise", ww_json_number(change->noise), "confidence",
                     change->confirmed ? "confirmed" : "provisional", "better_policy",
                     "fixed_commit", "tail", change->tail);
}

/* Takes `result`, which is NULL after a failure. */
static int merge_result(json_t *entry, json_t *result)
{
    if (!result)
        return -1;
    json_object_set(entry, "role", json_object_get(result, "role"));
    json_object_set(entry, "status", json_object_get(result, "status"));
    json_object_set(entry, "message", json_object_get(result, "message"));
    json_decref(result);
    return 0;
}

static int add_change(ww_builder *builder, const ww_trend *trend, json_t *names,
                      const ww_change *change, bool is_new, ww_err *err)
{
    bool flaky;
    json_t *entry = ww_report_entry(builder, "changes", names);
    ww_db *db = builder->db;

    json_object_update_new(entry, describe_event(&builder->history, change));
    add_values(entry, change->before, change->after);
    if (merge_result(entry, ww_db_describe_result(db, trend->series, change->run, err)) ||
        json_object_update_new(entry, ww_find_cause(db, trend->series, change, err)) ||
        json_object_update_new(entry, ww_db_describe_pin(db, change->id, change->run, err)) ||
        json_object_update_new(entry, ww_db_describe_triage(db, change->id, err)) ||
        ww_db_is_flaky(db, trend->series, &flaky, err))
        return -1;
    json_object_update_new(entry, json_pack("{sbsb}", "flaky", flaky, "new", is_new));
    if (change->cause)
        json_object_set_new(entry, "cause", json_string(ww_cause_names[change->cause]));
    if (ww_json_is(entry, "state", "open") &&
        json_object_update_new(
            entry, ww_db_describe_acceptance(db, builder->acceptances, trend->series, change, err)))
        return -1;
    if (is_open_regression(entry) && is_in_doubt(trend, change, is_new))
        add_doubt(builder, names, change);
    if (!change->rival)
        return 0;
    json_t *rival = ww_db_describe_series(db, change->rival, err);
    if (!rival)
        return -1;
    json_object_set(entry, "better_policy", json_object_get(rival, "policy"));
    json_decref(rival);
    return 0;
}

int ww_report_change(ww_builder *builder, const ww_trend *trend, json_t *names,
                     const ww_change *change, ww_err *err)
{
    return add_change(builder, trend, names, change, true, err);
}

int ww_report_older_change(ww_builder *builder, const ww_trend *trend, json_t *names,
                           const ww_change *change, ww_err *err)
{
    return add_change(builder, trend, names, change, false, err);
}

void ww_report_judged(ww_builder *builder, json_t *names, const char *verdict, double before,
                      double after)
{
    json_t *entry = ww_report_entry(builder, "series", names);

    json_object_set_new(entry, "verdict", json_string(verdict));
    add_values(entry, before, after);
}

void ww_report_not_judged(ww_builder *builder, json_t *names, const char *reason)
{
    json_object_set_new(ww_report_entry(builder, "not_judged", names), "reason",
                        ww_json_text(reason));
}

int ww_report_unclear(ww_builder *builder, const ww_trend *trend, size_t first, size_t split,
                      json_t *names, const ww_change *step, ww_err *err)
{
    size_t newest = trend->commits.count - 1;
    double size = ww_relative_change(step->before, step->after);
    json_t *acceptance =
        ww_db_describe_acceptance(builder->db, builder->acceptances, trend->series, step, err);

    if (!acceptance)
        return -1;
    bool could_fail = step->worse && fabs(size) >= trend->sensitivity.floor &&
                      ww_role_can_fail(ww_trend_newest(trend, newest)->role) &&
                      !json_object_size(acceptance);
    bool badly_measured = could_fail && ww_levels_alone_confirm(trend, first, split);
    char *reason = ww_format("%s (%+.1f%%)%s",
                             ww_trend_shows_noise(trend, first) ? WW_TOO_NOISY : WW_NOISE_UNKNOWN,
                             100 * size, badly_measured ? WW_TOO_SLOW_TO_PASS : "");

    ww_report_not_judged(builder, names, reason);
    if (could_fail && trend->commits.at[newest].count < WW_DECIDING_RUNS)
        add_doubt(builder, names, step);
    builder->undecided |= badly_measured;
    free(reason);
    json_decref(acceptance);
    return 0;
}

int ww_report_open_regressions(ww_builder *builder, ww_err *err)
{
    json_t *open = ww_db_list_changes(
        builder->db, &(ww_change_filter){.state = "open", .direction = "slower"}, err);
    json_t *listed = json_object_get(builder->report, "changes"), *change;
    size_t i;

    if (!open)
        return -1;
    json_t *ids = json_object();
    json_array_foreach (listed, i, change)
        json_object_set_new(ids, ww_json_member(change, "id"), json_true());
    json_array_foreach (open, i, change) {
        json_object_set_new(change, "new", json_false());
        if (!json_object_get(ids, ww_json_member(change, "id")))
            json_array_append(listed, change);
    }
    json_decref(ids);
    json_decref(open);
    return 0;
}

const char *ww_verdict_of(const ww_change *change)
{
    if (change->kind == WW_CHANGE_FAILURE)
        return "failed";
    return change->worse ? "slower" : "faster";
}
