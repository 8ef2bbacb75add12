#include "core/run/git.h"
#include "tests/support/checkout.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static ww_commit found;

static void describe(const char *revision, const char *branch)
{
    ww_err err;

    ww_commit_free(&found);
    assert_ok(ww_git_describe(revision, branch, &found, &err), &err);
}

/* As a CI checks a pull request out: detached, at a merge of its head onto the base. */
static void check_out_merge(sha *base, sha *author)
{
    git_init();
    git_commit("root");
    GIT("checkout", "-b", "retune");
    *author = git_commit("Retune");
    GIT("checkout", "main");
    *base = git_commit("base");
    GIT("checkout", "--detach");
    GIT("merge", "--no-ff", "-m", "temporary merge", "retune");
}

TEST(a_checkout_gives_its_commit_and_first_parents)
{
    sha base, author;

    check_out_merge(&base, &author);
    sha merge = git_head();
    GIT("checkout", "-b", "release/1");
    GIT("tag", "release/1");
    setenv("GIT_COMMITTER_DATE", "2026-02-28T18:40:11+01:00", 1);
    sha tip = git_commit("Use β $(tiles)\n\nA body.");
    describe(NULL, NULL);
    assert_string_equal(found.sha, tip.text);
    assert_string_equal(found.branch, "release/1");
    assert_string_equal(found.time, "2026-02-28T17:40:11Z");
    assert_string_equal(found.subject, "Use β $(tiles)");
    assert_int_equal(found.ancestors.count, 3);
    assert_string_equal(found.ancestors.at[0], merge.text);
    assert_string_equal(found.ancestors.at[1], base.text);
    assert_false(found.dirty);
    assert_null(found.pull_request);
}

TEST(only_a_changed_tracked_file_makes_it_dirty)
{
    git_init();
    write_file("kernel.cu", "a");
    GIT("add", "kernel.cu");
    git_commit("one");
    write_file("kernel.cu", "a");
    write_file("warpwatch.db", "untracked");
    describe(NULL, NULL);
    assert_false(found.dirty);
    write_file("kernel.cu", "b");
    describe(NULL, NULL);
    assert_true(found.dirty);
    describe("HEAD", NULL);
    assert_false(found.dirty);
}

TEST(a_shallow_clone_still_names_the_parent_beyond_its_edge)
{
    git_init();
    git_commit("one");
    sha two = git_commit("two"), three = git_commit("three");
    git_commit("four");
    git_clone_shallow("2");
    describe(NULL, NULL);
    assert_int_equal(found.ancestors.count, 2);
    assert_string_equal(found.ancestors.at[0], three.text);
    assert_string_equal(found.ancestors.at[1], two.text);
}

TEST(a_long_history_is_cut_at_the_limit)
{
    ww_buf stream = {0};

    git_init();
    for (int i = 0; i < WW_MAX_ANCESTORS + 5; i++)
        ww_buf_printf(&stream, "commit refs/heads/main\ncommitter A <a> %d +0000\ndata 0\n", i);
    write_file("../stream", stream.data);
    RUN(0, "sh", "-c", "git fast-import < ../stream");
    describe(NULL, NULL);
    assert_int_equal(found.ancestors.count, WW_MAX_ANCESTORS);
    ww_buf_free(&stream);
}

TEST(a_detached_head_takes_its_branch_from_the_ci_but_never_from_a_tag)
{
    git_init();
    git_commit("one");
    GIT("checkout", "--detach");
    describe(NULL, NULL);
    assert_null(found.branch);
    setenv("CI_COMMIT_REF_NAME", "nightly", 1);
    describe(NULL, NULL);
    assert_string_equal(found.branch, "nightly");
    setenv("GITHUB_REF_NAME", "main", 1);
    setenv("GITHUB_HEAD_REF", "", 1);
    describe(NULL, NULL);
    assert_string_equal(found.branch, "main");
    assert_null(found.pull_request);
    setenv("GITHUB_REF_TYPE", "tag", 1);
    describe(NULL, NULL);
    assert_null(found.branch);
}

static void assert_unknown_and_dirty(void)
{
    describe(NULL, NULL);
    assert_string_equal(found.sha, "unknown");
    assert_true(found.dirty);
}

