#include "server/reports/runs.h"

#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/timestamp.h"
#include "server/analysis/analyse.h"

/* Sets `bound` to a day as it is, or to a moment in UTC. The caller frees it. */
static int parse_bound(const char *text, char **bound, ww_err *err)
{
    if (!text)
        return 0;
    bool is_day = strlen(text) == strlen("2026-03-01");
    char *spelt = ww_format("%s%s", text, is_day ? "T00:00:00Z" : "");
    time_t moment;

    if (!ww_timestamp_parse(spelt, &moment, err))
        *bound = is_day ? ww_strdup(text) : ww_timestamp_format(moment);
    free(spelt);
    if (!*bound)
        return WW_FAIL(err,
                       "'%.80s' is neither a day, such as 2026-03-01, nor a moment, such as "
                       "2026-03-01T02:00:00Z",
                       text);
    return 0;
}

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

    if (!parse_bound(filter->from, &from, err) && !parse_bound(filter->to, &to, err)) {
        exact.from = from;
        exact.to = to;
        runs = apply_and_list(db, &exact, exclusion, err);
    }
    free(from);
    free(to);
    return runs;
}
