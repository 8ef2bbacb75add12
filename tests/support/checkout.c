#include "tests/support/checkout.h"

#include <stdio.h>
#include <unistd.h>

sha git_head(void)
{
    sha tip;

    assert_int_equal(sscanf(GIT("rev-parse", "HEAD")->out.data, "%64s", tip.text), 1);
    return tip;
}

sha git_commit(const char *subject)
{
    GIT("commit", "--allow-empty", "-m", subject);
    return git_head();
}

void git_init(void)
{
    GIT("init", "--initial-branch=main", "project");
    assert_int_equal(chdir("project"), 0);
}

void git_clone_shallow(const char *depth)
{
    GIT("clone", "--no-local", "--depth", depth, ".", "../shallow");
    assert_int_equal(chdir("../shallow"), 0);
}
