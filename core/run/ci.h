/* What GitHub Actions and GitLab CI say about the job, which a detached checkout cannot. */
#ifndef WW_CORE_RUN_CI_H
#define WW_CORE_RUN_CI_H

/* NULL for what the job does not say. */
typedef struct {
    char *branch;       /* for a pull request, the one that it comes from */
    char *pull_request; /* its number, or else its branch */
    char *head_sha;     /* the author's commit, since the checkout may be a temporary merge */
    char *sha;          /* what the job checks out */
} ww_ci_job;

ww_ci_job ww_ci_job_read(void);
void ww_ci_job_free(ww_ci_job *job);

#endif
