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
    const ww_http_settings *http = &request->service->http;
    const ww_client *client = request->client;
    const char *access = ww_may_write(client) ? "write" : client->rights ? "read" : "public";
    json_t *rights = json_array();

    (void)err;
    for (int bit = 0; bit < WW_RIGHT_COUNT; bit++)
        if (client->rights & 1U << bit)
            json_array_append_new(rights, json_string(ww_right_names[bit]));
    return json_object_update_new(request->answer,
                                  json_pack("{ss sb sb ss so}", "version", WW_VERSION, "private",
                                            http->is_private, "writable",
                                            ww_tokens_allow_writing(&http->tokens), "access",
                                            access, "rights", rights));
}

static int get_description(ww_request *request, ww_err *err)
{
    if (ww_spool_add(request->reply, ww_openapi_files->data, ww_openapi_files->size, err))
        return ww_spool_failure(err);
    return 0;
}

const ww_route ww_status_routes[] = {
    {"GET", "/healthz", WW_RIGHT_NONE, WW_CONNECTION, get_health},
    {"GET", "/api/v1/server", WW_RIGHT_NONE, WW_NO_DATABASE, get_server},
    {"GET", "/api/v1/openapi.json", WW_RIGHT_NONE, WW_NO_DATABASE, get_description},
    {0},
};
