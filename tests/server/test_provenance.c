/* Where converted files get their commits, and when they count as stored already. */
#include "tests/support/checkout.h"
#include "tests/support/documents.h"
#include "tests/support/fixtures.h"
#include "tests/support/nights.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define A "nvbench/arrays.json"
#define B "nvbench/objects.json"
#define COMMITS "SELECT DISTINCT commit_sha FROM results ORDER BY 1"
#define SUBJECTS "SELECT DISTINCT commit_subject, branch, dirty FROM results ORDER BY 1"

static void start(void)
{
    git_init();
    copy_fixtures();
}

static void write_manifest(const char *format, ...) WW_PRINTF(1);
static void write_manifest(const char *format, ...)
{
    ww_buf text = {0};
    va_list args;

    va_start(args, format);
    ww_buf_vprintf(&text, format, args);
    va_end(args);
    write_file("nvbench/m.csv", text.data);
    ww_buf_free(&text);
}

TEST(commit_takes_a_revision_and_a_run_document_keeps_its_own)
{
    start();
    git_commit("one");
    git_commit("two");
    write_json("own.json", DOCUMENT("'sha': 'c1', 'subject': 'own'", A_RESULT));
    assert_contains(IMPORT(0, "--commit", "HEAD~", "--branch", "release", A, "own.json"),
                    "run documents keep their own commit");
    assert_string_equal(ROWS(SUBJECTS), "one|release|0\nown||0");
}

TEST(without_a_commit_git_gives_one_and_the_user_is_told)
{
    start();
    sha one = git_commit("one");
    const char *said = IMPORT(0, A);
    assert_contains(said, " on main from git\n");
    one.text[12] = '\0';
    assert_contains(said, one.text);
    assert_string_equal(ROWS(SUBJECTS), "one|main|0");
}

TEST(files_of_different_programs_may_share_an_implied_commit)
{
    start();
    git_commit("one");
    edit_file("gbench/rows.json", "other.json",
              "\"executable\": ", "\"executable\": \"other\", \"was\": ");
    IMPORT(0, "gbench/rows.json", "other.json");
    assert_string_equal(ROWS("SELECT count(DISTINCT program), min(benchmark GLOB program || '/*')"
                             " FROM results"),
                        "2|1");
}

TEST(a_dirty_import_does_not_block_the_clean_one)
{
    start();
    git_commit("one");
    GIT("add", B);
    assert_contains(IMPORT(0, A), "stays out of the main trend");
    IMPORT(0, "--commit", "HEAD", A);
    assert_string_equal(ROWS("SELECT dirty FROM results ORDER BY 1"), "0\n1");
}

TEST(the_ci_gives_the_commit_where_there_is_no_checkout)
{
    copy_fixtures();
    assert_contains(IMPORT(2, A), "this is no checkout or CI job; give --commit");
    setenv("CI_COMMIT_SHA", "abc1", 1);
    setenv("CI_COMMIT_REF_NAME", "main", 1);
    assert_contains(IMPORT(0, A), "taking abc1 on main from the CI");
    setenv("GITHUB_SHA", "merge", 1);
    setenv("GITHUB_HEAD_REF", "faster", 1);
    setenv("GITHUB_REF_NAME", "17/merge", 1);
    setenv("GITHUB_EVENT_PATH", "event.json", 1);
    write_json("event.json", "{'pull_request': {'head': {'sha': 'abc2'}}}");
    IMPORT(0, A);
    assert_string_equal(
        ROWS("SELECT commit_sha, branch, pull_request FROM results WHERE pull_request"),
        "abc2|faster|17");
}

TEST(files_that_share_a_series_do_not_pile_onto_an_implied_commit)
{
    start();
    git_commit("one");
    store_runs(&(ww_runs){0});
    assert_contains(IMPORT(2, A, B),
                    "cannot use '" B "': it measures 'scan' on 'NVIDIA GeForce RTX "
                    "3080' as '" A "' does");
    assert_string_equal(ROWS(COMMITS), "");
    IMPORT(0, A, A, "nvbench/tags.json", "gbench/rows.json");
    IMPORT(0, "--commit", "HEAD", A, B);
}

