#include "server/drive/night/shard_folder.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "server/client/outbox.h"

int ww_shard_folder_write(const char *folder, const ww_runs *runs, ww_err *err)
{
    char *path = ww_outbox_put(folder, runs, err);

    free(path);
    return path ? 0 : -1;
}

/* A CI may unpack each job's artifact into a folder of its own. */
static void list_inner_folders(const char *folder, ww_strings *paths)
{
    ww_strings names = {0};
    ww_err ignored; /* most of the names are those of files */

    ww_list_folder(folder, &names, &ignored);
    for (size_t i = 0; i < names.count; i++) {
        char *inner = ww_format("%s/%s", folder, names.at[i]);

        if (*names.at[i] != '.')
            ww_outbox_list(inner, paths, &ignored);
        free(inner);
    }
    ww_strings_free(&names);
}

static int read_file(const char *path, const char *sha, ww_runs *runs, ww_err *err)
{
    ww_runs own = {0};
    int rc = ww_outbox_read(path, &own, err);

    if (!rc && own.count && !strcmp(own.at[0].commit.sha, sha))
        ww_runs_move(&own, runs);
    ww_runs_free(&own);
    return rc;
}

int ww_shard_folder_read(const char *folder, const char *sha, ww_runs *runs, ww_err *err)
{
    ww_strings paths = {0};
    int rc = ww_outbox_list(folder, &paths, err);

    list_inner_folders(folder, &paths);
    for (size_t i = 0; i < paths.count; i++)
        rc |= read_file(paths.at[i], sha, runs, err);
    ww_strings_free(&paths);
    if (!rc && !runs->count)
        return WW_FAIL(err, "no shard has left results of commit %.12s in '%s'", sha, folder);
    return rc;
}
