#include "server/service/routes/parameters.h"

#include <stdlib.h>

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
        rc = WW_REFUSE(err, MHD_HTTP_BAD_REQUEST, "commit '%.80s' is ambiguous: give more of it",
                       text);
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

int ww_with_state(ww_request *request, ww_state_handler *handle, ww_err *err)
{
    ww_state_key state;
    char *axes = NULL;

    if (ww_query_require(request->query, "device", &state.device, err) ||
        ww_query_require(request->query, "benchmark", &state.benchmark, err) ||
        ww_query_axes(request->query, &axes, err))
        return MHD_HTTP_BAD_REQUEST;
    state.axes = axes ? axes : "{}";
    int rc = handle(request, &state, err);
    free(axes);
    return rc;
}
