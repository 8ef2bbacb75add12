#include "server/store/browse/parts.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/run/unit.h"

enum {
    MOST_SEARCH_WORDS = 16,
    MOST_EXPONENT = 63,
};

/* Pages show 16777216 as 2^24, so that is what people type. */
static json_t *written_out(const char *word)
{
    const char *power = strstr(word, "2^");
    char *rest = NULL;

    if (!power || !isdigit((unsigned char)power[2]))
        return json_string(word);
    unsigned long exponent = strtoul(power + 2, &rest, 10);
    if (exponent > MOST_EXPONENT)
        return json_string(word);
    return json_sprintf("%.*s%llu%s", (int)(power - word), word, 1ULL << exponent, rest);
}

char *ww_search_words(const char *search)
{
    json_t *spellings = json_object();
    ww_strings words = {0};

    ww_split(search ? search : "", ' ', &words);
    for (size_t i = 0; i < words.count && json_object_size(spellings) < MOST_SEARCH_WORDS; i++)
        if (*words.at[i])
            json_object_set_new(spellings, words.at[i], written_out(words.at[i]));
    char *text = json_object_size(spellings) ? ww_json_canonical(spellings) : NULL;
    ww_strings_free(&words);
    json_decref(spellings);
    return text;
}

/* The axes of any state begin with '{', so the range from '' to '}' holds them all. Unlike an OR, a
 * range lets SQLite use the index. */
json_t *ww_choose_metric(ww_db *db, const ww_state_key *key, bool any_state, ww_err *err)
{
    return ww_sql_object(
        db,
        "WITH own AS (SELECT series.id, metric, unit, better FROM device CROSS JOIN state"
        "  CROSS JOIN series ON device_id = device.id AND state_id = state.id"
        "  WHERE name = ?1 AND benchmark = ?2"
        "  AND axes BETWEEN coalesce(?3, '') AND coalesce(?3, '}')),"
        " chosen AS (SELECT metric, unit, better FROM own ORDER BY metric IS NOT ?4,"
        "  NOT EXISTS (SELECT 1 FROM result WHERE series_id = own.id AND status = 'ok'),"
        "  metric <> 'time', better = 'none', id LIMIT 1)"
        " SELECT *, (SELECT json_group_array(metric) FROM (SELECT metric FROM own GROUP BY metric"
        "  ORDER BY metric <> 'time', min(better = 'none'), min(id))) AS 'metrics:json'"
        " FROM (SELECT * FROM chosen UNION ALL SELECT 'time', 'ns', 'lower' LIMIT 1)",
        WW_ARGS(ww_arg_text(key->device), ww_arg_text(key->benchmark),
                ww_arg_text(any_state ? NULL : key->axes), ww_arg_text(key->metric)),
        err);
}

void ww_convert_values(json_t *result, const json_t *metric)
{
    static const char *const keys[] = {"value", "low", "high"};
    const char *unit = ww_json_member(metric, "unit");
    double factor;

    if (ww_json_is(result, "unit", unit))
        return;
    if (!ww_unit_factor(ww_json_member(result, "unit"), unit, &factor))
        factor = NAN;
    for (size_t i = 0; i < WW_COUNT(keys); i++)
        if (json_is_number(json_object_get(result, keys[i])))
            json_object_set_new(result, keys[i],
                                ww_json_number(factor * ww_json_real(result, keys[i])));
    json_object_set_new(result, "unit", json_string(unit));
}

int64_t ww_take_id(json_t *object, const char *key)
{
    int64_t id = ww_json_int(object, key);

    json_object_del(object, key);
    return id;
}

int ww_note_parameters(ww_db *db, const json_t *id, json_t *dictionary, ww_err *err)
{
    const char *key = json_string_value(id);

    if (!key || json_object_get(dictionary, key))
        return 0;
    json_t *row = ww_sql_object(db, "SELECT json AS 'params:json' FROM policy_params WHERE id = ?",
                                WW_ARGS(ww_arg_text(key)), err);
    int rc = json_object_set(dictionary, key, json_object_get(row, "params"));
    json_decref(row);
    return rc;
}

static int take_fork(sqlite3_stmt *row, void *fork, ww_err *err)
{
    (void)err;
    *(ww_fork *)fork = (ww_fork){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1)};
    return 0;
}

int ww_find_fork(ww_db *db, int64_t commit, ww_fork *fork, ww_err *err)
{
    *fork = (ww_fork){-1};
    return ww_sql_each(db,
                       "WITH RECURSIVE back (id, distance) AS (SELECT ?, 0 UNION ALL"
                       "  SELECT parent_id, distance + 1 FROM back JOIN git_commit USING (id)"
                       "  WHERE id NOT IN (SELECT commit_id FROM main_commit))"
                       " SELECT coalesce(position, -1), distance FROM back"
                       " LEFT JOIN main_commit ON commit_id = id ORDER BY distance DESC LIMIT 1",
                       WW_ARGS(ww_arg_int(commit)), take_fork, fork, err);
}
