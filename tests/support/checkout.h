/* A git checkout within a sandboxed test. */
#ifndef WW_TESTS_SUPPORT_CHECKOUT_H
#define WW_TESTS_SUPPORT_CHECKOUT_H

#include "tests/support/sandbox.h"

#define GIT(...) RUN(0, "git", "-c", "user.name=A", "-c", "user.email=a@example.org", __VA_ARGS__)

typedef struct {
    char text[65];
} sha;

/* Creates the folder "project" on the branch main, and enters it. */
void git_init(void);

/* Clones the present checkout to "../shallow", and enters that. */
void git_clone_shallow(const char *depth);

sha git_head(void);
sha git_commit(const char *subject);

#endif
