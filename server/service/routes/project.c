/* The routes of what holds for a whole project: its settings and its renames. */
#include "core/base/alloc.h"
#include "server/service/routes/answer.h"
#include "server/service/routes/body.h"
#include "server/store/renames.h"
#include "server/store/setting_edit.h"
#include "server/store/settings.h"

static int get_settings(ww_request *request, ww_err *err)
{
    return ww_answer_with(request, ww_db_describe_settings(request->db, err), err);
}

static int post_settings(ww_request *request, ww_err *err)
{
    static const char *const keys[] = {"name", "value", "benchmark", "metric"};
    const char *key;
    json_t *value;

    /* A mistyped key would unset the setting, or set it for every benchmark. */
    json_object_foreach (request->body, key, value)
        if (ww_find_name("key", key, keys, WW_COUNT(keys), sizeof *keys, err) < 0)
            return MHD_HTTP_BAD_REQUEST;
    return ww_db_edit_setting(request->db, request->body, err) ? ww_failure_of(err)
                                                               : get_settings(request, err);
}

/* The router has already replaced the names in the query with the present ones. */
static int get_renames(ww_request *request, ww_err *err)
{
    return ww_answer_with(request,
                          json_pack("{soso}", "renames", ww_db_list_renames(request->db, err),
                                    "names", json_deep_copy(request->query)),
                          err);
}

static int post_renames(ww_request *request, ww_err *err)
{
    ww_rename rename = {0};
    int rc = ww_body_read(request->body, ww_rename_fields, &rename, err);

    if (!rc)
        rc = ww_answer_with(request, ww_db_rename(request->db, &rename, err), err);
    ww_rename_free(&rename);
    return rc;
}

const ww_route ww_project_routes[] = {
    {"GET", "/api/v1/settings", WW_RIGHT_READ, WW_CONNECTION, get_settings},
    {"POST", "/api/v1/settings", WW_RIGHT_TRIAGE, WW_CONNECTION, post_settings,
     .work = WW_WORK_WRITING},
    {"GET", "/api/v1/renames", WW_RIGHT_READ, WW_CONNECTION, get_renames,
     WW_PARAMETERS("device", "benchmark", "axes")},
    {"POST", "/api/v1/renames", WW_RIGHT_TRIAGE, WW_CONNECTION, post_renames,
     .work = WW_WORK_WRITING},
    {0},
};
