#include "tests/support/documents.h"
#include "tests/support/fixtures.h"
#include "tests/support/nights.h"

#include <stdlib.h>
#include <unistd.h>

#include "server/formats/parts.h"

#define COMMITS "SELECT commit_sha FROM results ORDER BY 1"

TEST(import_stores_each_run_once_and_says_so)
{
    write_json("a.json", DOCUMENT("'sha': 'c1'", A_RESULT));
    write_json("b.json",
               "[" DOCUMENT("'sha': 'c1'", A_RESULT) "," DOCUMENT("'sha': 'c2'", A_RESULT) "]");
    assert_string_equal(RUN(0, "warpwatch", "import", "a.json")->err.data,
                        "warpwatch: stored 1 run in 'warpwatch.db'\n");
    assert_string_equal(RUN(0, "warpwatch", "import", "b.json")->err.data,
                        "warpwatch: stored 1 run in 'warpwatch.db'; it already had 1\n");
    assert_string_equal(query("warpwatch.db", COMMITS), "c1\nc2");
}

TEST(the_database_comes_from_the_flag_or_else_the_variable)
{
    write_json("a.json", DOCUMENT("'sha': 'c1'", A_RESULT));
    setenv("WARPWATCH_DB", "variable.db", 1);
    RUN(0, "warpwatch", "import", "--db", "flag.db", "a.json");
    assert_int_equal(access("variable.db", F_OK), -1);
    RUN(0, "sh", "-c", "\"$WW_BIN/warpwatch\" import - < a.json");
    assert_string_equal(query("flag.db", COMMITS), "c1");
    assert_string_equal(query("variable.db", COMMITS), "c1");
}

TEST(one_bad_file_keeps_all_out_and_is_named_with_the_place)
{
    write_json("good.json", DOCUMENT("'sha': 'c1'", A_RESULT));
    write_json("bad.json", DOCUMENT("'sha': 'c2'", "{'benchmark': 'b', 'samples_ns': [1, '2']}"));
    RUN(2, "warpwatch", "import", "good.json", "bad.json");
    RUN(2, "warpwatch", "import", "good.json", "gone.json");
    assert_int_equal(access("warpwatch.db", F_OK), -1);
    store_runs(&(ww_runs){0});
    assert_string_equal(RUN(2, "warpwatch", "import", "good.json", "bad.json")->err.data,
                        "warpwatch: nothing was stored: cannot read 'bad.json': "
                        "results[0].samples_ns[1]: expected a number, not \"2\"\n");
    assert_string_equal(query("warpwatch.db", COMMITS), "");
}

TEST(a_pasted_name_makes_no_other_device)
{
    write_run("a.json", RUN_OF((1, .device = "NVIDIA H100"), {100}));
    write_run("b.json", RUN_OF((2, .device = "NVIDIA\u00a0H100 "), {100}));
    IMPORT(0, "a.json", "b.json");
    copy_fixtures();
    IMPORT_AT(0, "c3", "--device", "\u00a0NVIDIA\u202fH100", "gbench/rows.json");
    assert_string_equal(ROWS("SELECT DISTINCT device FROM results"), "NVIDIA H100");
}

TEST(a_file_that_is_no_run_document_makes_no_database)
{
    static const char *const cases[][2] = {
        {"", "'x.json': it is empty"},
        {"[]", "'x.json': it holds no run"},
        {"{'format': 'warpwatch-run/1',\n'results': [", "'x.json': line 2, column 12:"},
        {"{'name': 'left-pad'}", "'x.json': unknown format; expected a run document"},
    };

    assert_contains(RUN(2, "warpwatch", "import", "x.json")->err.data,
                    "cannot open 'x.json': No such file");
    assert_contains(RUN(2, "warpwatch", "import", ".")->err.data, "'.': Is a directory");
    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        write_json("x.json", cases[i][0]);
        assert_contains(RUN(2, "warpwatch", "import", "x.json")->err.data, cases[i][1]);
    }
    assert_int_equal(truncate("x.json", 100), 0);
    assert_contains(RUN(2, "warpwatch", "import", "x.json")->err.data, "byte 20 is 0");
    assert_int_equal(truncate("x.json", (256 << 20) + 1), 0);
    assert_contains(RUN(2, "warpwatch", "import", "x.json")->err.data, "the limit of 256 MiB");
    assert_int_equal(access("warpwatch.db", F_OK), -1);
}

/* Its text would mislead a reader that looked for the end of a run without regard to strings. */
static void write_long_array(const char *last_sample)
{
    ww_buf text = {0}, padding = {0};

    while (padding.size < WW_PART_SIZE / 3)
        ww_buf_puts(&padding, "\\'}]},\\\\");
    for (int i = 0; i < 8; i++)
        ww_buf_printf(
            &text,
            "%s" DOCUMENT("'sha': 'c%d', 'note': '%s'", "{'benchmark': 'b', 'samples_ns': [%s]}"),
            i ? ",\n" : "[", i, padding.data, i < 7 ? "1" : last_sample);
    ww_buf_puts(&text, "]\n");
    write_json("long.json", text.data);
    ww_buf_free(&padding);
    ww_buf_free(&text);
}

