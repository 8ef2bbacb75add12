#include "server/query/query.h"
#include "tests/support/reports.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define COUNTING(select) ("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) " select)
#define ENDLESS COUNTING("SELECT count(*) FROM n")
#define GREEDY COUNTING("SELECT printf('%.*c', 100000, 'x') || i FROM n ORDER BY 1")
/* One call of a function that takes hours, within which SQLite cannot be interrupted. */
#define ONE_SLOW_CALL                                                                              \
    "SELECT instr(printf('%.*c', 20000000, 'a'), printf('%.*c', 10000000, 'a') || 'b')"

#define QUERY(status, ...) RUN(status, "warpwatch", "query", __VA_ARGS__)

TEST(rows_print_as_a_table_as_csv_or_as_json)
{
    const char *sql = "SELECT 'β' AS name, 9007199254740993 AS n, 1.0 / 3 AS x, '' AS blank"
                      " UNION ALL SELECT 'a,\"b\"', NULL, 2.5e12, ''";

    STORE((0), {100});
    assert_string_equal(QUERY(0, sql)->out.data, "name                  n              x  blank\n"
                                                 "β      9007199254740993   0.3333333333\n"
                                                 "a,\"b\"              NULL  2500000000000\n");
    assert_string_equal(QUERY(0, "--csv", sql)->out.data,
                        "name,n,x,blank\nβ,9007199254740993,0.3333333333333333,\n"
                        "\"a,\"\"b\"\"\",,2500000000000,\n");
    assert_json(ASK(0, "query", sql),
                "{'columns': ['name', 'n', 'x', 'blank'], 'truncated': false, 'rows':"
                " [['β', 9007199254740993, 0.3333333333333333, ''],"
                " ['a,\\'b\\'', null, 2500000000000, '']]}");
}

TEST(odd_values_stay_harmless_text)
{
    STORE((0), {100});
    assert_string_equal(QUERY(0, "--csv", "SELECT '=1+1' AS '@a', -3 AS b")->out.data,
                        "'@a,b\n'=1+1,-3\n");
    assert_string_equal(QUERY(0, "--csv", "SELECT NULL AS a")->out.data, "a\n\"\"\n");
    assert_string_equal(QUERY(0, "SELECT char(27) || '[2J' AS a")->out.data, "a\n [2J\n");
    assert_json(
        json_object_get(ASK(0, "query", "SELECT x'00ff', CAST(x'ff' AS TEXT), 9e999"), "rows"),
        "[['00FF', '\\ufffd', null]]");
}

TEST(no_rows_is_an_answer)
{
    STORE((0), {100});
    assert_string_equal(QUERY(0, "SELECT id FROM changes")->err.data, "warpwatch: no rows\n");
    assert_string_equal(QUERY(0, "--csv", "SELECT id FROM changes")->out.data, "id\n");
}

TEST(sql_may_come_from_a_file_as_editors_save_it)
{
    static const char *const commands[] = {"cat q.sql", "printf '\\357\\273\\277'; cat q.sql",
                                           "iconv -f UTF-8 -t UTF-16 q.sql"};

    STORE((0), {100});
    write_file("q.sql", "-- β\r\nSELECT count(*) AS n\r\nFROM samples; -- done\r\n");
    for (size_t i = 0; i < WW_COUNT(commands); i++) {
        char *line = ww_format("(%s) | \"$WW_BIN/warpwatch\" query --csv -", commands[i]);

        assert_string_equal(RUN(0, "sh", "-c", line)->out.data, "n\n11\n");
        free(line);
    }
    assert_string_equal(QUERY(0, "--csv", "-- a comment first\nSELECT 1 AS n")->out.data, "n\n1\n");
}

TEST(a_query_sees_the_analysis_of_the_newest_run)
{
    store_days(0, 9, (made_result){100});
    store_days(10, 11, (made_result){130});
    assert_string_equal(QUERY(0, "--csv", "SELECT commit_sha FROM regressions")->out.data,
                        "commit_sha\nc10\n");
}

