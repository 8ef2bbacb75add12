/* Says why the judged runs have no time for a series. */
#include <stdlib.h>

#include "core/base/json.h"
#include "server/judge/analysis/cause.h"
#include "server/judge/reports/builder.h"

/* Describes the series' newest result in `runs`, as null if they have none. */
static json_t *describe_newest(ww_db *db, int64_t series, const ww_ids *runs, ww_err *err)
{
    int64_t run;

    if (ww_db_find_newest_result(db, series, runs, &run, err))
        return NULL;
    return run ? ww_db_describe_result(db, series, run, err) : json_null();
}

/* A failure counts even if a rerun was ok. */
static json_t *describe_judged(ww_db *db, const ww_trend *trend, const ww_ids *runs, ww_err *err)
{
    const ww_measurement *last =
        trend->commits.count ? ww_trend_newest(trend, trend->commits.count - 1) : NULL;

    for (size_t i = 0; last && last->status >= WW_STATUS_WRONG && i < runs->count; i++)
        if (runs->at[i] == last->run)
            return ww_db_describe_result(db, trend->series, last->run, err);
    return describe_newest(db, trend->series, runs, err);
}

static bool has_status(const json_t *result, ww_status status)
{
    return ww_json_is(result, "status", ww_status_names[status]);
}

/* The state can run, but only its kernels were recorded. */
static bool is_untimed(const json_t *result)
{
    return has_status(result, WW_STATUS_SKIPPED) &&
           json_is_array(json_object_get(result, "kernels"));
}

static bool is_skip(const json_t *result)
{
    return has_status(result, WW_STATUS_SKIPPED) && !is_untimed(result);
}

static bool is_unchanged(json_t *result, json_t *at_base)
{
    return is_untimed(result) && (has_status(at_base, WW_STATUS_OK) || is_untimed(at_base)) &&
           ww_does_the_same(at_base, result);
}

/* A result that was not timed has no further metrics, and misses none. */
static int report_absence(ww_builder *builder, const ww_trend *trend, json_t *names,
                          const ww_sides *sides, ww_err *err)
{
    bool untimed = false;

    if (sides->runs.count &&
        ww_db_is_untimed(builder->db, trend->series,
                         builder->history.runs[sides->runs.at[0]].commit, &untimed, err))
        return -1;
    if (!untimed)
        ww_report_entry(builder, "missing", names);
    return 0;
}

/* Suites skip the states that make no sense, night after night. Only a new skip is listed. */
static void report_result(ww_builder *builder, const ww_trend *trend, json_t *names,
                          const json_t *result, const json_t *at_base)
{
    const char *message = ww_json_member(result, "message");
    char *reason = ww_format("%s%s%s", ww_json_member(result, "status"), message ? ": " : "",
                             message ? message : "");
    bool as_before =
        is_skip(result) && (json_is_null(at_base) ? !trend->commits.count : is_skip(at_base));

    json_object_set_new(ww_report_entry(builder, as_before ? "skipped" : "not_judged", names),
                        "reason", ww_json_text(reason));
    free(reason);
}

int ww_report_untimed(ww_builder *builder, const ww_trend *trend, json_t *names,
                      const ww_sides *sides, ww_err *err)
{
    json_t *result = describe_judged(builder->db, trend, &sides->runs, err);
    json_t *at_base =
        result ? describe_newest(builder->db, trend->series, &sides->base_runs, err) : NULL;
    int rc = at_base ? 0 : -1;

    if (!rc && is_unchanged(result, at_base))
        ww_report_entry(builder, "unchanged", names);
    else if (!rc && !json_is_null(result))
        report_result(builder, trend, names, result, at_base);
    else if (!rc && !is_skip(at_base))
        rc = report_absence(builder, trend, names, sides, err);
    json_decref(result);
    json_decref(at_base);
    return rc;
}