TEST(a_long_array_is_read_in_parts_and_still_taken_whole_or_not_at_all)
{
    store_runs(&(ww_runs){0}); /* for a new database the file would be checked first */
    write_long_array("true");
    assert_contains(RUN(2, "warpwatch", "import", "long.json")->err.data,
                    "'long.json': [7].results[0].samples_ns[0]: expected a number");
    write_long_array("?");
    assert_contains(RUN(2, "warpwatch", "import", "long.json")->err.data, "'long.json': line 8, ");
    assert_string_equal(query("warpwatch.db", COMMITS), "");
    write_long_array("1");
    assert_contains(RUN(0, "sh", "-c", "cat long.json | \"$WW_BIN/warpwatch\" import -")->err.data,
                    "stored 8 runs");
}

TEST(an_error_cannot_steer_the_terminal)
{
    write_json("a.json", DOCUMENT("'sha': 'c1'", "{'status': '\\u001b[2J\\nall good'}"));
    assert_contains(RUN(2, "warpwatch", "import", "a.json")->err.data, "' [2J all good'");
}

TEST(imports_that_create_one_database_together_all_arrive)
{
    ww_process imports[16];
    ww_err err;

    for (size_t i = 0; i < WW_COUNT(imports); i++) {
        char *path = ww_format("%zu.json", i);
        char *document = ww_format(DOCUMENT("'sha': 'c%zu'", A_RESULT), i);

        write_json(path, document);
        free(document);
        free(path);
    }
    for (size_t i = 0; i < WW_COUNT(imports); i++) {
        char *path = ww_format("%zu.json", i);

        start_program(ARGV("warpwatch", "import", path), &imports[i]);
        free(path);
    }
    for (size_t i = 0; i < WW_COUNT(imports); i++) {
        assert_ok(ww_process_finish(&imports[i], &err), &err);
        assert_contains(imports[i].err.data, "stored 1 run");
        ww_process_free(&imports[i]);
    }
    assert_string_equal(query("warpwatch.db", "SELECT count(*) FROM results"), "16");
    assert_string_equal(query("warpwatch.db", "PRAGMA integrity_check"), "ok");
}

TEST(a_write_that_fails_midway_leaves_the_database_as_it_was)
{
    ww_buf samples = {0};

    write_json("small.json", DOCUMENT("'sha': 'c1'", A_RESULT));
    RUN(0, "warpwatch", "import", "small.json");
    for (int i = 0; i < 200000; i++)
        ww_buf_puts(&samples, "59104,");
    char *large =
        ww_format(DOCUMENT("'sha': 'c2'", "{'benchmark': 'b', 'samples_ns': [%s1]}"), samples.data);
    write_json("large.json", large);
    const ww_process *import =
        RUN(2, "sh", "-c", "ulimit -f 600; \"$WW_BIN/warpwatch\" import large.json");
    assert_contains(import->err.data, "database 'warpwatch.db': disk I/O error: File too large");
    assert_string_equal(query("warpwatch.db", COMMITS), "c1");
    free(large);
    ww_buf_free(&samples);
}

TEST(the_program_explains_itself)
{
    assert_contains(RUN(0, "warpwatch", "--help")->out.data, "import");
    assert_contains(RUN(2, "warpwatch")->err.data, "usage: warpwatch COMMAND");
    assert_string_equal(RUN(0, "warpwatch", "--version")->out.data, "warpwatch " WW_VERSION "\n");
    assert_contains(RUN(0, "warpwatch", "help", "import")->out.data, "$WARPWATCH_DB");
    assert_contains(RUN(2, "warpwatch", "imprt")->err.data, "did you mean 'import'?");
    assert_contains(RUN(2, "warpwatch", "import")->err.data, "no file to import");
}

TEST(plain_sqlite_sees_the_regressions_of_an_import)
{
    write_run("a.json", RUN_OF((0), {100}));
    write_run("b.json", RUN_OF((1), {150}));
    RUN(0, "warpwatch", "import", "a.json", "b.json");
    assert_string_equal(query("warpwatch.db", "SELECT commit_sha FROM regressions"), "c1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(import_stores_each_run_once_and_says_so),
        SANDBOXED(the_database_comes_from_the_flag_or_else_the_variable),
        SANDBOXED(one_bad_file_keeps_all_out_and_is_named_with_the_place),
        SANDBOXED(a_pasted_name_makes_no_other_device),
        SANDBOXED(a_file_that_is_no_run_document_makes_no_database),
        SANDBOXED(a_long_array_is_read_in_parts_and_still_taken_whole_or_not_at_all),
        SANDBOXED(an_error_cannot_steer_the_terminal),
        SANDBOXED(imports_that_create_one_database_together_all_arrive),
        SANDBOXED(a_write_that_fails_midway_leaves_the_database_as_it_was),
        SANDBOXED(the_program_explains_itself),
        SANDBOXED(plain_sqlite_sees_the_regressions_of_an_import),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
