#include "server/judge/reports/dropped.h"

#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "server/judge/analysis/main_line.h"
#include "server/judge/reports/words.h"
#include "server/store/settings.h"

enum {
    MOST_NAMED = 3
};

typedef bool run_test(const ww_history *history, int64_t run, int64_t argument);

static json_t *list_dropped(ww_db *db, const ww_history *history, run_test *wanted,
                            int64_t argument, ww_err *err)
{
    json_t *settings = ww_db_describe_settings(db, err);

    if (!settings)
        return NULL;
    ww_ids runs = ww_find_dropped_runs(history, ww_json_member(settings, "main_branch"));
    bool *listed = ww_alloc((size_t)history->commit_count, sizeof *listed);
    json_t *hashes = json_array();

    for (size_t i = 0; i < runs.count; i++) {
        int64_t commit = history->runs[runs.at[i]].commit;

        if (!listed[commit] && wanted(history, runs.at[i], argument)) {
            json_array_append_new(hashes, json_string(history->commits[commit].sha));
            listed[commit] = true;
        }
    }
    free(listed);
    free(runs.at);
    json_decref(settings);
    return hashes;
}

static bool concerns(const ww_history *history, int64_t dropped, int64_t judged)
{
    const ww_stored_run *run = &history->runs[judged];
    int64_t commit = history->runs[dropped].commit, last = ww_run_position(history, judged);
    int64_t fork = history->commits[ww_find_fork_point(history, commit).commit].main.position;

    if (!run->on_main || fork >= last)
        return commit == run->commit;
    for (int64_t id = 1; id < history->run_count; id++)
        if (history->runs[id].on_main && history->runs[id].device == run->device &&
            ww_run_position(history, id) > fork && ww_run_position(history, id) < last)
            return false;
    return true;
}

json_t *ww_dropped_before(ww_db *db, const ww_history *history, int64_t run, ww_err *err)
{
    return list_dropped(db, history, concerns, run, err);
}

/* Until the next analysis, `on_main` still marks the runs that the new ones have displaced. */
static bool is_news(const ww_history *history, int64_t run, int64_t added)
{
    return history->runs[run].on_main || run >= history->run_count - added;
}

json_t *ww_dropped_by_new_runs(ww_db *db, size_t added, ww_err *err)
{
    ww_history history = {0};
    json_t *hashes = NULL;

    if (!added)
        return json_array();
    if (!ww_db_load_history(db, &history, err))
        hashes = list_dropped(db, &history, is_news, (int64_t)added, err);
    ww_history_free(&history);
    return hashes;
}

char *ww_word_dropped(const json_t *hashes)
{
    size_t count = json_array_size(hashes);
    ww_buf text = {0};

    if (!count)
        return NULL;
    ww_buf_printf(&text, "%zu commit%s measured on the main branch %s not in its trend (", count,
                  ww_plural(count), count == 1 ? "is" : "are");
    for (size_t i = 0; i < count && i < MOST_NAMED; i++) {
        const char *sha = json_string_value(json_array_get(hashes, i));

        ww_buf_puts(&text, i ? ", " : "");
        ww_word_hash(sha ? sha : "", &text);
    }
    ww_buf_printf(&text,
                  "%s), because a run with a later date gives that branch another history. Unless "
                  "it was force-pushed, exclude the wrong run with 'warpwatch runs exclude'",
                  count > MOST_NAMED ? ", …" : "");
    return text.data;
}
