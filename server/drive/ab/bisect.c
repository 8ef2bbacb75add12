#include "server/drive/ab/bisect.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/run/git.h"
#include "core/run/kernels.h"
#include "core/run/rename.h"
#include "server/drive/ab/known.h"
#include "server/drive/program/signals.h"

typedef enum {
    UNTRIED,
    UNCHANGED,
    CHANGED,
    UNKNOWN, /* it could not be built, measured or decided */
} finding;

typedef struct {
    finding found;
    bool presumed; /* from its kernels, without timing it */
} outcome;

typedef struct {
    ww_worktrees *trees;
    ww_strings commits; /* lines of "HASH SUBJECT", of which the last has the change */
    outcome *outcomes;
    /* What the change's state launches without and with the change; NULL where that is unknown. */
    json_t *kernels[WW_AB_SIDES];
} bisection;

/* Of the side as it is built now. */
static json_t *record_kernels(ww_worktrees *trees, int side)
{
    ww_ab_plan *plan = trees->plan;
    ww_program_selection selection = {ww_with_former_names(plan->renames, plan->question.known),
                                      true};
    char *stem = ww_format("%s/%s", trees->folder, plan->programs[side].name);
    json_t *kernels = NULL;
    ww_runs runs = {0};

    ww_program_kernels(&plan->setting, &plan->programs[side], &selection, stem, &runs,
                       &(ww_err){0});
    ww_rename_results(plan->renames, &runs);
    for (const ww_run *run = runs.at; run < runs.at + runs.count; run++)
        for (size_t i = 0; i < run->results.count && !kernels; i++) {
            const ww_result *result = &run->results.at[i];
            json_t *series = json_pack("{ss sO ss sO?}", "benchmark", result->benchmark, "axes",
                                       result->axes, "policy", result->policy, "metric",
                                       json_object_get(plan->question.known, "metric"));

            if (ww_known_change_match(plan->question.known, series) >= 0)
                kernels = json_incref(result->kernels);
            json_decref(series);
        }
    ww_runs_free(&runs);
    json_decref(selection.series);
    free(stem);
    return kernels;
}

/* Compares the new side, which is built from `sha`, with the start of the range. */
static finding time_commit(ww_worktrees *trees, const char *sha, ww_err *err)
{
    json_t *report = ww_ab_compare(trees->plan, err);
    finding found = ww_json_is(report, "outcome", WW_OUTCOME_REGRESSION) ? CHANGED
                    : ww_json_is(report, "outcome", WW_OUTCOME_PASS)     ? UNCHANGED
                                                                         : UNKNOWN;

    if (report && found == UNKNOWN)
        ww_err_set(err, WW_ERR_FAILED, "the rounds do not decide whether %.12s has the change",
                   sha);
    else if (report)
        trees->plan->setting.remarks.say("%.12s %s the change", sha,
                                         found == CHANGED ? "has" : "lacks");
    json_decref(report);
    return found;
}

/* A commit that launches what a timed one does is presumed to behave like it. */
static outcome judge_build(bisection *job, const char *sha, bool may_presume, ww_err *err)
{
    json_t *kernels = may_presume ? record_kernels(job->trees, WW_AB_NEW) : NULL;
    bool like_old = ww_same_kernels(kernels, job->kernels[WW_AB_OLD]);
    bool like_new = ww_same_kernels(kernels, job->kernels[WW_AB_NEW]);
    outcome judged = {like_old ? UNCHANGED : CHANGED, like_old != like_new};

    if (judged.presumed)
        job->trees->plan->setting.remarks.say(
            "%.12s launches the same kernels as a commit %s the change", sha,
            like_old ? "without" : "with");
    else
        judged.found = time_commit(job->trees, sha, err);
    if (kernels && !judged.presumed && judged.found != UNKNOWN) {
        json_t **known = &job->kernels[judged.found == CHANGED ? WW_AB_NEW : WW_AB_OLD];

        json_decref(*known);
        *known = json_incref(kernels);
    }
    json_decref(kernels);
    return judged;
}

static void try_commit(bisection *job, size_t index, bool may_presume, ww_err *err)
{
    const char *line = job->commits.at[index];
    char *sha = ww_strndup(line, strcspn(line, " "));

    job->outcomes[index] = ww_worktrees_build(job->trees, WW_AB_NEW, sha, err)
                               ? (outcome){UNKNOWN}
                               : judge_build(job, sha, may_presume, err);
    free(sha);
}

/* The commits from `first` to `last` may have made the change, and `last` has it. */
typedef struct {
    size_t first, last;
} interval;