TEST(a_file_is_stored_once_however_and_wherever_it_is_read)
{
    start();
    git_commit("one");
    git_commit("two");
    sha three = git_commit("three");
    IMPORT(0, "--db", "../one.db", A);
    git_clone_shallow("1");
    GIT("checkout", "--detach");
    RUN(0, "sh", "-c",
        "sed 's/$/\\r/' ../project/" A " | iconv -t UTF-16 > x; touch -d 2001-01-01 x");
    assert_contains(IMPORT(0, "--db", "../one.db", "--commit", three.text, "x"),
                    "stored 0 runs in '../one.db'; it already had 1");
    assert_contains(IMPORT(0, "--db", "../one.db", "--commit", "other", "x"), "stored 1 run");
}

TEST(a_manifest_takes_dates_and_ancestry_from_the_checkout)
{
    start();
    setenv("GIT_COMMITTER_DATE", "2021-05-01T00:00:00Z", 1);
    sha one = git_commit("one");
    git_commit("unmeasured");
    setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z", 1); /* a clock that was wrong */
    sha three = git_commit("three");
    git_commit("four");
    GIT("tag", "v2");
    git_commit("later");
    write_manifest("file,commit\narrays.json,v2\narrays.json,%.8s\narrays.json,%s\n", one.text,
                   three.text);
    IMPORT(0, "--manifest", "nvbench/m.csv");
    RUN(0, "warpwatch", "changes");
    assert_string_equal(ROWS("SELECT commit_subject, main_position, branch, commit_time, started_at"
                             " FROM results ORDER BY 2"),
                        "one|0|main|2021-05-01T00:00:00Z|2021-05-01T00:00:00Z\n"
                        "three|2|main|2020-01-01T00:00:00Z|2020-01-01T00:00:00Z\n"
                        "four|3|main|2020-01-01T00:00:00Z|2020-01-01T00:00:00Z");
    assert_contains(IMPORT(0, "--manifest", "nvbench/m.csv"), "it already had 3");
}

TEST(a_commit_beside_the_checked_out_line_claims_no_branch)
{
    start();
    git_commit("one");
    GIT("switch", "-c", "side");
    git_commit("aside");
    GIT("switch", "main");
    write_manifest("arrays.json,side\narrays.json,HEAD\n");
    IMPORT(0, "--manifest", "nvbench/m.csv");
    assert_string_equal(ROWS(SUBJECTS), "aside||0\none|main|0");
}

TEST(named_files_choose_their_rows_of_the_manifest)
{
    copy_fixtures();
    write_manifest("file,commit\narrays.json,c1\nobjects.json,c2\ngone.json,c3\n");
    IMPORT(0, "--manifest", "nvbench/m.csv", "./nvbench/objects.json");
    assert_string_equal(ROWS(COMMITS), "c2");
    assert_contains(IMPORT(2, "--manifest", "nvbench/m.csv", "gbench/rows.json"),
                    "does not list it");
    assert_contains(RUN(0, "warpwatch", "compare", "--manifest", "nvbench/m.csv", A, B)->out.data,
                    "File '" B "' (commit c2) against '" A "' (commit c1).\n");
}

TEST(a_manifest_reads_the_same_however_it_was_saved)
{
    static const char *const spellings[] = {
        "\uFEFFFile;Commit;Note\r\n\r\narrays.json;c1;\"a;\r\nb\"\r\n;;\r\n",
        "Nightly results,\nsha , path\n# checked\n c1, \"arrays.json\"",
        "commit\tfile\rc1\t..\\nvbench\\arrays.json\r",
        "nvbench/arrays.json;c1\n",
    };

    copy_fixtures();
    for (size_t i = 0; i < WW_COUNT(spellings); i++) {
        write_manifest("%s", spellings[i]);
        IMPORT(0, "--manifest", "nvbench/m.csv");
        assert_string_equal(ROWS("SELECT commit_sha FROM results"), "c1");
    }
}

TEST(a_row_may_give_the_date_branch_device_and_parameters)
{
    start();
    git_commit("one");
    write_json("nvbench/p.json", "{'stages': 3}");
    write_manifest("file,commit,date,branch,device,policy_params\n"
                   "../gbench/rows.json,svn-7,2014-02-03,trunk,K40,p.json\n");
    IMPORT(0, "--manifest", "nvbench/m.csv");
    assert_string_equal(
        ROWS("SELECT DISTINCT commit_sha, commit_time, branch, device, policy_params FROM results"),
        "svn-7|2014-02-03T00:00:00Z|trunk|K40|{\"stages\":3}");
}

