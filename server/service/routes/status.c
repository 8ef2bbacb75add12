/* The routes that describe the server itself. */
#include "core/base/embed.h"
#include "server/service/routes/route.h"

extern const ww_embedded ww_openapi_files[];

static int get_health(ww_request *request, ww_err *err)
{
    (void)err; /* opening the database was the check */
    return json_object_set_new(request->answer, "status", json_string("ok"));
}

static int get_server(ww_request *request, ww_err *err)
{
    static const char *const access_names[] = {"public", "read", "write"};

    (void)err;
    return json_object_update_new(request->answer,
                                  json_pack("{sssbsbss}", "version", WW_VERSION, "private",
                                            request->service->http.is_private, "writable",
                                            ww_tokens_allow_writing(&request->service->http.tokens),
                                            "access", access_names[request->access]));
}

static int get_description(ww_request *request, ww_err *err)
{
    if (ww_spool_add(request->reply, ww_openapi_files->data, ww_openapi_files->size, err))
        return ww_spool_failure(err);
    return 0;
}

const ww_route ww_status_routes[] = {
    {"GET", "/healthz", WW_ACCESS_PUBLIC, WW_CONNECTION, get_health},
    {"GET", "/api/v1/server", WW_ACCESS_PUBLIC, WW_NO_DATABASE, get_server},
    {"GET", "/api/v1/openapi.json", WW_ACCESS_PUBLIC, WW_NO_DATABASE, get_description},
    {0},
};
