/* Which runs stand for the two ends of a summary. */
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "server/judge/analysis/analyse.h"
#include "server/judge/analysis/main_line.h"
#include "server/judge/reports/builder.h"
#include "server/judge/reports/summary.h"

enum {
    /* A night may measure only part of a suite. A series that this many of its device's commits
     * lack is taken to be gone. */
    RECENT_COMMITS = 5
};

static int64_t find_ancestor(const ww_history *history, const char *list)
{
    ww_strings names = {0};
    int64_t found = 0;

    ww_split(list ? list : "", ',', &names);
    for (size_t i = 0; i < names.count && i < WW_MAX_ANCESTORS && !found; i++)
        for (int64_t id = 1; *names.at[i] && id < history->commit_count && !found; id++)
            if (ww_starts_with(history->commits[id].sha, names.at[i]) &&
                ww_find_fork_point(history, id).commit)
                found = id;
    ww_strings_free(&names);
    return found;
}

static int find_commit(const ww_history *history, const ww_summary_end *end, int64_t *commit,
                       ww_err *err)
{
    int rc = ww_choose_commit(history, &end->revision, false, commit, err);
    bool is_placed = !rc && (ww_find_fork_point(history, *commit).commit ||
                             ww_choose_newest_run(history, *commit));
    int64_t ancestor = is_placed ? 0 : find_ancestor(history, end->ancestors);

    if (ancestor)
        *commit = ancestor;
    return ancestor ? 0 : rc;
}

/* For each commit, by its id, how many steps it lies before `commit`, from 1 for that commit
 * itself. 0 for those that are not among its ancestors. The caller frees it. */
static int64_t *measure_steps(const ww_history *history, int64_t commit)
{
    int64_t *steps = ww_alloc((size_t)history->commit_count, sizeof *steps), taken = 1;
    const ww_stored_commit *commits = history->commits;

    for (; commit && commits[commit].main.position == WW_OFF_MAIN; commit = commits[commit].parent)
        steps[commit] = taken++;
    for (int64_t id = 1; commit && id < history->commit_count; id++)
        if (commits[id].main.position != WW_OFF_MAIN &&
            commits[id].main.position <= commits[commit].main.position)
            steps[id] = taken + commits[commit].main.position - commits[id].main.position;
    return steps;
}

typedef struct {
    const ww_history *history;
    const int64_t *steps;
} nearness;

static int nearest_first(const void *left, const void *right, void *context)
{
    const nearness *by = context;
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    int64_t apart = by->steps[by->history->runs[a].commit] - by->steps[by->history->runs[b].commit];

    return apart ? (apart > 0) - (apart < 0) : (a > b) - (a < b);
}

/* How many commits the chosen runs of its device would have with `run`. */
static int count_commits(const ww_history *history, const ww_ids *chosen, const ww_stored_run *run)
{
    int64_t last = 0;
    int count = 0;

    for (size_t i = 0; i < chosen->count; i++) {
        const ww_stored_run *other = &history->runs[chosen->at[i]];

        if (other->device == run->device && other->commit != last) {
            last = other->commit;
            count++;
        }
    }
    return count + (last != run->commit);
}

/* Each device's runs of its last few commits, without the commits that `without` has steps for. */
static ww_ids choose_recent(const ww_history *history, const int64_t *steps, const int64_t *without)
{
    ww_ids all = {0}, chosen = {0};

    for (int64_t id = 1; id < history->run_count; id++) {
        const ww_stored_run *run = &history->runs[id];
        bool is_the_pull_request = run->pull_request && !run->dirty && !run->excluded &&
                                   steps[run->commit] == 1 &&
                                   ww_run_position(history, id) == WW_OFF_MAIN;

        if (steps[run->commit] && !(without && without[run->commit]) &&
            (ww_run_may_join_main(run) || is_the_pull_request))
            *WW_PUSH(&all) = id;
    }
    if (all.count)
        qsort_r(all.at, all.count, sizeof *all.at, nearest_first, &(nearness){history, steps});
    for (size_t i = 0; i < all.count; i++)
        if (count_commits(history, &chosen, &history->runs[all.at[i]]) <= RECENT_COMMITS)
            *WW_PUSH(&chosen) = all.at[i];
    free(all.at);
    return chosen;
}

/* A revision from before the first measurement stands for the first measured commit. */
static int64_t not_before_first_run(const ww_history *history, int64_t commit)
{
    int64_t first = 0, position = history->commits[commit].main.position;

    for (int64_t id = 1; id < history->run_count; id++)
        if (history->runs[id].on_main &&
            (!first || ww_run_position(history, id) < ww_run_position(history, first)))
            first = id;
    return position != WW_OFF_MAIN && position < ww_run_position(history, first)
               ? history->runs[first].commit
               : commit;
}

static void report_end(ww_builder *builder, const char *key, const ww_summary_end *end,
                       const ww_ids *runs)
{
    const ww_history *history = &builder->history;
    const char *wanted = end->revision.sha ? end->revision.sha : end->revision.name;
    const char *sha = runs->count ? history->commits[history->runs[runs->at[0]].commit].sha : NULL;

    json_object_set_new(
        builder->report, key,
        json_pack("{so ss? sb}", "name", ww_json_text(end->revision.name), "sha", sha, "measured",
                  sha && (ww_starts_with(sha, wanted) || !strcmp(sha, end->revision.name))));
}

static int summarize(ww_builder *builder, const ww_summary_end *from, const ww_summary_end *to,
                     ww_err *err)
{
    const ww_history *history = &builder->history;
    int64_t old, new;

    if (find_commit(history, from, &old, err) || find_commit(history, to, &new, err))
        return -1;
    int64_t *given = measure_steps(history, old), *after = measure_steps(history, new);
    int64_t *before = measure_steps(history, not_before_first_run(history, old));
    ww_ids old_runs = choose_recent(history, before, NULL),
           new_runs = choose_recent(history, after, before);
    int rc = given[new] && old != new
                 ? WW_FAIL(err, "'%.80s' comes after '%.80s'; give the older revision first",
                           from->revision.name, to->revision.name)
                 : ww_report_summary(builder, &old_runs, &new_runs, err);

    report_end(builder, "from", from, &old_runs);
    report_end(builder, "to", to, &new_runs);
    free(old_runs.at);
    free(new_runs.at);
    free(given);
    free(before);
    free(after);
    return rc;
}

json_t *ww_summarize_range(ww_db *db, const ww_summary_end *from, const ww_summary_end *to,
                           ww_err *err)
{
    ww_builder builder = {db};

    if (ww_begin_analysed_read(db, err))
        return NULL;
    builder.report = json_pack("{snsn}", "from", "to");
    bool failed =
        ww_db_load_history(db, &builder.history, err) || summarize(&builder, from, to, err);
    ww_history_free(&builder.history);
    return ww_end_read(db, ww_unless_failed(builder.report, failed), err);
}
