#include "server/service/http/reply.h"

#include <string.h>

#include "core/base/alloc.h"
#include "core/base/hash.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "server/service/http/request.h"

static const char *const common_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "no-referrer"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Cache-Control", "private, no-cache"},
};

static const char *media_type(const char *name)
{
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };

    for (size_t i = 0; i < WW_COUNT(types); i++)
        if (ww_same_text(strrchr(name, '.'), types[i][0]))
            return types[i][1];
    return "text/plain; charset=utf-8";
}

/* Takes the response, which is NULL when memory ran out. */
static enum MHD_Result send_response(struct MHD_Connection *connection, int status,
                                     const char *type, struct MHD_Response *response)
{
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, "Content-Type", type);
    for (size_t i = 0; i < WW_COUNT(common_headers); i++)
        MHD_add_response_header(response, common_headers[i][0], common_headers[i][1]);
    enum MHD_Result queued = MHD_queue_response(connection, (unsigned)status, response);
    MHD_destroy_response(response);
    return queued;
}

enum MHD_Result ww_reply_file(struct MHD_Connection *connection, const ww_embedded *file)
{
    const char *cached = ww_header(connection, "If-None-Match");
    char hex[WW_HASH_TEXT_SIZE], tag[WW_HASH_TEXT_SIZE + 2];
    ww_hash hash = {0};

    ww_hash_add(&hash, file->data, file->size);
    ww_hash_text(&hash, hex);
    snprintf(tag, sizeof tag, "\"%s\"", hex);
    struct MHD_Response *response =
        MHD_create_response_from_buffer(file->size, (void *)file->data, MHD_RESPMEM_PERSISTENT);
    if (response)
        MHD_add_response_header(response, "ETag", tag);
    return send_response(connection,
                         cached && strstr(cached, tag) ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK,
                         media_type(file->name), response);
}

enum MHD_Result ww_reply_json(struct MHD_Connection *connection, int status, ww_spool *json)
{
    struct MHD_Response *response =
        json->has_file ? MHD_create_response_from_fd(json->size, json->fd)
                       : MHD_create_response_from_buffer(json->size, json->memory.data,
                                                         MHD_RESPMEM_PERSISTENT);

    if (response)
        json->has_file = false; /* the response closes it */
    return send_response(connection, status, "application/json", response);
}

static void add_advice(struct MHD_Response *response, int status, const char *methods)
{
    if (status == MHD_HTTP_METHOD_NOT_ALLOWED)
        MHD_add_response_header(response, "Allow", methods);
    if (status == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(response, "WWW-Authenticate", "Bearer realm=\"warpwatch\"");
    if (status == MHD_HTTP_SERVICE_UNAVAILABLE) {
        MHD_add_response_header(response, "Retry-After", "1");
        MHD_add_response_header(response, "Connection", "close");
    }
}

enum MHD_Result ww_reply_error(struct MHD_Connection *connection, int status, const ww_err *err,
                               const char *methods)
{
    json_t *body = json_pack("{so}", "error", ww_json_text(err->message));
    ww_buf text = {0};

    ww_json_print(body, JSON_COMPACT, &text);
    ww_buf_puts(&text, "\n");
    struct MHD_Response *response =
        MHD_create_response_from_buffer(text.size, text.data, MHD_RESPMEM_MUST_COPY);
    ww_buf_free(&text);
    json_decref(body);
    if (response)
        add_advice(response, status, methods);
    return send_response(connection, status, "application/json", response);
}