TEST(a_bad_row_keeps_the_whole_manifest_out)
{
    static const char *const cases[][2] = {
        {"gone.json,HEAD", "'nvbench/m.csv': line 3: cannot open 'nvbench/gone.json'"},
        {"objects.json,1.23E+45",
         "line 3: cannot use '" B "': the checkout has no commit '1.23E+45'"},
        {"objects.json", "line 3: cannot use '" B "': it is given no commit"},
        {",HEAD", "line 3: it names no file"},
        {"objects.json,HEAD,01/02/2024", "line 3: '01/02/2024' may be 2024-02-01 or 2024-01-02"},
        {"\"objects.json,HEAD", "line 3: a quote is never closed"},
    };

    start();
    git_commit("one");
    store_runs(&(ww_runs){0});
    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        write_manifest("file,commit,date\narrays.json,HEAD\n%s\n", cases[i][0]);
        assert_contains(IMPORT(2, "--manifest", "nvbench/m.csv"), cases[i][1]);
        assert_string_equal(ROWS(COMMITS), "");
    }
    assert_contains(IMPORT(2, "--manifest", "nvbench/m.csv", "--commit", "c1"), "not both");
    write_manifest("file,version\narrays.json,HEAD\n");
    assert_contains(IMPORT(2, "--manifest", "nvbench/m.csv"),
                    "line 1: expected the columns file and commit");
}

TEST(mains_history_is_mains_whichever_branch_is_checked_out)
{
    start();
    git_commit("1 old");
    git_commit("2 fork");
    GIT("branch", "topic");
    git_commit("3 newer");
    GIT("switch", "topic");
    git_commit("4 own");
    write_manifest("arrays.json,main~\narrays.json,main\narrays.json,topic\n");
    IMPORT(0, "--manifest", "nvbench/m.csv");
    IMPORT(0, "--commit", "main~2", A);
    assert_string_equal(ROWS(SUBJECTS),
                        "1 old|main|0\n2 fork|main|0\n3 newer|main|0\n4 own|topic|0");
}

TEST(commits_that_nothing_orders_get_a_warning)
{
    copy_fixtures();
    write_manifest("arrays.json,c1\nobjects.json,c2\n");
    RUN(0, "touch", "-d", "2021-01-01", A, B);
    assert_contains(IMPORT(0, "--manifest", "nvbench/m.csv"),
                    "order of those commits is arbitrary");
    RUN(0, "touch", "-d", "2021-01-02", B);
    assert_null(strstr(IMPORT(0, "--db", "other.db", "--manifest", "nvbench/m.csv"), "arbitrary"));
}

TEST(a_file_older_than_its_implied_commit_gets_a_warning)
{
    start();
    git_commit("one");
    assert_null(strstr(IMPORT(0, A), "dates from"));
    RUN(0, "touch", "-d", "2021-01-01T12:00:00Z", B);
    assert_contains(IMPORT(0, B), "it dates from 2021-01-01, before commit");
    assert_null(strstr(IMPORT(0, "--commit", "HEAD", B), "dates from"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(commit_takes_a_revision_and_a_run_document_keeps_its_own),
        SANDBOXED(without_a_commit_git_gives_one_and_the_user_is_told),
        SANDBOXED(files_of_different_programs_may_share_an_implied_commit),
        SANDBOXED(a_dirty_import_does_not_block_the_clean_one),
        SANDBOXED(the_ci_gives_the_commit_where_there_is_no_checkout),
        SANDBOXED(files_that_share_a_series_do_not_pile_onto_an_implied_commit),
        SANDBOXED(a_file_is_stored_once_however_and_wherever_it_is_read),
        SANDBOXED(a_manifest_takes_dates_and_ancestry_from_the_checkout),
        SANDBOXED(a_commit_beside_the_checked_out_line_claims_no_branch),
        SANDBOXED(named_files_choose_their_rows_of_the_manifest),
        SANDBOXED(a_manifest_reads_the_same_however_it_was_saved),
        SANDBOXED(a_row_may_give_the_date_branch_device_and_parameters),
        SANDBOXED(a_bad_row_keeps_the_whole_manifest_out),
        SANDBOXED(mains_history_is_mains_whichever_branch_is_checked_out),
        SANDBOXED(commits_that_nothing_orders_get_a_warning),
        SANDBOXED(a_file_older_than_its_implied_commit_gets_a_warning),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
