#include "server/drive/ab/judge.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/run/stats.h"
#include "server/drive/ab/known.h"
#include "server/drive/ab/pairs.h"
#include "server/judge/analysis/identity.h"
#include "server/judge/analysis/sample.h"
#include "server/judge/reports/builder.h"
#include "server/judge/reports/words.h"

typedef struct {
    const ww_ab_rounds *rounds;
    const ww_ab_question *question;
    ww_builder builder;
    ww_sides sides;
    ww_selection selection;
    size_t mattering, mattering_judged; /* counts of series */
} judging;

/* What one side made of a series. */
typedef struct {
    double *levels; /* by round: the sum over its ok results, of which a round may have several */
    double *tails;  /* likewise, how far a time's slowest samples lift its mean above its level */
    int *counts;
    int64_t ok_run, failed_run; /* the last of each, or 0 */
    bool is_listed;             /* it has a result, whatever its status */
    bool works;                 /* it is ok, or was only left untimed */
} record;

typedef struct {
    json_t *names;
    json_t *figures; /* the keys that its entries have beyond those of `compare` */
    ww_trend trend;
    ww_scale scale;
    record in_old, in_new;
    bool matters; /* it can fail the comparison: a peer or ceiling only if it is asked for */
} series;

static record new_record(size_t rounds)
{
    return (record){ww_alloc(rounds, sizeof(double)), ww_alloc(rounds, sizeof(double)),
                    ww_alloc(rounds, sizeof(int))};
}

static void free_record(record *side)
{
    free(side->levels);
    free(side->tails);
    free(side->counts);
}

static int load_records(const judging *job, series *one, ww_err *err)
{
    ww_measurements all = {0};
    int rc = ww_db_load_measurements(job->builder.db, one->trend.series, 1,
                                     (int64_t)job->rounds->trials.count, &all, err);

    ww_known_step_widen(job->question->known, &one->scale);
    for (const ww_measurement *result = all.at; result < all.at + all.count; result++)
        if (result->status == WW_STATUS_OK)
            ww_scale_add(&one->scale, result);
    for (const ww_measurement *result = all.at; result < all.at + all.count; result++) {
        ww_ab_trial trial = job->rounds->trials.at[result->run - 1];
        record *side = trial.side == WW_AB_OLD ? &one->in_old : &one->in_new;

        one->matters = job->question->known || ww_role_can_fail(result->role);
        side->is_listed = true;
        side->works |= result->status == WW_STATUS_OK || result->untimed;
        if (result->status == WW_STATUS_OK) {
            side->levels[trial.round] +=
                ww_scale_level(&one->scale, ww_scale_statistic(&one->scale, result));
            if (one->trend.is_time && one->trend.better == WW_BETTER_LOWER)
                side->tails[trial.round] +=
                    log(ww_tail_value(result) / ww_measurement_value(result));
            side->counts[trial.round]++;
            side->ok_run = result->run;
        } else if (result->status != WW_STATUS_SKIPPED) {
            side->failed_run = result->run;
        }
    }
    free(all.at);
    return rc;
}

/* For a round that has a value. `with_tail` asks for the level of the mean of all samples. */
static double level_in(const record *side, int round, bool with_tail)
{
    return (side->levels[round] + (with_tail ? side->tails[round] : 0)) / side->counts[round];
}

/* The median over the rounds, of which at least one has a value. */
static double usual_level(const judging *job, const record *side, bool with_tail)
{
    double *levels = ww_alloc((size_t)job->rounds->count, sizeof *levels);
    size_t count = 0;

    for (int round = 0; round < job->rounds->count; round++)
        if (side->counts[round])
            levels[count++] = level_in(side, round, with_tail);
    double level = ww_median(levels, count);
    free(levels);
    return level;
}

static void leave_undecided(const judging *job, const series *one)
{
    if (one->matters)
        json_array_append(json_object_get(job->builder.report, "undecided"), one->names);
}

