#include "server/store/setting_edit.h"

#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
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

int ww_db_edit_setting(ww_db *db, const json_t *edit, ww_err *err)
{
    ww_setting_scope scope = {ww_json_member(edit, "benchmark"), ww_json_member(edit, "metric")};
    const json_t *value = json_object_get(edit, "value");

    switch (check(edit, err)) {
    case MAIN_BRANCH:
        return ww_db_set_main_branch(db, json_string_value(value), err);
    case FLOOR:
        return ww_db_set_floor(db, scope, json_is_number(value) ? json_number_value(value) : NAN,
                               err);
    case BETTER:
        return ww_db_set_better(db, scope, json_string_value(value), err);
    case FORGE:
    case REPOSITORY:
        return ww_db_set_text(db, ww_json_member(edit, "name"), json_string_value(value), err);
    default:
        return -1;
    }
}

json_t *ww_db_list_setting_edits(ww_db *db, ww_err *err)
{
    return ww_sql_objects(
        db,
        "SELECT replace(name, '_', '-') AS name, value, NULL AS benchmark, NULL AS metric"
        " FROM setting"
        " UNION ALL SELECT 'floor', fraction, pattern, metric_pattern FROM floor"
        " UNION ALL SELECT 'better', better, pattern, metric_pattern FROM metric_direction"
        " ORDER BY 1, 3, 4",
        NULL, err);
}
