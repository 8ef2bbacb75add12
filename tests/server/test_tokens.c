/* The named tokens of serve --tokens. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/fixtures.h"
#include "tests/support/reports.h"
#include "tests/support/serving.h"

#define AS(token, status, ...)                                                                     \
    ww_buf_text(&RUN(status, "warpwatch", __VA_ARGS__, "--url", server_url, "--token", token)->err)

static void serve_team(void)
{
    store_days(0, 5, (made_result){100});
    write_run("run.json", RUN_OF((6), {150}));
    write_file("tokens",
               "\uFEFF# The team\r\nnightly push t-push\r\n\r\nada\ttriage\tt-triage # on call\r\n"
               "viewer read t-read\r\nadmin push,triage t-all");
    start_server(ARGV("warpwatch", "serve", "--listen", "0", "--private", "--tokens", "tokens"));
}

TEST(each_token_has_its_rights_and_its_name_is_recorded)
{
    serve_team();
    assert_contains(AS("t-read", 2, "push", "run.json"), "may read, but not write");
    assert_contains(AS("t-triage", 2, "push", "run.json"), "'ada' lacks the right to push");
    AS("t-push", 0, "push", "run.json");
    assert_contains(AS("t-push", 2, "triage", "ignore", "--commit", "c6"),
                    "lacks the right to triage");
    AS("t-push", 2, "runs", "delete", "--yes", "--commit", "c6");
    AS("t-push", 2, "rename", "scan", "sum");
    AS("t-push", 2, "settings", "floor", "90%");
    AS("t-triage", 0, "triage", "ignore", "--commit", "c6");
    AS("t-read", 0, "changes");
    assert_string_equal(columns(ASK(0, "runs", "--commit", "c6"), "runs", "pushed_by"), "nightly");
    assert_changes(ASK(0, "changes"), "triaged_by", "ada");
    write_file("all.json", RUN(0, "warpwatch", "export")->out.data);
    assert_contains(AS("t-push", 2, "push", "all.json"), "lacks the right to triage");
    AS("t-all", 0, "push", "all.json");
}

TEST(an_edit_of_the_file_counts_at_once)
{
    serve_team();
    AS("t-read", 0, "runs");
    write_file("tokens", "half a\nnew read t-new\n");
    assert_contains(AS("t-read", 2, "runs"), "not this server's");
    AS("t-new", 0, "runs");
    unlink("tokens");
    AS("t-new", 2, "runs");
}

TEST(a_faulty_file_is_refused_without_quoting_a_token)
{
    static const char *const lines[] = {"secret", "ada secret push", "ada write secret",
                                        "a read secret\nb push secret"};

    for (size_t i = 0; i < WW_COUNT(lines); i++) {
        write_file("tokens", lines[i]);
        const char *said =
            RUN(2, "warpwatch", "serve", "--listen", "0", "--tokens", "tokens")->err.data;
        assert_contains(said, "cannot use 'tokens': line ");
        assert_null(strstr(said, "secret"));
    }
}

TEST(every_token_option_counts)
{
    write_run("run.json", RUN_OF((0), {100}));
    setenv("WARPWATCH_TOKEN", "overridden", 1);
    start_server(ARGV("warpwatch", "serve", "--listen", "0", "--token", "A", "--token", "B"));
    AS("A", 0, "push", "run.json");
    AS("B", 0, "push", "run.json");
    AS("overridden", 2, "push", "run.json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERVING(each_token_has_its_rights_and_its_name_is_recorded),
        SERVING(an_edit_of_the_file_counts_at_once),
        SERVING(a_faulty_file_is_refused_without_quoting_a_token),
        SERVING(every_token_option_counts),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
