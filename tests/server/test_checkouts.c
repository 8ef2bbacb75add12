/* Results land at the commit that was built: real repositories, in the jobs that CI systems run. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/run/git.h"
#include "tests/support/checkout.h"
#include "tests/support/fixtures.h"
#include "tests/support/reports.h"
#include "tests/support/serving.h"

static char database[4096];
static int hours;

static void start(void)
{
    snprintf(database, sizeof database, "%s/runs.db", sandbox_home());
    setenv("WARPWATCH_DB", database, 1);
    git_init();
}

/* Stores a run of the checkout, as a harness would. */
static void measure(double us)
{
    ww_runs runs = {0};
    ww_err err;

    add_made_run(&runs, RUN_OF((.hour = ++hours), {us}));
    ww_commit_free(&runs.at->commit);
    assert_ok(ww_git_describe(NULL, NULL, &runs.at->commit, &err), &err);
    ww_db *db = ww_db_open(database, WW_DB_CREATE, &err);
    assert_ok(db ? ww_db_add_runs(db, &runs, NULL, &err) : -1, &err);
    ww_db_close(db);
    ww_runs_free(&runs);
}

static sha night(const char *subject, double us)
{
    sha made = git_commit(subject);

    measure(us);
    return made;
}

static const char *trend_of(const char *path, const char *column)
{
    char *sql = ww_format("SELECT group_concat(name, ' ') FROM (SELECT DISTINCT %s AS name,"
                          " main_position FROM results WHERE main_position NOTNULL ORDER BY 2)",
                          column);

    RUN(0, "warpwatch", "changes", "--db", path);
    const char *names = query(path, sql);
    free(sql);
    return names;
}

#define assert_trend(subjects) assert_string_equal(trend_of(database, "commit_subject"), subjects)
#define assert_hashes(hashes) assert_string_equal(trend_of(WW_DEFAULT_DB, "commit_sha"), hashes)

static const char *last_run(void)
{
    return query(database,
                 "SELECT sha, branch, pull_request, dirty FROM run"
                 " JOIN git_commit ON git_commit.id = commit_id ORDER BY run.id DESC LIMIT 1");
}

static void assert_last_run(sha commit, const char *rest)
{
    char *expected = ww_format("%s|%s", commit.text, rest);

    assert_string_equal(last_run(), expected);
    free(expected);
}

static void assert_base(const json_t *report, sha base)
{
    assert_string_equal(ww_json_member(json_object_get(report, "base"), "sha"), base.text);
    assert_string_equal(ww_json_member(json_object_get(report, "base"), "source"), "merge_base");
}

static void github(const char *name, const char *ref, sha commit, const char *event, ...)
    WW_PRINTF(4);
static void github(const char *name, const char *ref, sha commit, const char *event, ...)
{
    ww_buf text = {0};
    va_list args;

    va_start(args, event);
    ww_buf_vprintf(&text, event, args);
    va_end(args);
    write_json("../event.json", text.data);
    ww_buf_free(&text);
    setenv("GITHUB_EVENT_PATH", "../event.json", 1);
    setenv("GITHUB_EVENT_NAME", name, 1);
    setenv("GITHUB_REF_NAME", ref, 1);
    setenv("GITHUB_SHA", commit.text, 1);
}

#define PULL_REQUEST                                                                               \
    "{'pull_request': {'number': 7, 'head': {'sha': '%s', 'ref': 'topic'}, 'base': {'ref': "       \
    "'%s'}}}"

/* Main has a, b and c. The branch "topic" leaves it at b, and is checked out as a CI does it. */
static void fork_topic(sha *fork, sha *tip, sha *topic)
{
    start();
    night("a", 100);
    *fork = night("b", 100);
    *tip = night("c", 100);
    GIT("switch", "-c", "topic", "HEAD~");
    *topic = git_commit("topic");
    GIT("checkout", "--detach");
}

TEST(a_job_that_a_comment_started_measures_the_pull_request_and_not_main)
{
    sha fork, tip, topic;

    fork_topic(&fork, &tip, &topic);
    github("issue_comment", "main", tip, "{'issue': {'number': 7, 'pull_request': {}}}");
    measure(150);
    assert_last_run(topic, "|7|0");
    assert_base(ASK(1, "check"), fork);
    GIT("checkout", "--detach", "main");
    measure(100);
    assert_last_run(tip, "main||0");
    assert_trend("a b c");
}

TEST(a_job_that_checks_out_another_commit_does_not_lend_it_its_branch)
{
    sha fork, tip, topic;

    fork_topic(&fork, &tip, &topic);
    git_commit("unmeasured");
    sha head = git_commit("far from main");
    git_clone_shallow("1");
    GIT("checkout", "--detach");
    github("workflow_dispatch", "main", tip, "{'repository': {'default_branch': 'main'}}");
    measure(150);
    assert_last_run(head, "||0");
    assert_trend("a b c");
}

