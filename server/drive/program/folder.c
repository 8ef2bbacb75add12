#include "server/drive/program/folder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"

#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-"

static const char *temporary_root(void)
{
    const char *root = ww_getenv("TMPDIR");

    return root && *root == '/' && !root[strspn(root, PLAIN_CHARACTERS)] ? root : "/tmp";
}

/* An earlier comparison's files would pass for this one's. */
static int check_empty(const char *path, ww_err *err)
{
    ww_strings names = {0};
    int rc = ww_list_folder(path, &names, err);

    if (names.count)
        rc = WW_FAIL(err, "the folder is not empty");
    ww_strings_free(&names);
    return rc;
}

static int link_to(const char *keep, const char *path, ww_err *err)
{
    int rc = ww_make_writable_folder(keep, err) || check_empty(keep, err) ? -1 : 0;
    char *target = rc ? NULL : realpath(keep, NULL);

    if (!rc && (!target || symlink(target, path)))
        rc = WW_FAIL(err, "%s", strerror(errno));
    free(target);
    return rc ? WW_FAIL_IN(err, "cannot keep the runs in '%s'", keep) : 0;
}

char *ww_work_folder_open(const char *keep, ww_err *err)
{
    char *own = ww_format("%s/warpwatch-XXXXXX", temporary_root()), *path = NULL;
    int rc = mkdtemp(own) ? 0
                          : WW_FAIL(err, "cannot create a folder in '%s': %s", temporary_root(),
                                    strerror(errno));

    if (!rc) {
        path = ww_format("%s/runs", own);
        if (keep)
            rc = link_to(keep, path, err);
        else if (mkdir(path, 0777))
            rc = WW_FAIL(err, "cannot create '%s': %s", path, strerror(errno));
    }
    free(own);
    if (rc)
        ww_work_folder_close(path);
    return rc ? NULL : path;
}

void ww_work_folder_close(char *path)
{
    if (!path)
        return;
    *strrchr(path, '/') = '\0';
    ww_remove_tree(path);
    free(path);
}
