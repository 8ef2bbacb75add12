/* Commands do the same with --url as with --db. */
#include <stdlib.h>

#include "server/protocol/limits.h"
#include "tests/support/fixtures.h"
#include "tests/support/reports.h"
#include "tests/support/serving.h"

/* The exit status is `status`; the text has both outputs. The caller frees it. */
static char *outcome(int status, const char *option, const char *place, const char *const *words)
{
    ww_strings argv = {0};

    ww_strings_add(&argv, "warpwatch");
    for (; *words; words++)
        ww_strings_add(&argv, *words);
    ww_strings_add(&argv, option);
    ww_strings_add(&argv, place);
    ww_strings_add(&argv, NULL);
    const ww_process *process = run_program(status, (const char *const *)argv.at);
    ww_strings_free(&argv);
    return ww_format("%s\n--\n%s", process->out.data, process->err.data);
}

/* The local side has a database of its own, so that each side's writes are seen to happen. */
static void assert_same(int status, const char *expected, const char *const *words)
{
    char *local = outcome(status, "--db", "local.db", words);
    char *remote = outcome(status, "--url", server_url, words);

    assert_string_equal(remote, local);
    assert_contains(remote, expected);
    free(local);
    free(remote);
}

#define SAME(status, expected, ...) assert_same(status, expected, ARGV(__VA_ARGS__))

static void serve_a_copy(void)
{
    RUN(0, "cp", WW_DEFAULT_DB, "local.db");
    serve_writable();
}

static void serve_history(void)
{
    for (int day = 1; day <= 9; day++)
        STORE((day, .subject = "Tune <β> & go", .device = "H100 50%+"),
              {day < 6 ? 100.1 + day / 30.0 : 133.3, .size = "4 KiB",
               .params = day < 6 ? "{'b': 0.1, 'a': 1}" : "{'b': 0.7, 'a': 2}"},
              {day < 8 ? 70 : 50, "sort"},
              {90, "copy", .status = day == 9 ? WW_STATUS_CRASHED : WW_STATUS_OK});
    write_run("pr.json", RUN_OF((10, .sha = "pr", .ancestors = "c8", .pull_request = "7",
                                 .device = "H100 50%+"),
                                {170, .size = "4 KiB"}, {50, "sort"}, {1, "new"}));
    serve_a_copy();
}

TEST(check_is_the_same)
{
    serve_history();
    SAME(1, "+3", "check", "--commit", "c6");
    SAME(1, "\"policy_diff\"", "check", "--commit", "c6", "--json");
    SAME(0, "3 series", "check", "--commit", "c4", "--markdown");
    SAME(1, "c6", "check", "--commit", "c8", "--fail-on", "open,provisional");
    SAME(1, "against c2", "check", "--commit", "c7", "--base", "c2");
    SAME(3, "", "check", "--commit", "c1");
    SAME(2, "no run of commit 'nope'", "check", "--commit", "nope");
    SAME(1, "\"pull_request\": \"7\"", "check", "pr.json", "--json");
    SAME(1, "against c3", "check", "pr.json", "--base", "c3");
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT count(*) FROM git_commit WHERE sha = 'pr'"),
                        "0");
}

TEST(changes_and_compare_are_the_same)
{
    serve_history();
    SAME(0, "Tune <β> & go", "changes");
    SAME(0, "\"noise\"", "changes", "--json");
    SAME(0, "sort", "changes", "-b", "s[o]*", "-d", "0 50%+", "--direction", "faster",
         "--markdown");
    SAME(0, "crashed", "changes", "--commit", "c9", "--kind", "failure", "--state", "open");
    SAME(2, "did you mean 'open'?", "changes", "--state", "opne");
    SAME(2, "no run of commit", "changes", "--commit", "c77");
    SAME(1, "\"verdict\": \"faster\"", "compare", "c2", "c8", "--json");
    SAME(0, "", "compare", "c2", "c8", "--floor", "50%");
    SAME(2, "the same commit", "compare", "c2", "c2");
}

TEST(query_is_the_same)
{
    static const char values[] =
        "SELECT 0.1 + 0.2 AS a, 3.0, 9007199254740993, NULL, '=β\"', 1e300";

    serve_history();
    SAME(0, "9007199254740993", "query", values);
    SAME(0, "0.30000000000000004", "query", values, "--json");
    SAME(0, "0.30000000000000004", "query", values, "--csv");
    SAME(0, "4 KiB", "query", "SELECT * FROM samples, regressions", "--csv");
    SAME(0, "no rows", "query", "SELECT 1 WHERE 0");
    SAME(2, "cut after 2 rows", "query", "SELECT * FROM results", "--max-rows", "2");
    SAME(2, "no such column", "query", "SELECT nope FROM results");
    SAME(2, "", "query", "DELETE FROM triage");
    assert_json(get_json("/api/v1/query?sql=SELECT+count(*)+AS+n+FROM+regressions"),
                "{'columns': ['n'], 'rows': [[2]], 'truncated': false}");
}

TEST(export_is_the_same)
{
    copy_fixtures();
    IMPORT(0, "run-document.json");
    IMPORT_AT(0, "c0", "nvbench/tags.json", "gbench/rows.json");
    serve_history();
    SAME(0, "excluded 1 run", "runs", "exclude", "--commit", "c2", "--token", TOKEN);
    SAME(0, "\"excluded\": true", "export");
    SAME(0, "axes.Elements,", "export", "--csv");
    SAME(0, "4 KiB", "export", "--samples", "-a", "Size=4 KiB", "--from", "2026-01-05");
    SAME(0, "\"sort\"", "export", "-b", "so*", "--policy", "default", "-d", "50%+");
    SAME(0, "wrote 1 run", "export", "--dir", "runs", "night");
    SAME(0, "no run matches", "export", "--policy", "nope");
    SAME(2, "neither a day", "export", "--to", "today");
    assert_int_equal(get("/api/v1/run?id=nope"), 404);
    assert_int_equal(get("/api/v1/run?id=nope&detail=all"), 400);
}