TEST(a_chained_workflow_imports_under_the_commit_that_it_checked_out)
{
    sha fork, tip, topic;

    fork_topic(&fork, &tip, &topic);
    copy_fixtures();
    github("workflow_run", "main", tip,
           "{'workflow_run': {'event': 'pull_request', 'head_sha': '%s', 'head_branch': 'main',"
           " 'pull_requests': []}}",
           topic.text);
    IMPORT(0, "nvbench/arrays.json");
    assert_last_run(topic, "main|main|0");
    GIT("checkout", "--detach", fork.text);
    github("workflow_run", "main", tip,
           "{'workflow_run': {'event': 'push', 'head_sha': '%s', 'head_branch': 'main'}}",
           fork.text);
    IMPORT(0, "nvbench/arrays.json");
    assert_last_run(fork, "main||0");
    assert_trend("a b c");
}

/* Main gets slower after the branch has left it, and the branch then merges main. */
static sha merge_slower_main(void)
{
    start();
    night("a", 100);
    night("b", 100);
    GIT("switch", "-c", "topic");
    night("early", 100);
    GIT("switch", "main");
    night("c", 130);
    sha merged = night("d", 130);
    GIT("switch", "topic");
    GIT("merge", "-m", "merge main", "main");
    return merged;
}

TEST(a_branch_that_has_merged_main_is_judged_at_what_it_merged)
{
    sha merged = merge_slower_main();

    night("innocent", 130);
    assert_base(ASK(0, "check"), merged);
    night("guilty", 170);
    assert_base(ASK(1, "check"), merged);
    assert_trend("a b c d");
}

TEST(so_is_one_in_a_shallow_clone_and_the_head_of_a_pull_request)
{
    sha merged = merge_slower_main(), head = git_head();

    git_clone_shallow("1");
    GIT("remote", "set-head", "origin", "--delete");
    measure(130);
    assert_base(ASK(0, "check"), merged);
    github("pull_request", "7/merge", (sha){"0123abc"}, PULL_REQUEST, head.text, "main");
    measure(130);
    assert_last_run(head, "topic|7|0");
    assert_base(ASK(0, "check"), merged);
}

TEST(a_pull_request_to_a_measured_release_branch_is_judged_against_that_branch)
{
    start();
    night("a", 100);
    sha fork = night("b", 100);
    GIT("switch", "-c", "release");
    sha release = night("slower, but safe", 130);
    assert_base(ASK(1, "check"), fork);
    git_commit("unmeasured");
    GIT("switch", "-c", "topic");
    night("pushed to the branch", 170);
    sha head = git_commit("backport");
    github("pull_request", "7/merge", (sha){"0123abc"}, PULL_REQUEST, head.text, "release");
    measure(170);
    assert_base(ASK(1, "check"), release);

    head = git_commit("fixed");
    GIT("checkout", "--detach", "release");
    GIT("merge", "--no-ff", "-m", "temporary merge", "topic");
    github("pull_request", "7/merge", git_head(), PULL_REQUEST, head.text, "release");
    measure(130);
    assert_base(ASK(0, "check"), release);
    assert_trend("a b");
}

static void measure_without_git(double us)
{
    char *path = ww_strdup(getenv("PATH"));

    RUN(0, "sh", "-c", "mkdir -p ../bin && ln -sf \"$(command -v env)\" ../bin/");
    setenv("PATH", "../bin", 1);
    measure(us);
    setenv("PATH", path, 1);
    free(path);
}

TEST(without_git_the_ci_names_the_commit_unless_the_checkout_shows_another)
{
    sha fork, tip, topic;

    fork_topic(&fork, &tip, &topic);
    github("issue_comment", "main", tip, "{'issue': {'number': 7, 'pull_request': {}}}");
    measure_without_git(100);
    assert_last_run(topic, "|7|0");
    RUN(0, "rm", "-rf", ".git");
    copy_fixtures();
    assert_contains(IMPORT(2, "nvbench/arrays.json"), "either pull request 7 or commit");
    github("push", "main", tip, "{}");
    measure_without_git(100);
    assert_last_run(tip, "main||0");
    IMPORT(0, "--commit", "HEAD", "nvbench/arrays.json");
    assert_last_run(tip, "main||0");
    unsetenv("GITHUB_SHA");
    assert_contains(IMPORT(2, "--commit", "HEAD", "nvbench/arrays.json"), "give its hash");
}

