/* Where the results are: in a database file, or on a server. These calls work on either. */
#ifndef WW_SERVER_CLIENT_SOURCE_H
#define WW_SERVER_CLIENT_SOURCE_H

#include "server/client/remote.h"

typedef struct {
    const char *db_path; /* NULL for a server */
    ww_db *db;
    ww_remote remote;
} ww_source;

int ww_source_add_runs(const ww_source *source, const ww_runs *runs, size_t *added, ww_err *err);
json_t *ww_source_check(const ww_source *source, const ww_check_request *request, ww_err *err);

/* A filter by id must find exactly one. */
json_t *ww_source_list_changes(const ww_source *source, const ww_revision *commit,
                               const ww_change_filter *filter, bool *enough_data, ww_err *err);

/* As ww_db_list_renames. */
json_t *ww_source_list_renames(const ww_source *source, ww_err *err);

/* The path, or the URL without its password, for the caller to free. */
char *ww_source_name(const ww_source *source);

void ww_source_close(ww_source *source);

#endif
