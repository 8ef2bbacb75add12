/* The commits of a manifest, with their dates and ancestry from the checkout. There may be many
 * thousands, so git is asked for its history once and not about each. */
#ifndef WW_SERVER_FORMATS_CHECKOUT_H
#define WW_SERVER_FORMATS_CHECKOUT_H

#include "core/run/git.h"

typedef struct {
    ww_git_log log;           /* empty outside a checkout */
    const ww_commit **by_sha; /* into the log */
    bool *listed;             /* for each commit of the log */
} ww_checkout;

int ww_checkout_open(ww_checkout *checkout, ww_err *err);

/* Announces a commit that will be described. A list of ancestors may end at such a commit, since
 * its own run tells the rest. */
void ww_checkout_expect(ww_checkout *checkout, const char *revision);

/* Fills the zeroed `commit`. False, with the revision as its sha, where git does not know it. */
bool ww_checkout_describe(const ww_checkout *checkout, const char *revision, ww_commit *commit);

void ww_checkout_close(ww_checkout *checkout);

#endif