TEST(a_job_reads_its_checkout_although_another_user_owns_it)
{
    char folder[4096];

    start();
    night("a", 100);
    sha second = git_commit("b"), third = git_commit("c");
    GIT("checkout", "--detach", second.text);
    setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1", 1);
    setenv("CI_COMMIT_SHA", second.text, 1);
    setenv("CI_COMMIT_REF_NAME", "main", 1);
    measure(100);
    assert_last_run(second, "main||0");
    setenv("CI_PROJECT_DIR", getcwd(folder, sizeof folder), 1);
    GIT("-c", "safe.directory=*", "checkout", "--detach", third.text);
    setenv("CI_COMMIT_SHA", third.text, 1);
    measure(100);
    assert_string_equal(
        query(database, "SELECT commit_subject, ancestor_count FROM run WHERE id = 3"), "c|2");
}

TEST(a_checkout_may_lie_in_a_folder_of_the_workspace)
{
    sha fork, tip, topic;

    fork_topic(&fork, &tip, &topic);
    GIT("switch", "topic");
    github("workflow_dispatch", "main", tip, "{}");
    setenv("GITHUB_WORKSPACE", "..", 1);
    measure_without_git(100);
    assert_last_run(topic, "topic||0");
    setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1", 1);
    measure(100);
    assert_string_equal(query(database, "SELECT ancestor_count FROM run ORDER BY id DESC LIMIT 1"),
                        "2");
}

static void import_pytest(const char *commit, const char *branch, const char *dirty)
{
    char *text = ww_format("{'commit_info': {'id': '%s', 'branch': '%s', 'dirty': %s},"
                           " 'benchmarks': [{'name': 't', 'stats': {'mean': 1}}]}",
                           commit, branch, dirty);

    write_json("../pytest.json", text);
    IMPORT(0, "../pytest.json");
    free(text);
}

TEST(a_file_that_names_a_commit_of_a_pull_request_stays_out_of_the_trend)
{
    sha fork, tip, topic, merge = {"1111111111111111111111111111111111111111"};

    fork_topic(&fork, &tip, &topic);
    GIT("switch", "main");
    github("workflow_run", "main", tip,
           "{'workflow_run': {'event': 'pull_request', 'head_sha': '%s', 'head_branch': 'main',"
           " 'pull_requests': [{'number': 7}]}}",
           topic.text);
    import_pytest(topic.text, "main", "false");
    assert_last_run(topic, "main|7|0");
    import_pytest(merge.text, "(detached head)", "false");
    assert_last_run(merge, "main|7|0");
    import_pytest(fork.text, "main", "false");
    assert_last_run(fork, "main||0");
    assert_trend("a b c");
}

TEST(a_file_of_uncommitted_changes_stays_dirty_once_they_are_stashed)
{
    start();
    sha head = git_commit("a");
    import_pytest(head.text, "main", "true");
    assert_last_run(head, "main||1");
}

#define FULL "9f2c41d000000000000000000000000000000000"

TEST(a_short_hash_and_its_full_one_are_one_commit_whichever_comes_first)
{
    for (int short_first = 0; short_first < 2; short_first++) {
        unlink(WW_DEFAULT_DB);
        STORE((1, .sha = short_first ? "9F2C41D" : FULL), {100});
        STORE((2, .sha = "next", .ancestors = "9f2c41d"), {100});
        STORE((3, .sha = short_first ? FULL : "9f2c41d0"), {100});
        assert_hashes(FULL " next");
        write_file("all.json", RUN(0, "warpwatch", "export")->out.data);
        assert_contains(IMPORT(0, "all.json"), "it already had 3");
    }
    STORE((4, .sha = "9f2c41d111111111111111111111111111111111", .ancestors = "next"), {100});
    write_run("short.json", RUN_OF((5, .sha = "9f2c41d"), {100}));
    assert_contains(IMPORT(2, "short.json"), "is ambiguous");
}

TEST(a_hash_that_a_spreadsheet_has_rounded_is_refused)
{
    copy_fixtures();
    write_run("run.json", RUN_OF((1, .sha = "1.23E+06"), {100}));
    write_file("m.csv", "file;commit;date\nnvbench/arrays.json;1,23E+06;2026-01-01\n");
    assert_contains(IMPORT(2, "run.json"), "spreadsheet");
    assert_contains(IMPORT(2, "--manifest", "m.csv"), "spreadsheet");
    assert_contains(IMPORT(2, "--commit", "1.23457e+11", "nvbench/arrays.json"), "spreadsheet");
    IMPORT(0, "--commit", "1234e56", "nvbench/arrays.json");
}

TEST(the_repository_or_the_ci_names_the_main_branch)
{
    start();
    git_commit("root");
    GIT("switch", "-c", "develop");
    git_clone_shallow("9");
    night("a", 100);
    night("b", 100);
    GIT("switch", "-c", "main");
    night("release", 100);
    assert_trend("a b");
    GIT("remote", "remove", "origin");
    GIT("checkout", "--detach", "develop");
    unlink(database);
    for (int i = 0; i < 2; i++) {
        github("push", "develop", git_commit(i ? "d" : "c"),
               "{'repository': {'default_branch': 'develop'}}");
        measure(100 + 50 * i);
    }
    assert_trend("c d");
    RUN(1, "warpwatch", "check");
}

