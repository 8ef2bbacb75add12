/* Two temporary worktrees of the present repository, in which the sides of a comparison are built
 * and run. The user's checkout stays as it is. */
#ifndef WW_SERVER_DRIVE_AB_WORKTREES_H
#define WW_SERVER_DRIVE_AB_WORKTREES_H

#include "server/drive/ab/comparison.h"

typedef struct {
    ww_ab_plan *plan;
    const char *build; /* a line for the shell, or NULL */
    char *folder, *paths[WW_AB_SIDES];
} ww_worktrees;

/* The caller sets the first two members, and closes it either way. Until then the signals are held.
 */
int ww_worktrees_open(ww_worktrees *trees, ww_err *err);
void ww_worktrees_close(ww_worktrees *trees);

/* Checks out and builds a commit as that side of the plan. What an earlier build left in the
 * worktree stays, so that the build is incremental. */
int ww_worktrees_build(ww_worktrees *trees, int side, const char *sha, ww_err *err);

#endif
