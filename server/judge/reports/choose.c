/* Which commit, runs and series a report is about. */
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "server/judge/reports/builder.h"

static int64_t find_commit(const ww_history *history, const char *sha)
{
    for (int64_t id = 1; id < history->commit_count; id++)
        if (sha && ww_same_text(history->commits[id].sha, sha))
            return id;
    return 0;
}

static int find_by_prefix(const ww_history *history, const char *prefix, bool measured,
                          int64_t *commit, ww_err *err)
{
    for (int64_t id = 1; id < history->commit_count; id++) {
        const char *sha = history->commits[id].sha;

        if (!ww_starts_with(sha, prefix) || (measured && !ww_choose_newest_run(history, id)))
            continue;
        if (*commit)
            return WW_FAIL(err, "commit '%.80s' is ambiguous: it begins both '%.80s' and '%.80s'",
                           prefix, history->commits[*commit].sha, sha);
        *commit = id;
    }
    return 0;
}

static bool has_excluded_run(const ww_history *history, const char *prefix)
{
    for (const ww_stored_run *run = history->runs; run < history->runs + history->run_count; run++)
        if (run->excluded && ww_starts_with(history->commits[run->commit].sha, prefix))
            return true;
    return false;
}

int ww_choose_commit(const ww_history *history, const ww_revision *revision, bool measured,
                     int64_t *commit, ww_err *err)
{
    *commit = find_commit(history, revision->name);
    if (!*commit)
        *commit = find_commit(history, revision->sha);
    if (!*commit && find_by_prefix(history, revision->name, measured, commit, err))
        return -1;
    if (*commit && (!measured || ww_choose_newest_run(history, *commit)))
        return 0;
    if (has_excluded_run(history, *commit ? history->commits[*commit].sha : revision->name))
        return WW_FAIL_AS(err, WW_ERR_NOT_FOUND,
                          "every run of commit '%.80s' is excluded; see 'warpwatch runs'",
                          revision->name);
    if (revision->sha && !ww_same_text(revision->sha, revision->name))
        return WW_FAIL_AS(err, WW_ERR_NOT_FOUND,
                          "'%.80s' is commit %.12s, of which the database has no run",
                          revision->name, revision->sha);
    return WW_FAIL_AS(err, WW_ERR_NOT_FOUND,
                      "the database has no run of commit '%.80s'; 'warpwatch runs' lists them",
                      revision->name);
}

int64_t ww_choose_newest_run(const ww_history *history, int64_t commit)
{
    int64_t newest = 0;

    for (int64_t id = 1; id < history->run_count; id++) {
        const ww_stored_run *run = &history->runs[id], *best = &history->runs[newest];

        if (run->commit != commit || run->excluded)
            continue;
        if (newest && run->dirty != best->dirty)
            newest = best->dirty ? id : newest;
        else if (!newest || strcmp(run->started_at, best->started_at) >= 0)
            newest = id;
    }
    return newest;
}

int64_t ww_choose_default_run(const ww_history *history, const char *checked_out)
{
    int64_t last = history->run_count - 1, wanted = find_commit(history, checked_out);

    while (last && (!history->runs[last].commit || history->runs[last].excluded))
        last--;
    if (!history->runs[last].on_main)
        return last;
    int64_t tip = last;
    for (int64_t id = history->run_count - 1; id; id--) {
        const ww_stored_run *run = &history->runs[id];

        if (run->on_main && run->commit == wanted)
            return id;
        if (run->on_main && run->device == history->runs[last].device &&
            ww_run_position(history, id) > ww_run_position(history, tip))
            tip = id;
    }
    return tip;
}

int ww_choose_pull_request(const ww_history *history, const char *name, int64_t *run, ww_err *err)
{
    for (*run = history->run_count - 1; *run; --*run)
        if (!history->runs[*run].excluded && ww_same_text(history->runs[*run].pull_request, name))
            return 0;
    return WW_FAIL_AS(
        err, WW_ERR_NOT_FOUND,
        "the database has no run of pull request '%.80s'; 'warpwatch pulls' lists them", name);
}

void ww_choose_runs_like(const ww_history *history, int64_t run, ww_ids *runs)
{
    const ww_stored_run *model = &history->runs[run];

    for (int64_t id = 1; id < history->run_count; id++) {
        const ww_stored_run *other = &history->runs[id];

        /* The same head of a pull request is other code once it is merged onto another base. */
        if (other->commit == model->commit && !other->excluded && other->dirty == model->dirty &&
            ww_same_text(other->pull_request, model->pull_request) &&
            (!model->pull_request || other->parent == model->parent))
            *WW_PUSH(runs) = id;
    }
}

static void choose_of_job(const ww_history *history, const ww_stored_run *job, int64_t last,
                          ww_ids *chosen)
{
    int64_t nearest = WW_OFF_MAIN;

    for (int64_t id = 1; id < history->run_count; id++)
        if (history->runs[id].on_main && ww_same_job(&history->runs[id], job) &&
            ww_run_position(history, id) <= last)
            nearest = WW_MAX(nearest, ww_run_position(history, id));
    for (int64_t id = 1; id < history->run_count; id++)
        if (history->runs[id].on_main && ww_same_job(&history->runs[id], job) &&
            ww_run_position(history, id) == nearest)
            *WW_PUSH(chosen) = id;
}

void ww_choose_main_runs(const ww_history *history, const ww_ids *runs, int64_t last,
                         ww_ids *chosen)
{
    for (size_t i = 0; i < runs->count; i++) {
        const ww_stored_run *run = &history->runs[runs->at[i]];
        size_t first = 0;

        while (!ww_same_job(&history->runs[runs->at[first]], run))
            first++;
        if (first == i)
            choose_of_job(history, run, last, chosen);
    }
}

int ww_choose_series(ww_db *db, const ww_ids *runs, const ww_ids *more_runs, ww_ids *series,
                     ww_err *err)
{
    ww_ids all = {0};

    for (size_t i = 0; i < runs->count + more_runs->count; i++)
        *WW_PUSH(&all) = i < runs->count ? runs->at[i] : more_runs->at[i - runs->count];
    int rc = ww_db_find_series(db, &all, series, err);
    free(all.at);
    return rc;
}
