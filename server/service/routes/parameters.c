#include "server/service/routes/parameters.h"

#include <limits.h>
#include <stdlib.h>

const char *ww_query_text(const json_t *query, const char *name)
{
    return ww_json_member(query, name);
}

int ww_query_require(const json_t *query, const char *name, const char **text, ww_err *err)
{
    *text = ww_query_text(query, name);
    return *text ? 0 : WW_REFUSE(err, MHD_HTTP_BAD_REQUEST, "parameter '%s' is missing", name);
}

int ww_query_int(const json_t *query, const char *name, int min, int max, int *value, ww_err *err)
{
    const char *text = ww_query_text(query, name);
    int64_t number;

    if (!text)
        return 0;
    if (!ww_parse_int(text, &number) || number < min || number > max)
        return WW_REFUSE(err, MHD_HTTP_BAD_REQUEST,
                         "parameter '%s' must be a whole number from %d to %d, not '%.80s'", name,
                         min, max, text);
    *value = (int)number;
    return 0;
}

int ww_query_page(const json_t *query, int usual, int most, ww_page *page, ww_err *err)
{
    *page = (ww_page){usual};
    int rc = ww_query_int(query, "limit", 1, most, &page->limit, err);
    return rc ? rc : ww_query_int(query, "offset", 0, INT_MAX, &page->offset, err);
}

static bool is_object_of_strings(json_t *value)
{
    const char *key;
    json_t *item;

    json_object_foreach (value, key, item)
        if (!json_is_string(item))
            return false;
    return json_is_object(value);
}

int ww_query_axes(const json_t *query, char **axes, ww_err *err)
{
    const char *text = ww_query_text(query, "axes");

    if (!text)
        return 0;
    json_t *value = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    bool valid = is_object_of_strings(value);
    if (valid)
        *axes = ww_json_canonical(value);
    json_decref(value);
    return valid ? 0
                 : WW_REFUSE(err, MHD_HTTP_BAD_REQUEST,
                             "parameter 'axes' must be a JSON object of strings, such as "
                             "{\"T\":\"I32\"}, not '%.80s'",
                             text);
}

int ww_read_commit(const ww_request *request, const char *name, int64_t *commit, ww_err *err)
{
    const char *text = ww_query_text(request->query, name);
    ww_ids found = {0};

    *commit = 0;
    if (!text)
        return 0;
    int rc = ww_db_match_commits(request->db, text, &found, err);
    if (!rc && !found.count)
        rc = WW_REFUSE(err, MHD_HTTP_NOT_FOUND, "the database has no commit '%.80s'", text);
    else if (!rc && found.count > 1)
        rc = WW_REFUSE(err, MHD_HTTP_BAD_REQUEST,
                       "commit '%.80s' is ambiguous: give more of its hash", text);
    else if (!rc)
        *commit = found.at[0];
    free(found.at);
    return rc;
}

int ww_read_choice(const ww_request *request, const char *name, const char *const *known,
                   const char **value, ww_err *err)
{
    size_t count = 0;

    while (known[count])
        count++;
    *value = ww_query_text(request->query, name);
    if (*value && ww_find_name(name, *value, known, count, sizeof *known, err) < 0)
        return MHD_HTTP_BAD_REQUEST;
    return 0;
}

int ww_read_base_match(const ww_request *request, bool *nearest, ww_err *err)
{
    const char *match;
    int rc = ww_read_choice(request, "base_match", WW_PARAMETERS("exact", "nearest"), &match, err);

    *nearest = ww_same_text(match, "nearest");
    return rc;
}

int ww_with_state(ww_request *request, ww_state_handler *handle, ww_err *err)
{
    ww_state_key state;
    char *axes = NULL;

    if (ww_query_require(request->query, "device", &state.device, err) ||
        ww_query_require(request->query, "benchmark", &state.benchmark, err) ||
        ww_query_axes(request->query, &axes, err))
        return MHD_HTTP_BAD_REQUEST;
    state.axes = axes ? axes : "{}";
    state.metric = ww_query_text(request->query, "metric");
    int rc = handle(request, &state, err);
    free(axes);
    return rc;
}
