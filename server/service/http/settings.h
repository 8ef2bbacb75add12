/* Who may use an HTTP server, and its limits. */
#ifndef WW_SERVER_SERVICE_HTTP_SETTINGS_H
#define WW_SERVER_SERVICE_HTTP_SETTINGS_H

#include "core/base/text.h"
#include "server/protocol/limits.h"
#include "server/service/http/tokens.h"

typedef struct {
    ww_tokens tokens;
    bool is_private;
    const char *own_host; /* the host that it listens on */
    ww_strings hosts;     /* the public names that it also answers to */
    ww_server_limits limits;
    void (*report)(const char *format, ...) WW_PRINTF(1); /* logs the server's own failures */
} ww_http_settings;

#endif
