#include "server/cli/commands/source.h"

#include <unistd.h>

enum {
    RETRIES = 3 /* enough for a server to restart, and few enough for a mistyped URL */
};

static int open_as(const ww_source_args *args, ww_db_mode mode, ww_source *source, ww_err *err)
{
    const char *url = args->url || args->db ? args->url : ww_getenv("WARPWATCH_URL");
    const char *path = args->db ? args->db : ww_getenv("WARPWATCH_DB");

    *source = (ww_source){.remote = {.retries = RETRIES, .say = ww_say}};
    if (args->db && args->url)
        return WW_FAIL(err, "give --db or --url, not both");
    if (url)
        return ww_remote_set(&source->remote, url, args->token, err);
    source->db_path = path ? path : WW_DEFAULT_DB;
    source->db = ww_db_open(source->db_path, mode, err);
    if (!source->db && mode == WW_DB_EXISTING && !path && access(WW_DEFAULT_DB, F_OK))
        return WW_FAIL(
            err,
            "%s; a benchmark or 'warpwatch import' creates it, and --db or --url names another",
            err->message);
    return source->db ? 0 : -1;
}

int ww_source_open(const ww_source_args *args, ww_source *source, ww_err *err)
{
    return open_as(args, WW_DB_EXISTING, source, err);
}

int ww_source_create(const ww_source_args *args, ww_source *source, ww_err *err)
{
    return open_as(args, WW_DB_CREATE, source, err);
}
