#include "server/drive/ab/bisect.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "server/drive/program/signals.h"

typedef enum {
    UNTRIED,
    UNCHANGED,
    CHANGED,
    UNKNOWN, /* it could not be built, measured or decided */
} finding;

/* Compares the commit of a line "HASH SUBJECT" with the start of the range. */
static finding try_commit(ww_worktrees *trees, const char *line, ww_err *err)
{
    char *sha = ww_strndup(line, strcspn(line, " "));
    json_t *report =
        ww_worktrees_build(trees, WW_AB_NEW, sha, err) ? NULL : ww_ab_compare(trees->plan, err);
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
    free(sha);
    return found;
}

/* The untried commit from `first` up to `end` that is nearest their middle; `end` if there is none.
 */
static size_t choose_commit(const finding *findings, size_t first, size_t end)
{
    long middle = (long)(first + end) / 2;
    size_t best = end;

    for (size_t i = first; i < end; i++)
        if (findings[i] == UNTRIED &&
            (best == end || labs((long)i - middle) < labs((long)best - middle)))
            best = i;
    return best;
}

/* The last of the commits is known to have the change. */
static int search(ww_worktrees *trees, const ww_strings *commits, ww_strings *suspects, ww_err *err)
{
    finding *findings = ww_alloc(commits->count, sizeof *findings);
    size_t first = 0, last = commits->count - 1;

    for (size_t i; !ww_was_interrupted() && (i = choose_commit(findings, first, last)) < last;) {
        findings[i] = try_commit(trees, commits->at[i], err);
        if (findings[i] == CHANGED)
            last = i;
        else if (findings[i] == UNCHANGED)
            first = i + 1;
        else
            trees->plan->setting.remarks.say("%s; stepping over it", err->message);
    }
    for (size_t i = first; i <= last; i++)
        ww_strings_add(suspects, commits->at[i]);
    free(findings);
    return ww_was_interrupted() ? WW_FAIL(err, "it was interrupted") : 0;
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
    return listed ? 0
                  : WW_FAIL(err, "this checkout lacks %.12s..%.12s; fetch its history", old, new);
}

/* Otherwise every commit would pass, and the last would get the blame. */
static int check_ends(ww_worktrees *trees, const char *old, const char *new, ww_err *err)
{
    if (ww_worktrees_build(trees, WW_AB_OLD, old, err))
        return -1;
    finding found = try_commit(trees, new, err);
    if (found == UNCHANGED)
        return WW_FAIL(err, "the ends of the range do not show the change here, so there is "
                            "nothing to bisect");
    return found == CHANGED ? 0 : -1;
}

int ww_bisect(ww_worktrees *trees, ww_strings *suspects, ww_err *err)
{
    const json_t *change = trees->plan->question.known;
    const char *old = ww_json_member(change, "previous_commit");
    const char *new = ww_json_member(change, "commit");
    ww_strings commits = {0};

    if (!old || ww_same_text(old, new))
        return WW_FAIL(err, "the change has no range of commits to bisect");
    bool failed = list_range(old, new, &commits, err) || check_ends(trees, old, new, err) ||
                  search(trees, &commits, suspects, err);
    ww_strings_free(&commits);
    return failed ? -1 : 0;
}
