#include "server/client/source.h"

#include "core/base/alloc.h"
#include "server/client/http.h"

int ww_source_add_runs(const ww_source *source, const ww_runs *runs, size_t *added, ww_err *err)
{
    return source->db ? ww_db_add_runs(source->db, runs, added, err)
                      : ww_remote_add_runs(&source->remote, runs, added, err);
}

json_t *ww_source_check(const ww_source *source, const ww_check_request *request, ww_err *err)
{
    return source->db ? ww_check(source->db, request, err)
                      : ww_remote_check(&source->remote, request, err);
}

json_t *ww_source_list_changes(const ww_source *source, const ww_revision *commit,
                               const ww_change_filter *filter, bool *enough_data, ww_err *err)
{
    json_t *changes =
        source->db ? ww_list_changes(source->db, commit, filter, enough_data, err)
                   : ww_remote_list_changes(&source->remote, commit, filter, enough_data, err);

    if (!changes || !filter->id || json_array_size(changes) == 1)
        return changes;
    ww_err_set(err, WW_ERR_FAILED, "%s id that begins with '%.80s'",
               json_array_size(changes) ? "several changes have an" : "no change has an",
               filter->id);
    json_decref(changes);
    return NULL;
}

json_t *ww_source_list_renames(const ww_source *source, ww_err *err)
{
    if (source->db)
        return ww_db_list_renames(source->db, err);
    json_t *answer = ww_remote_rename(&source->remote, NULL, err);
    json_t *renames = json_incref(json_object_get(answer, "renames"));

    json_decref(answer);
    return renames;
}

char *ww_source_name(const ww_source *source)
{
    return source->db ? ww_strdup(source->db_path) : ww_url_public(source->remote.url);
}

void ww_source_close(ww_source *source)
{
    ww_db_close(source->db);
    ww_remote_free(&source->remote);
    *source = (ww_source){0};
}