TEST(regressions_are_the_changes_that_fail_a_check)
{
    for (int day = 0; day < 14; day++) {
        double wobble = 1 + 0.002 * (day % 3), late = day >= 10 ? 1.3 : 1;

        STORE((day), {100 * wobble * late, "own"},
              {100 * wobble * late, "own", "cub", .role = WW_ROLE_PEER},
              {100 * wobble / late, "faster"}, {100 * wobble, "led"}, {80 * wobble, "led", "rival"},
              {100 * wobble * (day == 13 ? 1.012 : 1), "unsure"});
    }
    assert_string_equal(
        QUERY(0, "--csv",
              ("SELECT benchmark, policy, kind, confidence,"
               " id IN (SELECT id FROM regressions) AS listed FROM changes ORDER BY 1, 2"))
            ->out.data,
        "benchmark,policy,kind,confidence,listed\nfaster,default,step,confirmed,0\n"
        "led,default,outpaced,confirmed,0\nown,cub,step,confirmed,0\n"
        "own,default,step,confirmed,1\nunsure,default,step,provisional,0\n");
}

TEST(latest_is_the_newest_of_main_whenever_it_arrived)
{
    STORE((2), {102});
    STORE((2, .hour = 1), {103});
    STORE((1, .hour = 99), {101}, {50, "retired"});
    STORE((3, .branch = "topic"), {104}, {70, "unmerged"});
    STORE((4, .branch = "topic"), {71, "unmerged"});
    RUN(0, "warpwatch", "runs", "exclude", "--commit", "c4");
    assert_string_equal(QUERY(0, "--csv",
                              ("SELECT benchmark, commit_sha, round(median_ns / 1e3) AS us"
                               " FROM latest ORDER BY 1"))
                            ->out.data,
                        "benchmark,commit_sha,us\nretired,c1,50\nscan,c2,103\nunmerged,c3,70\n");
}

TEST(a_query_can_only_read)
{
    static const char *const refused[] = {
        "DELETE FROM sample_set",
        "UPDATE device SET name = 'x' RETURNING name",
        "WITH t AS (SELECT 1) INSERT INTO setting VALUES ('a', 'b')",
        "DELETE FROM results",
        "DROP VIEW results",
        "CREATE TEMP TABLE t (a)",
        "ALTER TABLE run RENAME TO r",
        "ATTACH 'other.db' AS other",
        "VACUUM",
        "VACUUM INTO 'copy.db'",
        "ANALYZE",
        "REINDEX",
        "BEGIN EXCLUSIVE",
        "SAVEPOINT s",
        "PRAGMA user_version = 9",
        "PRAGMA hard_heap_limit = 0",
        "SELECT * FROM pragma_database_list",
        "SELECT load_extension('none')",
    };

    STORE((0), {100});
    RUN(0, "warpwatch", "changes");
    RUN(0, "cp", WW_DEFAULT_DB, "before");
    for (size_t i = 0; i < WW_COUNT(refused); i++)
        assert_contains(QUERY(2, refused[i])->err.data, "a query may only read");
    assert_contains(QUERY(2, "SELECT 1; DELETE FROM run")->err.data, "one statement");
    QUERY(2, "SELECT fts3_tokenizer('simple')"); /* which not every SQLite has */
    QUERY(2, "SELECT writefile('out', 'x')");
    RUN(0, "cmp", WW_DEFAULT_DB, "before");
    assert_string_equal(RUN(0, "ls")->out.data, "before\nwarpwatch.db\nwarpwatch.db-lock\n");
}

TEST(mistakes_are_explained)
{
    static const char *const cases[][2] = {
        {"SELECT * FROM reslts", "no such table: reslts; 'warpwatch query --schema' lists"},
        {"SELECT 1 FROM results WHERE policy = \"cub\"", "text takes single quotes"},
        {"SELECT commit FROM changes", "write commit_sha"},
        {"SELECT json_extract('{', '$.a')", "malformed JSON"},
        {".tables", "use 'warpwatch query --schema'"},
        {"SELECT ?", "takes no parameters"},
        {" /* nothing */ ", "the query is empty"},
    };
    char *long_query = ww_format("SELECT 1%*s", WW_QUERY_MOST_SQL, "");

    assert_contains(
        QUERY(2, "SELECT 1")->err.data,
        "cannot open database 'warpwatch.db': No such file or directory; a benchmark or");
    assert_contains(QUERY(0, "--schema")->out.data, "  bytes_per_second   by the median");
    STORE((0), {100});
    for (size_t i = 0; i < WW_COUNT(cases); i++)
        assert_contains(QUERY(2, cases[i][0])->err.data, cases[i][1]);
    assert_contains(QUERY(2, "SELECT", "1")->err.data, "one argument, in quotes");
    assert_contains(QUERY(2, "--json", "--csv", "SELECT 1")->err.data, "not both");
    assert_contains(QUERY(2, long_query)->err.data, "longer than 100000 bytes");
    free(long_query);
}

