#include "server/store/setting_edit.h"

#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/db/queue.h"
#include "core/db/series.h"
#include "core/db/sql_json.h"
#include "core/run/metric.h"
#include "server/store/settings.h"

typedef enum {
    MAIN_BRANCH,
    FLOOR,
    BETTER,
    FORGE,
    REPOSITORY
} setting;

static const char *const setting_names[] = {"main-branch", "floor", "better", "forge",
                                            "repository"};

/* It becomes a link that everyone sees, so it must neither run a script nor hold a password. */
static bool is_web_address(const char *url)
{
    size_t scheme = !strncmp(url, "https://", 8) ? 8 : !strncmp(url, "http://", 7) ? 7 : 0;
    size_t host = strcspn(url + scheme, "/?#");

    for (const char *c = url; *c; c++)
        if ((unsigned char)*c <= ' ')
            return false;
    return scheme && host && !memchr(url + scheme, '@', host) && strlen(url) <= WW_MAX_NAME;
}

static int check_value(setting which, const json_t *value, ww_err *err)
{
    const char *text = json_is_string(value) ? json_string_value(value) : "";

    if (which == FLOOR)
        return json_is_number(value) && json_number_value(value) >= 0 &&
                       json_number_value(value) <= 10
                   ? 0
                   : WW_FAIL(err, "a floor must be a fraction from 0 to 10");
    if (which == BETTER)
        return ww_find_name("direction", text, ww_better_names, WW_BETTER_COUNT,
                            sizeof *ww_better_names, err) < 0
                   ? -1
                   : 0;
    if (which == FORGE && !is_web_address(text))
        return WW_FAIL(err, "the forge must be a web address without a user's name, such as "
                            "https://github.com/OWNER/REPOSITORY");
    if (!*text || strlen(text) > WW_MAX_NAME)
        return WW_FAIL(err, "a %s's name must be UTF-8 text, and not empty",
                       which == MAIN_BRANCH ? "branch" : "repository");
    return 0;
}

/* Returns which setting it is, or -1. */
static int check(const json_t *edit, ww_err *err)
{
    const char *name = ww_json_member(edit, "name"), *metric = ww_json_member(edit, "metric");
    const char *benchmark = ww_json_member(edit, "benchmark");
    const json_t *value = json_object_get(edit, "value");
    int which = ww_find_name("setting", name ? name : "", setting_names, WW_COUNT(setting_names),
                             sizeof *setting_names, err);

    if (which < 0)
        return -1;
    if ((benchmark || metric) && which != FLOOR && which != BETTER)
        return WW_FAIL(err, "--%s applies only to the floor and to 'better'",
                       benchmark ? "benchmark" : "metric");
    if (which == BETTER && (!metric || !strcmp(metric, WW_TIME_METRIC)))
        return WW_FAIL(err, "'better' needs --metric, with a metric other than the time");
    return value && !json_is_null(value) && check_value(which, value, err) ? -1 : which;
}

int ww_setting_edit_check(const json_t *edit, ww_err *err)
{
    return check(edit, err) < 0 ? -1 : 0;
}

static const char *pattern_of(const json_t *edit, const char *key)
{
    return ww_json_member(edit, key) ? ww_json_member(edit, key) : WW_EVERY_BENCHMARK;
}

static int set_floor(ww_db *db, const char *benchmark, const char *metric, const json_t *fraction,
                     ww_err *err)
{
    int rc =
        json_is_number(fraction)
            ? ww_sql_run(db,
                         "REPLACE INTO floor (pattern, metric_pattern, fraction) VALUES (?, ?, ?)",
                         WW_ARGS(ww_arg_text(benchmark), ww_arg_text(metric),
                                 ww_arg_real(json_number_value(fraction))),
                         err)
            : ww_sql_run(db, "DELETE FROM floor WHERE pattern = ? AND metric_pattern = ?",
                         WW_ARGS(ww_arg_text(benchmark), ww_arg_text(metric)), err);

    return rc ? rc : ww_db_queue_benchmarks(db, benchmark, err);
}

static int set_better(ww_db *db, const char *benchmark, const char *metric, const char *better,
                      ww_err *err)
{
    int rc =
        better
            ? ww_sql_run(db, "REPLACE INTO metric_direction VALUES (?, ?, ?)",
                         WW_ARGS(ww_arg_text(benchmark), ww_arg_text(metric), ww_arg_text(better)),
                         err)
            : ww_sql_run(db,
                         "DELETE FROM metric_direction WHERE pattern = ? AND metric_pattern = ?",
                         WW_ARGS(ww_arg_text(benchmark), ww_arg_text(metric)), err);

    return rc ? rc : ww_db_direct_series(db, 0, err);
}

static int set_text(ww_db *db, const char *name, const char *value, ww_err *err)
{
    if (!value)
        return ww_sql_run(db, "DELETE FROM setting WHERE name = ?", WW_ARGS(ww_arg_text(name)),
                          err);
    return ww_sql_run(db, "REPLACE INTO setting (name, value) VALUES (?, ?)",
                      WW_ARGS(ww_arg_text(name), ww_arg_text(value)), err);
}

static int apply(ww_db *db, setting which, const json_t *edit, ww_err *err)
{
    const char *benchmark = pattern_of(edit, "benchmark"), *metric = pattern_of(edit, "metric");
    const char *text = ww_json_member(edit, "value");

    switch (which) {
    case MAIN_BRANCH:
        return set_text(db, "main_branch", text, err) ? -1 : ww_db_request_analysis(db, err);
    case FLOOR:
        return set_floor(db, benchmark, metric, json_object_get(edit, "value"), err);
    case BETTER:
        return set_better(db, benchmark, metric, text, err);
    default:
        return set_text(db, setting_names[which], text, err);
    }
}

int ww_db_edit_setting(ww_db *db, const json_t *edit, ww_err *err)
{
    int which = check(edit, err);

    if (which < 0 || ww_db_begin_write(db, err))
        return -1;
    return ww_db_end(db, apply(db, which, edit, err), err);
}

json_t *ww_db_list_setting_edits(ww_db *db, ww_err *err)
{
    return ww_sql_objects(
        db,
        "SELECT replace(name, '_', '-') AS name, value, NULL AS benchmark, NULL AS metric"
        " FROM setting UNION ALL SELECT 'floor', fraction, pattern, metric_pattern FROM floor"
        " UNION ALL SELECT 'better', better, pattern, metric_pattern FROM metric_direction"
        " ORDER BY 1, 3, 4",
        NULL, err);
}