static void add_figures(judging *job, const series *one, const char *list)
{
    const json_t *entries = json_object_get(job->builder.report, list);

    json_object_update(json_array_get(entries, json_array_size(entries) - 1), one->figures);
}

static void report_judged(judging *job, series *one, const char *verdict, const ww_change *change)
{
    ww_report_judged(&job->builder, one->names, verdict, change->before, change->after);
    add_figures(job, one, "series");
    job->mattering_judged += one->matters;
}

static int report_change(judging *job, series *one, ww_change *change, ww_err *err)
{
    report_judged(job, one, ww_verdict_of(change), change);
    ww_identify(&one->trend, one->names, &(ww_changes){0}, &(ww_changes){change, 1});
    if (ww_report_change(&job->builder, &one->trend, one->names, change, err))
        return -1;
    add_figures(job, one, "changes");
    return 0;
}

/* A failure that comes and goes may yet show in the old build too. */
static int report_failure(judging *job, series *one, ww_err *err)
{
    ww_change failure = {
        .kind = WW_CHANGE_FAILURE,
        .worse = true,
        .confirmed = true,
        .previous_run = one->in_old.ok_run,
        .run = one->in_new.failed_run,
        .before = one->in_old.ok_run
                      ? ww_scale_value(&one->scale, usual_level(job, &one->in_old, false))
                      : NAN,
        .after = NAN,
        .noise = NAN,
    };

    if (one->in_new.ok_run && one->in_old.ok_run)
        leave_undecided(job, one);
    return report_change(job, one, &failure, err);
}

static void report_unclear(judging *job, const series *one, double change, double margin)
{
    char *reason = ww_format("not enough data: too noisy to tell (%+.1f%% ± %.1f%%)", 100 * change,
                             100 * margin);

    ww_report_not_judged(&job->builder, one->names, reason);
    free(reason);
}

static int report_paired(judging *job, series *one, const ww_paired *paired, bool tail, ww_err *err)
{
    double level = usual_level(job, &one->in_old, tail);
    ww_change step = {
        .kind = WW_CHANGE_STEP,
        .worse = paired->difference > 0,
        .confirmed = paired->verdict == WW_VERDICT_CONFIRMED,
        .previous_run = one->in_old.ok_run,
        .run = one->in_new.ok_run,
        .before = ww_scale_value(&one->scale, level),
        .after = ww_scale_value(&one->scale, level + paired->difference),
        .noise = paired->noise,
        .tail = tail,
    };

    /* The interval is even in logarithms, so this is its longer side. */
    double change = ww_relative_change(step.before, step.after);
    double margin = (1 + change) * expm1(paired->margin);

    if (!paired->decided)
        leave_undecided(job, one);
    if (paired->verdict == WW_VERDICT_UNKNOWN) {
        report_unclear(job, one, change, margin);
        return 0;
    }
    json_object_set_new(one->figures, "margin", ww_json_number(margin));
    if (paired->verdict != WW_VERDICT_SAME)
        return report_change(job, one, &step, err);
    report_judged(job, one, WW_SAME, &step);
    return 0;
}

static ww_paired weigh(const judging *job, const series *one, const double *differences,
                       size_t count)
{
    const json_t *known = job->question->known;

    if (!known)
        return ww_judge_pairs(differences, count, &one->trend.sensitivity);
    if (ww_json_is(known, "kind", "step"))
        return ww_judge_pairs_against(differences, count, ww_known_step_size(known, &one->scale));
    ww_paired paired = ww_judge_pairs(differences, count, &one->trend.sensitivity);
    paired.verdict = WW_VERDICT_SAME; /* whatever its time, it does not fail */
    paired.decided = true;
    return paired;
}

/* Fills in the difference of each round that timed both sides, and returns their number. */
static size_t list_differences(const judging *job, const series *one, bool with_tail,
                               double *differences)
{
    size_t count = 0;

    for (int round = 0; round < job->rounds->count; round++)
        if (one->in_old.counts[round] && one->in_new.counts[round])
            differences[count++] =
                level_in(&one->in_new, round, with_tail) - level_in(&one->in_old, round, with_tail);
    return count;
}