TEST(triage_and_runs_are_the_same)
{
    serve_history();
    char *id = ww_strndup(json_string_value(first_change(ASK(0, "changes"), "id")), 6);
    assert_contains(RUN(2, "warpwatch", "triage", "ignore", id, "--url", server_url)->err.data,
                    "writing needs a token");
    setenv("WARPWATCH_TOKEN", TOKEN, 1);
    SAME(0, "ignored", "triage", "ignore", id, "--note", "β \"x\"", "--link", "https://ci.test/7");
    SAME(0, "\"acknowledged\"", "triage", "acknowledge", "--commit", "c6", "--json");
    SAME(0, "\"https://ci.test/7\"", "changes", "--json");
    SAME(0, "", "check", "--commit", "c6");
    SAME(2, "no change on the main branch has the id", "triage", "reopen", id, "ffffffff");
    SAME(2, "does not begin with https://", "triage", "reopen", id, "--link", "ftp://ci.test");
    SAME(0, "the newest 3", "runs", "--limit", "3");
    SAME(0, "excluded 2 runs", "runs", "exclude", "--from", "2026-01-09", "--note", "fan");
    SAME(0, "\"fan\"", "runs", "--json", "--limit", "0");
    SAME(0, "restored 1 run", "runs", "restore", "--commit", "c8");
    SAME(2, "neither a day", "runs", "--to", "yesterday");
    free(id);
}

TEST(lists_of_several_pages_are_the_same)
{
    enum {
        SERIES = WW_MAX_PAGE + 1
    };
    made_result *results = ww_alloc(SERIES, sizeof *results);
    ww_strings sizes = {0};

    for (int i = 0; i < SERIES; i++)
        results[i] = (made_result){100, .size = *WW_PUSH(&sizes) = ww_format("%d", i)};
    store_run(&(made_run){1}, results, SERIES);
    for (int i = 0; i < SERIES; i++)
        results[i].status = WW_STATUS_WRONG;
    store_run(&(made_run){2}, results, SERIES);
    serve_a_copy();
    SAME(0, "\"999\"", "changes", "--json");
    assert_int_equal(json_array_size(json_object_get(get_json("/api/v1/changes"), "changes")),
                     WW_DEFAULT_PAGE);
    ww_strings_free(&sizes);
    free(results);
}

TEST(an_option_wins_over_the_variables)
{
    store_days(1, 1, (made_result){100});
    serve_a_copy();
    SAME(0, "not enough data", "changes");
    store_days(2, 2, (made_result){100});
    setenv("WARPWATCH_DB", "local.db", 1);
    assert_each(json_object_get(ASK(0, "runs"), "runs"), "commit", "['c1']");
    setenv("WARPWATCH_URL", server_url, 1);
    assert_each(json_object_get(ASK(0, "runs"), "runs"), "commit", "['c2', 'c1']");
    assert_each(json_object_get(ASK(0, "runs", "--db", "local.db"), "runs"), "commit", "['c1']");
    assert_contains(RUN(2, "warpwatch", "runs", "--db", "local.db", "--url", server_url)->err.data,
                    "not both");
    unsetenv("WARPWATCH_DB");
    assert_contains(RUN(0, "warpwatch", "settings", "floor", "2%")->err.data,
                    "works on the file 'warpwatch.db', not on the server");
    assert_int_equal(RUN(0, "warpwatch", "settings", "--db", "local.db")->err.size, 0);
}

TEST(on_a_server_check_judges_the_commit_that_is_checked_out)
{
    store_days(1, 5, (made_result){100});
    serve();
    assert_contains(RUN(2, "warpwatch", "check", "--url", server_url)->err.data, "--commit SHA");
    RUN(0, "git", "init", "--quiet");
    RUN(0, "git", "-c", "user.name=A", "-c", "user.email=a@ci.test", "commit", "--allow-empty",
        "-mx");
    char *sha = ww_strndup(RUN(0, "git", "rev-parse", "HEAD")->out.data, 40);
    STORE((6, .sha = sha, .ancestors = "c5", .branch = "retune"), {150});
    STORE((7, .ancestors = "c5"), {100});
    assert_changes(ASK(1, "check", "--url", server_url), "commit", sha);
    assert_changes(ASK(1, "compare", "c5", "HEAD", "--url", server_url), "commit", sha);
    free(sha);
}

TEST(a_file_is_judged_while_a_writer_holds_the_database)
{
    ww_err err;

    serve_history();
    get_json("/api/v1/changes");
    ww_db *writer = ww_db_open(WW_DEFAULT_DB, WW_DB_EXISTING, &err);
    assert_ok(ww_db_begin_write(writer, &err), &err);
    assert_changes(ASK(1, "check", "pr.json", "--url", server_url), "commit", "pr");
    assert_ok(ww_db_end(writer, 0, &err), &err);
    ww_db_close(writer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERVING(check_is_the_same),
        SERVING(changes_and_compare_are_the_same),
        SERVING(query_is_the_same),
        SERVING(export_is_the_same),
        SERVING(triage_and_runs_are_the_same),
        SERVING(lists_of_several_pages_are_the_same),
        SERVING(an_option_wins_over_the_variables),
        SERVING(on_a_server_check_judges_the_commit_that_is_checked_out),
        SERVING(a_file_is_judged_while_a_writer_holds_the_database),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