static interval suspected(const bisection *job)
{
    interval left = {0};

    for (; job->outcomes[left.last].found != CHANGED; left.last++)
        if (job->outcomes[left.last].found == UNCHANGED)
            left.first = left.last + 1;
    return left;
}

/* The untried commit that is nearest the middle; `left.last` if there is none. */
static size_t choose_commit(const bisection *job, interval left)
{
    long middle = (long)(left.first + left.last) / 2;
    size_t best = left.last;

    for (size_t i = left.first; i < left.last; i++)
        if (job->outcomes[i].found == UNTRIED &&
            (best == left.last || labs((long)i - middle) < labs((long)best - middle)))
            best = i;
    return best;
}

static void forget_presumptions(bisection *job)
{
    job->trees->plan->setting.remarks.say(
        "the kernels do not explain the change; timing each commit");
    for (size_t i = 0; i < job->commits.count; i++)
        if (job->outcomes[i].presumed)
            job->outcomes[i] = (outcome){UNTRIED};
}

/* Host code can make a change too, so the commits on both sides of the answer are timed. */
static interval search(bisection *job, ww_err *err)
{
    bool may_presume = job->kernels[WW_AB_OLD] && job->kernels[WW_AB_NEW] &&
                       !ww_same_kernels(job->kernels[WW_AB_OLD], job->kernels[WW_AB_NEW]);

    for (;;) {
        interval left = suspected(job);
        size_t next = choose_commit(job, left);

        if (next == left.last && !job->outcomes[next].presumed && left.first)
            next = job->outcomes[left.first - 1].presumed ? left.first - 1 : next;
        outcome before = job->outcomes[next];
        if (ww_was_interrupted() || (before.found != UNTRIED && !before.presumed))
            return left;
        try_commit(job, next, may_presume && !before.presumed, err);
        if (job->outcomes[next].found == UNKNOWN) {
            job->trees->plan->setting.remarks.say("%s; stepping over it", err->message);
        } else if (before.presumed && job->outcomes[next].found != before.found) {
            forget_presumptions(job);
            may_presume = false;
        }
    }
}

/* Oldest first, and without `old`. */
static int list_range(const char *old, const char *new, ww_strings *commits, ww_err *err)
{
    char *range = ww_format("%s..%s", old, new);
    bool listed = !ww_git_lines(WW_GIT("merge-base", "--is-ancestor", "--end-of-options", old, new),
                                NULL, err) &&
                  !ww_git_lines(WW_GIT("log", "--first-parent", "--reverse", "--no-show-signature",
                                       "--format=%H %s", range, "--"),
                                commits, err);

    free(range);
    return listed && commits->count
               ? 0
               : WW_FAIL(err, "this checkout lacks %.12s..%.12s; fetch its history", old, new);
}

/* Otherwise every commit would pass, and the last would get the blame. */
static int check_ends(bisection *job, const char *old, ww_err *err)
{
    size_t last = job->commits.count - 1;

    if (ww_worktrees_build(job->trees, WW_AB_OLD, old, err))
        return -1;
    job->kernels[WW_AB_OLD] = record_kernels(job->trees, WW_AB_OLD);
    try_commit(job, last, false, err);
    if (job->outcomes[last].found == UNCHANGED)
        return WW_FAIL(err, "the ends of the range do not show the change here, so there is "
                            "nothing to bisect");
    if (job->outcomes[last].found != CHANGED)
        return -1;
    job->kernels[WW_AB_NEW] = record_kernels(job->trees, WW_AB_NEW);
    return 0;
}

static int find_suspects(bisection *job, const char *old, ww_strings *suspects, ww_err *err)
{
    job->outcomes = ww_alloc(job->commits.count, sizeof *job->outcomes);
    if (check_ends(job, old, err))
        return -1;
    interval left = search(job, err);
    for (size_t i = left.first; i <= left.last; i++)
        ww_strings_add(suspects, job->commits.at[i]);
    return ww_was_interrupted() ? WW_FAIL(err, "it was interrupted") : 0;
}

int ww_bisect(ww_worktrees *trees, ww_strings *suspects, ww_err *err)
{
    const json_t *change = trees->plan->question.known;
    const char *old = ww_json_member(change, "previous_commit");
    const char *new = ww_json_member(change, "commit");
    bisection job = {trees};

    if (!old || ww_same_text(old, new))
        return WW_FAIL(err, "the change has no range of commits to bisect");
    bool failed =
        list_range(old, new, &job.commits, err) || find_suspects(&job, old, suspects, err);
    for (int side = 0; side < WW_AB_SIDES; side++)
        json_decref(job.kernels[side]);
    free(job.outcomes);
    ww_strings_free(&job.commits);
    return failed ? -1 : 0;
}
