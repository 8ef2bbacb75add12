/* Lists what the analysis has stored about main. */
#include "server/judge/analysis/analyse.h"
#include "server/judge/reports/builder.h"

static int narrow_to_commit(const ww_history *history, const ww_revision *revision,
                            ww_change_filter *filter, ww_err *err)
{
    int64_t commit;

    if (ww_choose_commit(history, revision, true, &commit, err))
        return -1;
    if (history->commits[commit].main.position == WW_OFF_MAIN)
        return WW_FAIL(
            err, "commit '%.80s' is not on the main branch; 'warpwatch check --commit' judges it",
            revision->name);
    filter->commit = history->commits[commit].sha;
    return 0;
}

json_t *ww_list_changes(ww_db *db, const ww_revision *commit, const ww_change_filter *filter,
                        bool *enough_data, ww_err *err)
{
    ww_change_filter narrowed = *filter;
    ww_history history = {0};
    json_t *changes = NULL;

    if (ww_begin_analysed_read(db, err))
        return NULL;
    if (!ww_db_has_main_trend(db, enough_data, err) &&
        !(commit->name && (ww_db_load_history(db, &history, err) ||
                           narrow_to_commit(&history, commit, &narrowed, err))))
        changes = ww_db_list_changes(db, &narrowed, err);
    ww_history_free(&history);
    return ww_end_read(db, changes, err);
}

json_t *ww_list_flaky(ww_db *db, ww_err *err)
{
    if (ww_begin_analysed_read(db, err))
        return NULL;
    return ww_end_read(db, ww_db_list_flaky(db, err), err);
}
