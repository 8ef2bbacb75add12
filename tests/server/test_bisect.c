/* `warpwatch bisect` on a small repository, whose benchmark takes the time that a file says. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/checkout.h"
#include "tests/support/reports.h"
#include "tests/support/serving.h"

/* It edits a tracked file, as some builds do. */
#define BUILD "sh source.sh > built && echo >> bench.sh"
#define BENCH "grep -q scan \"$WARPWATCH_ONLY\" && sh bench.sh"

static const char bench[] =
    "case $(cat built) in\n"
    "wrong) result='\"status\": \"wrong\", \"message\": \"at 7\"' ;;\n"
    "*) result='\"samples_ns\": ['$(cat built),$(cat built)']' ;;\n"
    "esac\n"
    "echo '{\"format\": \"warpwatch-run/1\", \"started_at\": \"2026-03-01T02:00:00Z\",'\n"
    "echo '\"commit\": {\"sha\": \"'$(git rev-parse HEAD)'\", \"branch\": \"main\",'\n"
    "echo '\"ancestors\": ['$(git log --skip 1 --format='\"%H\"' | paste -sd,)']},'\n"
    "echo '\"device\": {\"name\": \"H100\"}, \"results\": [{\"benchmark\": \"scan\",' $result "
    "'}]}'\n";

static char change_id[32];

static void measure_night(void)
{
    RUN(0, "sh", "-c",
        "sh source.sh > built && sh bench.sh | warpwatch import --label Cuda=12 - && rm built");
}

/* A commit for each source, of which the first and the last are measured. */
static void make_history(const char *const *sources)
{
    char *path = ww_format("%s:%s", getenv("WW_BIN"), getenv("PATH"));
    char *db = ww_format("%s/" WW_DEFAULT_DB, sandbox_home());

    setenv("PATH", path, true);
    setenv("WARPWATCH_DB", db, true);
    git_init();
    write_file("bench.sh", bench);
    for (size_t i = 0; sources[i]; i++) {
        char *subject = ww_format("Commit %zu", i);

        write_file("source.sh", sources[i]);
        GIT("add", ".");
        git_commit(subject);
        if (!i || !sources[i + 1])
            measure_night();
        free(subject);
    }
    snprintf(change_id, sizeof change_id, "%.8s",
             json_string_value(first_change(ASK(0, "changes"), "id")));
    free(path);
    free(db);
}

static const ww_process *bisect(int status, const char *id, const char *build)
{
    return RUN(status, "warpwatch", "bisect", id, build, BENCH, "--rounds", "3");
}

static void assert_blames(const ww_process *process, const char *subject)
{
    const char *verdict = strstr(process->out.data, "is the first changed commit");

    assert_non_null(verdict);
    assert_contains(verdict, subject);
}

static char *describe_checkout(void)
{
    return ww_strdup(RUN(0, "sh", "-c",
                         "git status --short --branch --ignored; git worktree list; git "
                         "for-each-ref; ls -I packed-refs .git; cat source.sh")
                         ->out.data);
}

TEST(finds_the_slowdown_past_a_lesser_one_and_a_commit_that_does_not_build)
{
    make_history(ARGV("echo 1000", "echo 1030", "echo 1030", "echo 1030", "exit 1", "echo 1030",
                      "echo 1300", "echo 1300", "echo 1300"));
    write_file("source.sh", "work in progress");
    char *before = describe_checkout();
    const ww_process *process = bisect(0, change_id, BUILD);

    assert_blames(process, "Commit 6");
    assert_contains(process->err.data, "Commit 4");
    char *after = describe_checkout();
    assert_string_equal(after, before);
    free(before);
    free(after);
}

TEST(finds_a_speed_up_by_asking_a_server)
{
    make_history(ARGV("echo 1000", "echo 1000", "echo 700", "echo 700", "echo 700"));
    serve();
    setenv("WARPWATCH_URL", server_url, true);
    setenv("WARPWATCH_DB", "absent.db", true);
    assert_blames(bisect(0, change_id, BUILD), "Commit 2");
    assert_contains(bisect(2, "0000", BUILD)->err.data, "no change has an id that begins with");
}

TEST(finds_a_change_of_a_benchmark_that_was_renamed_since)
{
    make_history(ARGV("echo 1000", "echo 1000", "echo 1300", "echo 1300"));
    RUN(0, "warpwatch", "rename", "scan", "prefix_sum");
    assert_blames(bisect(0, change_id, BUILD), "Commit 2");
}

TEST(finds_a_failure_past_a_slowdown)
{
    make_history(ARGV("echo 1000", "echo 2000", "echo 2000", "echo wrong", "echo wrong"));
    assert_blames(bisect(0, change_id, BUILD), "Commit 3");
}

TEST(confirms_a_range_of_one_commit)
{
    make_history(ARGV("echo 1000", "echo 1300"));
    assert_blames(bisect(0, change_id, BUILD), "Commit 1");
}

TEST(works_in_a_ci_workspace_that_belongs_to_another_user)
{
    char workspace[4096];

    make_history(ARGV("echo 1000", "echo 1300"));
    setenv("GITHUB_WORKSPACE", getcwd(workspace, sizeof workspace), true);
    setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1", true);
    assert_blames(RUN(0, "warpwatch", "bisect", change_id, BUILD,
                      "unset GIT_TEST_ASSUME_DIFFERENT_OWNER; sh bench.sh", "--rounds", "3"),
                  "Commit 1");
}

TEST(blames_no_commit_that_it_cannot_be_sure_of)
{
    make_history(ARGV("echo 1000", "exit 1", "echo 1300"));
    assert_contains(bisect(2, change_id, BUILD)->out.data, "could be any of");
    assert_contains(bisect(2, change_id, "echo 1000 > built")->err.data, "do not show the change");
    assert_contains(bisect(2, change_id, "false")->err.data, "does not build");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(finds_the_slowdown_past_a_lesser_one_and_a_commit_that_does_not_build),
        SERVING(finds_a_speed_up_by_asking_a_server),
        SANDBOXED(finds_a_failure_past_a_slowdown),
        SANDBOXED(finds_a_change_of_a_benchmark_that_was_renamed_since),
        SANDBOXED(confirms_a_range_of_one_commit),
        SANDBOXED(works_in_a_ci_workspace_that_belongs_to_another_user),
        SANDBOXED(blames_no_commit_that_it_cannot_be_sure_of),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