TEST(a_new_repository_has_its_only_branch_as_main)
{
    start();
    GIT("branch", "-m", "trunk");
    night("a", 100);
    GIT("switch", "-c", "topic");
    night("aside", 100);
    GIT("switch", "trunk");
    night("b", 100);
    assert_trend("a b");
}

TEST(main_may_be_typed_with_capitals_or_spaces)
{
    STORE((0), {100});
    STORE((1, .branch = "Main"), {100});
    STORE((2, .branch = " main "), {100});
    assert_hashes("c0 c1 c2");
}

TEST(commits_that_leave_the_trend_are_named_once)
{
    start();
    night("a", 100);
    sha dropped = night("b", 100);
    GIT("reset", "--hard", "HEAD~");
    night("b again", 100);
    assert_string_equal(
        json_string_value(json_array_get(json_object_get(ASK(0, "check"), "dropped"), 0)),
        dropped.text);
    assert_contains(RUN(0, "warpwatch", "check")->out.data,
                    "1 commit measured on the main branch is not in its trend");
    night("c", 100);
    assert_null(strstr(RUN(0, "warpwatch", "check")->out.data, "trend"));
}

TEST(import_and_push_say_which_commits_they_put_out_of_the_trend)
{
    store_days(0, 3, (made_result){100});
    RUN(0, "warpwatch", "changes");
    write_run("forced.json", RUN_OF((4, .sha = "forced", .ancestors = "c1"), {100}));
    write_run("early.json", RUN_OF((0, .sha = "early", .ancestors = "c1"), {100}));
    write_run("next.json", RUN_OF((5, .sha = "next", .ancestors = "forced"), {100}));
    assert_contains(IMPORT(0, "forced.json"), "not in its trend (c2, c3)");
    serve_writable();
    assert_contains(
        RUN(0, "warpwatch", "push", "--url", server_url, "--token", TOKEN, "early.json")->err.data,
        "not in its trend (early)");
    assert_null(strstr(IMPORT(0, "next.json"), "trend"));
}

static const char *judged(int status)
{
    return ww_json_member(json_object_get(ASK(status, "check"), "commit"), "sha");
}

TEST(no_date_decides_which_commit_check_judges)
{
    store_days(0, 3, (made_result){100});
    STORE((4, .hour = 900000), {100});
    STORE((5), {150});
    assert_string_equal(judged(1), "c5");
    STORE((2, .hour = 500), {100});
    assert_string_equal(judged(1), "c5");
    STORE((0, .sha = "topic", .ancestors = "c3", .branch = "topic"), {100});
    assert_string_equal(judged(0), "topic");
}

TEST(an_old_commit_that_is_checked_out_and_measured_is_the_one_judged)
{
    start();
    night("a", 100);
    sha old = git_commit("b");
    night("c", 150);
    GIT("checkout", "--detach", old.text);
    measure(100);
    assert_string_equal(judged(0), old.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERVING(a_job_that_a_comment_started_measures_the_pull_request_and_not_main),
        SERVING(a_job_that_checks_out_another_commit_does_not_lend_it_its_branch),
        SERVING(a_chained_workflow_imports_under_the_commit_that_it_checked_out),
        SERVING(a_branch_that_has_merged_main_is_judged_at_what_it_merged),
        SERVING(so_is_one_in_a_shallow_clone_and_the_head_of_a_pull_request),
        SERVING(a_pull_request_to_a_measured_release_branch_is_judged_against_that_branch),
        SERVING(without_git_the_ci_names_the_commit_unless_the_checkout_shows_another),
        SERVING(a_job_reads_its_checkout_although_another_user_owns_it),
        SERVING(a_checkout_may_lie_in_a_folder_of_the_workspace),
        SERVING(a_file_that_names_a_commit_of_a_pull_request_stays_out_of_the_trend),
        SERVING(a_file_of_uncommitted_changes_stays_dirty_once_they_are_stashed),
        SERVING(a_short_hash_and_its_full_one_are_one_commit_whichever_comes_first),
        SERVING(a_hash_that_a_spreadsheet_has_rounded_is_refused),
        SERVING(the_repository_or_the_ci_names_the_main_branch),
        SERVING(a_new_repository_has_its_only_branch_as_main),
        SERVING(main_may_be_typed_with_capitals_or_spaces),
        SERVING(commits_that_leave_the_trend_are_named_once),
        SERVING(import_and_push_say_which_commits_they_put_out_of_the_trend),
        SERVING(no_date_decides_which_commit_check_judges),
        SERVING(an_old_commit_that_is_checked_out_and_measured_is_the_one_judged),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
