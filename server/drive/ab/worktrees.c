#include "server/drive/ab/worktrees.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/run/git.h"
#include "server/drive/program/child.h"
#include "server/drive/program/folder.h"
#include "server/drive/program/signals.h"

int ww_worktrees_open(ww_worktrees *trees, ww_err *err)
{
    ww_signals_hold();
    trees->folder = ww_work_folder_open(NULL, err);
    return trees->folder ? 0 : -1;
}

/* By force, since some builds edit tracked files. */
static int check_out(ww_worktrees *trees, int side, const char *sha, ww_err *err)
{
    ww_program *program = &trees->plan->programs[side];
    char **path = &trees->paths[side];

    if (*path)
        return ww_git_lines(WW_GIT("-C", *path, "checkout", "--force", "--detach", sha), NULL, err);
    program->directory = *path = ww_format("%s/%s", trees->folder, program->name);
    return ww_git_lines(WW_GIT("worktree", "add", "--detach", *path, sha), NULL, err);
}

static int build(const ww_worktrees *trees, const char *path, ww_err *err)
{
    char *script = ww_format("cd %s || exit\n%s", path, trees->build);
    char *out = ww_format("%s.stdout", path), *errors = ww_format("%s.stderr", path);
    ww_child child = {"the build", (const char *const[]){"/bin/sh", "-c", script, NULL},
                      .out_path = out, .err_path = errors,
                      .remarks = &trees->plan->setting.remarks};
    int status, rc = ww_child_run(&child, &status, err);

    if (!rc && status)
        rc = WW_FAIL(err, "it exited with %d", status);
    if (rc)
        ww_child_show_output(&child);
    free(errors);
    free(out);
    free(script);
    return rc;
}

int ww_worktrees_build(ww_worktrees *trees, int side, const char *sha, ww_err *err)
{
    ww_strings title = {0};
    int rc =
        ww_git_lines(WW_GIT("show", "--no-patch", "--no-show-signature", "--format=%h %s", sha),
                     &title, err) ||
        check_out(trees, side, sha, err);

    if (!rc && trees->build) {
        trees->plan->setting.remarks.say("building %s", title.at[0]);
        if (build(trees, trees->paths[side], err))
            rc = WW_FAIL_IN(err, "commit %.12s does not build", sha);
    }
    ww_strings_free(&title);
    return rc ? -1 : 0;
}

void ww_worktrees_close(ww_worktrees *trees)
{
    for (int side = 0; side < WW_AB_SIDES; side++) {
        if (trees->paths[side])
            ww_git_lines(WW_GIT("worktree", "remove", "--force", trees->paths[side]), NULL,
                         &(ww_err){0});
        free(trees->paths[side]);
    }
    ww_work_folder_close(trees->folder);
    ww_signals_release();
}
