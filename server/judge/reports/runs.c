#include "server/judge/reports/runs.h"

#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/timestamp.h"
#include "core/db/exclude.h"
#include "server/judge/analysis/analyse.h"
#include "server/store/delete.h"

static json_t *apply_and_list(ww_db *db, const ww_run_filter *filter, const ww_exclusion *exclusion,
                              ww_err *err)
{
    if (exclusion && ww_db_exclude_runs(db, filter, exclusion->excluded, exclusion->note, err))
        return NULL;
    return ww_analyse(db, err) ? NULL : ww_db_list_runs(db, filter, err);
}

json_t *ww_list_runs(ww_db *db, const ww_run_filter *filter, const ww_exclusion *exclusion,
                     ww_err *err)
{
    ww_run_filter exact = *filter;
    char *from = NULL, *to = NULL;
    json_t *runs = NULL;

    if (!ww_timestamp_parse_bound(filter->from, &from, err) &&
        !ww_timestamp_parse_bound(filter->to, &to, err)) {
        exact.from = from;
        exact.to = to;
        runs = apply_and_list(db, &exact, exclusion, err);
    }
    free(from);
    free(to);
    return runs;
}

static int exclude_stored(ww_db *db, const ww_strings *ids, ww_ids *runs, ww_err *err)
{
    for (size_t i = 0; i < ids->count; i++) {
        int64_t run;

        if (ww_db_find_run(db, ids->at[i], &run, err) ||
            (run && ww_db_exclude_run(db, run, NULL, err)))
            return -1;
        if (run)
            *WW_PUSH(runs) = run;
    }
    return ww_db_apply_exclusions(db, err);
}

/* The runs are excluded first, so that a change which other runs show too keeps its id and triage.
 */
int64_t ww_delete_runs(ww_db *db, const ww_strings *ids, ww_err *err)
{
    ww_ids runs = {0};

    if (ww_db_begin_write(db, err))
        return -1;
    bool failed = exclude_stored(db, ids, &runs, err) || ww_analyse(db, err) ||
                  ww_db_delete_excluded_runs(db, &runs, err) || ww_db_apply_exclusions(db, err) ||
                  ww_analyse(db, err);
    free(runs.at);
    return ww_db_end(db, failed ? -1 : 0, err) ? -1 : (int64_t)runs.count;
}
