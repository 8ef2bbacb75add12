/* What GitHub Actions and GitLab CI say about the job. A job may check out any commit, so each fact
 * comes with the commit that it is about. */
#ifndef WW_CORE_RUN_CI_H
#define WW_CORE_RUN_CI_H

#include "core/run/run.h"

/* NULL stands for what the job does not say. */
typedef struct {
    /* The commit that the job checks out unless it is told otherwise. */
    ww_commit own;
    /* The head of the pull request that the job is about, or the commit of the workflow that
     * started this one. A job that a comment started knows the pull request, but not its hash. */
    ww_commit trigger;
    /* The one of those two that the job most likely built; NULL if it may well be either. */
    char *likely_sha;
    char *target_branch, *target_sha; /* what the pull request is to be merged into */
    char *merge_base;                 /* of the pull request and that branch */
    char *default_branch, *repository;
} ww_ci_job;

/* The folder that the job checks out into; NULL outside CI. */
const char *ww_ci_workspace(void);

ww_ci_job ww_ci_job_read(void);
void ww_ci_job_free(ww_ci_job *job);

#endif