/* A level leaves out the slowest samples. As in the detector, the means replace the levels in
 * `paired` where they slow down well beyond them, with evidence that is at least as good. */
static bool weigh_tail(const judging *job, const series *one, double *differences,
                       ww_paired *paired)
{
    ww_sensitivity sensitivity = one->trend.sensitivity;
    size_t count = list_differences(job, one, true, differences);

    sensitivity.floor = fmax(sensitivity.floor, WW_TAIL_FLOOR);
    ww_paired tail = ww_judge_pairs(differences, count, &sensitivity);
    if (expm1(tail.difference - fmax(paired->difference, 0)) < WW_TAIL_FLOOR)
        return false;
    if (tail.verdict >= WW_VERDICT_PROVISIONAL &&
        (tail.verdict >= paired->verdict || paired->difference < 0)) {
        *paired = tail;
        return true;
    }
    if (paired->verdict != WW_VERDICT_CONFIRMED)
        paired->decided = false;
    return false;
}

static int judge_times(judging *job, series *one, ww_err *err)
{
    double *differences = ww_alloc((size_t)job->rounds->count, sizeof *differences);
    bool tail = ww_json_flag(job->question->known, "tail");
    size_t count = list_differences(job, one, tail, differences);
    int rc = 0;

    json_object_set_new(one->figures, "rounds", json_integer((json_int_t)count));
    if (count < 2) {
        leave_undecided(job, one);
        ww_report_not_judged(&job->builder, one->names,
                             "not enough data: under two rounds timed it on both sides");
    } else {
        ww_paired paired = weigh(job, one, differences, count);

        if (!job->question->known)
            tail = weigh_tail(job, one, differences, &paired);
        rc = report_paired(job, one, &paired, tail, err);
    }
    free(differences);
    return rc;
}

/* A skip, as for lack of memory, leaves open whether the new build is fine. A series that it lacks
 * was removed on purpose, and is only listed, since nothing here could accept a removal. */
static bool is_newly_skipped(const series *one)
{
    return one->matters && one->trend.better != WW_BETTER_NONE && one->in_old.works &&
           one->in_new.is_listed && !one->in_new.works && !one->in_new.failed_run;
}

static int judge_records(judging *job, series *one, ww_err *err)
{
    bool seeks_step = ww_json_is(job->question->known, "kind", "step");
    bool seeks_failure = ww_json_is(job->question->known, "kind", "failure");

    /* Also where the old build lacks the series: a benchmark must not be added broken. */
    if (one->in_new.failed_run && !one->in_old.failed_run && !seeks_step)
        return report_failure(job, one, err);
    if (one->in_new.failed_run && one->in_old.failed_run && seeks_failure) {
        ww_report_not_judged(&job->builder, one->names, "it fails in both builds");
        return 0;
    }
    job->builder.undecided |= is_newly_skipped(one);
    if (one->in_old.works && !one->in_new.is_listed) {
        ww_report_entry(&job->builder, "missing", one->names);
        return 0;
    }
    if (!one->in_new.ok_run)
        return ww_report_untimed(&job->builder, &one->trend, one->names, &job->sides, err);
    if (one->in_old.ok_run)
        return judge_times(job, one, err);
    ww_report_not_judged(&job->builder, one->names,
                         one->in_old.failed_run ? "it fails only in the old build"
                                                : "only the new build measures it");
    return 0;
}

static int judge_series(judging *job, int64_t id, ww_err *err)
{
    size_t rounds = (size_t)job->rounds->count;
    series one = {ww_db_describe_series(job->builder.db, id, err),
                  json_pack("{snsn}", "margin", "rounds"), .in_old = new_record(rounds),
                  .in_new = new_record(rounds)};
    bool failed = !one.names ||
                  ww_trend_load(job->builder.db, &job->selection, id, 0, &one.trend, err) ||
                  load_records(job, &one, err);

    ww_trend_set_floor(&one.trend, job->question->compare.floor);
    job->mattering += one.matters;
    failed = failed || judge_records(job, &one, err);
    free_record(&one.in_old);
    free_record(&one.in_new);
    ww_trend_free(&one.trend);
    json_decref(one.figures);
    json_decref(one.names);
    return failed ? -1 : 0;
}

