#include "server/judge/reports/runs.h"

#include <stdlib.h>

#include "core/base/timestamp.h"
#include "server/judge/analysis/analyse.h"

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