TEST(without_a_checkout_a_commit_or_git_the_commit_is_unknown)
{
    char *path = ww_strdup(getenv("PATH"));

    assert_unknown_and_dirty();
    git_init();
    assert_unknown_and_dirty();
    git_commit("one");
    RUN(0, "sh", "-c", "mkdir bin && ln -s \"$(command -v env)\" bin/");
    setenv("PATH", "bin", 1);
    assert_unknown_and_dirty();
    setenv("PATH", path, 1);
    free(path);
}

TEST(a_given_revision_is_resolved_or_else_kept_as_written)
{
    git_init();
    sha one = git_commit("one");
    GIT("tag", "-a", "-m", "release", "v1");
    git_commit("two");
    describe("v1", NULL);
    assert_string_equal(found.sha, one.text);
    assert_string_equal(found.branch, "main");
    describe("0123abc", "release");
    assert_string_equal(found.sha, "0123abc");
    assert_string_equal(found.branch, "release");
    assert_false(found.dirty);
    describe("--all", NULL);
    assert_string_equal(found.sha, "--all");
}

TEST(a_checkout_that_git_refuses_is_an_error_unless_the_commit_is_given)
{
    ww_commit refused = {0};
    ww_err err;

    git_init();
    git_commit("one");
    setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1", 1);
    assert_int_equal(ww_git_describe(NULL, NULL, &refused, &err), -1);
    assert_contains(err.message, "safe.directory");
    assert_contains(err.message, "--commit");
    describe("0123abc", NULL);
    assert_string_equal(found.sha, "0123abc");
}

TEST(a_github_pull_request_is_its_authors_commit_on_the_merges_base)
{
    sha base, author;

    check_out_merge(&base, &author);
    git_clone_shallow("1");
    char *event = ww_format("{\"pull_request\": {\"head\": {\"sha\": \"%s\"}}}", author.text);
    write_file("../event.json", event);
    setenv("GITHUB_EVENT_PATH", "../event.json", 1);
    setenv("GITHUB_HEAD_REF", "main", 1);
    setenv("GITHUB_REF_NAME", "17/merge", 1);
    describe(NULL, NULL);
    assert_string_equal(found.sha, author.text);
    assert_string_equal(found.ancestors.at[0], base.text);
    assert_string_equal(found.branch, "main");
    assert_string_equal(found.pull_request, "17");
    free(event);
}

TEST(a_gitlab_merge_request_is_its_authors_commit_merged_or_not)
{
    sha base, author;

    check_out_merge(&base, &author);
    setenv("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "retune", 1);
    setenv("CI_MERGE_REQUEST_IID", "5", 1);
    setenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", author.text, 1);
    describe(NULL, NULL);
    assert_string_equal(found.sha, author.text);
    assert_string_equal(found.subject, "Retune");
    assert_string_equal(found.ancestors.at[0], base.text);

    GIT("checkout", "--detach", "retune");
    setenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", "", 1);
    describe(NULL, NULL);
    assert_string_equal(found.sha, author.text);
    assert_string_equal(found.branch, "retune");
    assert_string_equal(found.pull_request, "5");
}

TEST(an_old_commit_belongs_to_the_remotes_default_branch)
{
    git_init();
    git_commit("one");
    GIT("switch", "-c", "develop");
    git_commit("two");
    git_clone_shallow("5");
    GIT("switch", "-c", "topic");
    describe("HEAD", NULL);
    assert_string_equal(found.branch, "topic");
    describe("HEAD~", NULL);
    assert_string_equal(found.branch, "develop");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_checkout_gives_its_commit_and_first_parents),
        SANDBOXED(only_a_changed_tracked_file_makes_it_dirty),
        SANDBOXED(a_shallow_clone_still_names_the_parent_beyond_its_edge),
        SANDBOXED(a_long_history_is_cut_at_the_limit),
        SANDBOXED(a_detached_head_takes_its_branch_from_the_ci_but_never_from_a_tag),
        SANDBOXED(without_a_checkout_a_commit_or_git_the_commit_is_unknown),
        SANDBOXED(a_given_revision_is_resolved_or_else_kept_as_written),
        SANDBOXED(a_checkout_that_git_refuses_is_an_error_unless_the_commit_is_given),
        SANDBOXED(a_github_pull_request_is_its_authors_commit_on_the_merges_base),
        SANDBOXED(a_gitlab_merge_request_is_its_authors_commit_merged_or_not),
        SANDBOXED(an_old_commit_belongs_to_the_remotes_default_branch),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