static int refuse_unmeasured(const json_t *known, ww_err *err)
{
    ww_buf name = {0};

    ww_word_measured(known, &name);
    ww_err_set(
        err, WW_ERR_FAILED,
        "the commands do not measure the change's series: '%.500s' under the policy '%.200s'%s",
        ww_buf_text(&name), ww_json_member(known, "policy"),
        ww_json_is(known, "policy", WW_DEFAULT_POLICY)
            ? ""
            : "; if that is a --variant of 'run', build with its macros and give --policy default");
    ww_buf_free(&name);
    return -1;
}

/* Leaves the series that is most like the known change's; of equals, that on its device. */
static int narrow_to_known(const judging *job, ww_ids *ids, ww_err *err)
{
    const json_t *known = job->question->known;
    int best = -1;

    for (size_t i = 0; i < ids->count; i++) {
        json_t *names = ww_db_describe_series(job->builder.db, ids->at[i], err);

        if (!names)
            return -1;
        int likeness = 2 * ww_known_change_match(known, names) +
                       ww_json_is(names, "device", ww_json_member(known, "device"));
        if (likeness > best) {
            best = likeness;
            ids->at[0] = ids->at[i];
        }
        json_decref(names);
    }
    ids->count = 1;
    return best < 0 ? refuse_unmeasured(known, err) : 0;
}

static int judge_all(judging *job, ww_err *err)
{
    const ww_ab_rounds *rounds = job->rounds;
    ww_ids ids = {0};
    int rc = ww_choose_series(job->builder.db, &job->sides.runs, &job->sides.base_runs, &ids, err);

    if (!rc && job->question->known)
        rc = narrow_to_known(job, &ids, err);
    job->selection = ww_select_main(&job->builder.history, WW_OFF_MAIN, ids.count);
    for (size_t i = 0; i < rounds->trials.count; i++)
        job->selection.places[i + 1] = rounds->trials.at[i].side;
    json_object_set_new(job->builder.report, "rounds", json_integer(rounds->count));
    json_object_set_new(job->builder.report, "undecided", json_array());
    ww_report_subject(&job->builder, job->sides.runs.at[0]);
    ww_report_given_base(&job->builder, job->sides.base_runs.at[0]);
    for (size_t i = 0; i < ids.count && !rc; i++)
        rc = judge_series(job, ids.at[i], err);
    free(job->selection.places);
    free(ids.at);
    return rc;
}

/* Finding the known change is what fails, even if it is a speed-up or a peer's. */
static void conclude_on_known(json_t *report, json_t *known)
{
    json_t *found = json_array_get(json_object_get(report, "changes"), 0);

    json_object_set(report, "reproduce", known);
    if (found) {
        json_object_set_new(found, "fails", json_true());
        json_object_set_new(report, "outcome", json_string(WW_OUTCOME_REGRESSION));
    }
}

json_t *ww_ab_judge(const ww_ab_rounds *rounds, const ww_ab_question *question, ww_err *err)
{
    judging job = {rounds, question, .sides = {rounds->runs[WW_AB_NEW], rounds->runs[WW_AB_OLD]}};
    bool failed = ww_builder_start(&job.builder, rounds->db, &question->compare.fail_on, err) ||
                  judge_all(&job, err);
    json_t *report = ww_builder_finish(&job.builder, failed);

    /* A steady ceiling must not pass a build of which nothing else could be judged. */
    if (report && job.mattering && !job.mattering_judged &&
        !json_array_size(json_object_get(report, "unchanged")))
        json_object_set_new(report, "outcome", json_string(WW_OUTCOME_NOTHING));
    if (report && question->known)
        conclude_on_known(report, question->known);
    return report;
}