TEST(an_answer_past_its_limit_is_cut_and_is_an_error)
{
    STORE((0), {100});
    QUERY(0, "--max-rows", "2", COUNTING("SELECT i FROM n LIMIT 2"));
    const ww_process *cut = QUERY(2, "--csv", "--max-rows", "2", COUNTING("SELECT i FROM n"));
    assert_string_equal(cut->out.data, "i\n1\n2\n");
    assert_contains(cut->err.data, "cut after 2 rows");
    const json_t *answer =
        ASK(2, "query", "--max-memory", "8", COUNTING("SELECT zeroblob(100000) FROM n"));
    assert_true(json_is_true(json_object_get(answer, "truncated")));
    assert_int_equal(json_array_size(json_object_get(answer, "rows")), 10);
}

TEST(time_and_memory_are_limited_even_within_one_call)
{
    STORE((0), {100});
    assert_contains(QUERY(2, "--timeout", "0.2", ENDLESS)->err.data, "time limit of 0.2 s");
    assert_contains(QUERY(2, "--timeout", "1", ONE_SLOW_CALL)->err.data, "time limit of 1 s");
    assert_contains(QUERY(2, "--timeout", "600", "--max-memory", "16", GREEDY)->err.data,
                    "memory limit of 16 MB");
    assert_contains(QUERY(2, "SELECT length(randomblob(900000000))")->err.data,
                    "memory limit of 256 MB");
}

typedef struct {
    ww_query query;
    pthread_t thread;
    int rc;
    json_t *answer;
    ww_err err;
} asker;

static void *ask(void *context)
{
    asker *one = context;

    one->rc = ww_query_run(&one->query, &one->answer, &one->err);
    return NULL;
}

TEST(each_of_several_threads_has_its_own_limits)
{
    char *program = ww_format("%s/warpwatch", getenv("WW_BIN"));
    const char *modest = "SELECT length(randomblob(12000000)) FROM results";
    asker askers[8];

    STORE((0), {100});
    for (size_t i = 0; i < WW_COUNT(askers); i++) {
        askers[i].query = (ww_query){WW_DEFAULT_DB, i % 2 ? modest : GREEDY, 600, .megabytes = 32,
                                     .program = program};
        assert_int_equal(pthread_create(&askers[i].thread, NULL, ask, &askers[i]), 0);
    }
    for (size_t i = 0; i < WW_COUNT(askers); i++)
        pthread_join(askers[i].thread, NULL);
    for (size_t i = 0; i < WW_COUNT(askers); i++) {
        assert_int_equal(askers[i].rc, i % 2 ? 0 : WW_QUERY_REFUSED);
        if (i % 2)
            assert_json(json_object_get(askers[i].answer, "rows"), "[[12000000]]");
        json_decref(askers[i].answer);
    }
    free(program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(rows_print_as_a_table_as_csv_or_as_json),
        SANDBOXED(odd_values_stay_harmless_text),
        SANDBOXED(no_rows_is_an_answer),
        SANDBOXED(sql_may_come_from_a_file_as_editors_save_it),
        SANDBOXED(a_query_sees_the_analysis_of_the_newest_run),
        SANDBOXED(regressions_are_the_changes_that_fail_a_check),
        SANDBOXED(latest_is_the_newest_of_main_whenever_it_arrived),
        SANDBOXED(a_query_can_only_read),
        SANDBOXED(mistakes_are_explained),
        SANDBOXED(an_answer_past_its_limit_is_cut_and_is_an_error),
        SANDBOXED(time_and_memory_are_limited_even_within_one_call),
        SANDBOXED(each_of_several_threads_has_its_own_limits),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
