/* What the first release stored and what it was called with, which must work for ever. Its views
 * are held by core.migration, and its routes and keys by server.openapi. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/fixtures.h"
#include "tests/support/reports.h"

static void assert_changes_and_triage(void)
{
    assert_changes(ASK(0, "changes"), "id,commit,benchmark,kind,cause,state,note,link",
                   "0df7d6ee92765770|c81|sort|step|unknown|open|null|null\n"
                   "2352c48e5ba3d209|c79|rle|outpaced|policy|ignored|null|null\n"
                   "772bf94b16a155f2|c79|rle|step|policy|open|null|null\n"
                   "a54bdf729dda4130|c78|sort|failure|unknown|fixed|null|null\n"
                   "571650da95c10b99|c20|scan|step|unknown|acknowledged|the price of a "
                   "fix|https://example.org/7");
}

TEST(its_changes_and_triage_stay_also_through_a_new_analysis)
{
    write_first_version(WW_DEFAULT_DB);
    assert_changes_and_triage();
    RUN(0, "warpwatch", "settings", "floor", "1.5%"); /* which analyses every series anew */
    assert_changes_and_triage();
    RUN(0, "warpwatch", "check", "--commit", "c83", "--fail-on", "new");
    RUN(1, "warpwatch", "check", "--commit", "c83", "--fail-on", "open");
}

TEST(its_settings_and_exclusions_stay)
{
    write_first_version(WW_DEFAULT_DB);
    json_t *settings = ASK(0, "settings");
    assert_true(ww_json_is(settings, "main_branch", "main"));
    assert_true(ww_json_is(settings, "forge", "https://example.org/kernels"));
    assert_json(json_object_get(settings, "floors"),
                "[{'pattern': '*', 'floor': 0.01}, {'pattern': 'so*', 'floor': 0.02}]");
    assert_string_equal(columns(ASK(0, "runs", "list", "sick"), "runs", "excluded,note"),
                        "true|a failed fan");
}

/* That takes the same hashes of a run's content, of a converted file and of its labels. */
TEST(its_runs_are_known_again)
{
    write_first_version(WW_DEFAULT_DB);
    write_file("all.json", RUN(0, "warpwatch", "export")->out.data);
    assert_contains(IMPORT(0, "all.json"), "stored 0 runs in 'warpwatch.db'; it already had 86");
    write_json("fill.json", "{'context': {'date': '2026-03-01T02:00:00Z'},"
                            " 'benchmarks': [{'name': 'BM_fill/8', 'real_time': 1.5}]}");
    assert_contains(IMPORT_AT(0, "c82", "--device", "EPYC", "--label", "Cuda=12", "fill.json"),
                    "it already had 1");
    /* This one came without an id. */
    write_file("topic.json", RUN(0, "warpwatch", "export", "--branch", "topic")->out.data);
    edit_file("topic.json", "topic.json", ROWS("SELECT run_id FROM results WHERE branch = 'topic'"),
              "");
    assert_contains(IMPORT(0, "topic.json"), "it already had 1");
}

#define SOURCE " --db --url --token"
#define FILES " --commit --manifest --branch --device --label --policy-axis --policy-params"
#define RUNS " --commit --branch -d --device --card --from --to"

/* The options are the words from `first` on. */
static void assert_help_lists(const ww_process *help, const ww_strings *words, size_t first)
{
    for (size_t w = first; w < words->count; w++) {
        char *row = ww_format(" %s%s ", words->at[w], words->at[w][1] == '-' ? "" : ",");

        assert_contains(strstr(help->out.data, "\n\n  "), row);
        free(row);
    }
}

TEST(its_commands_keep_their_options)
{
    static const char *const commands[] = {
        "import --db" FILES,
        "push --url --token --retries --outbox" FILES,
        "export" SOURCE RUNS " --json --dir --csv --samples -b --benchmark -a --axis --policy",
        "check" SOURCE FILES " --base --fail-on --json --markdown --junit --provisional",
        "changes" SOURCE " --id --commit -b --benchmark -d --device --policy --kind --direction"
        " --confidence --state --json --markdown",
        "compare" SOURCE FILES " --floor --fail-on --json --markdown",
        "ab --rounds --max-rounds --timeout --floor --fail-on --reproduce --keep --json --markdown"
        " --device --label --policy-axis --policy-params",
        "query" SOURCE " --json --csv --schema --timeout --max-rows --max-memory",
        "serve --db --listen --allow-host --token --token-file --private --read-token --webhook"
        " --public-url",
        "triage" SOURCE " --commit --note --link --json",
        "runs" SOURCE RUNS " --limit --note --json",
        "backup --db --force",
        "prune --db --older-than --before --dry-run",
        "settings --db -b --benchmark --unset --json",
    };

    for (size_t i = 0; i < WW_COUNT(commands); i++) {
        ww_strings words = {0};

        ww_split(commands[i], ' ', &words);
        assert_help_lists(RUN(0, "warpwatch", words.at[0], "--help"), &words, 1);
        ww_strings_free(&words);
    }
}

TEST(its_harness_keeps_its_options)
{
    ww_strings words = {0};

    ww_split("-l --list -d --device -b --benchmark -a --axis --policy --tunings --tune --budget"
             " --seed --quick --only --shard --db --json --csv --md -q --quiet --commit --branch"
             " --label --rounds --cache --batch-size --stopping-criterion --min-samples --timeout"
             " --target-samples --min-time --max-noise --max-angle --min-r2 --throttle-threshold"
             " --throttle-recovery-delay --kill-after --no-gate --profile --no-batch --version",
             ' ', &words);
    assert_help_lists(RUN(0, "warpwatch-bench", "--help"), &words, 0);
    ww_strings_free(&words);
    /* nvbench's spellings have no rows. */
    RUN(0, "warpwatch-bench", "--devices", "host", "--markdown", "stdout",
        "--disable-blocking-kernel", "--run-once", "--version");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(its_changes_and_triage_stay_also_through_a_new_analysis),
        SANDBOXED(its_settings_and_exclusions_stay),
        SANDBOXED(its_runs_are_known_again),
        SANDBOXED(its_commands_keep_their_options),
        SANDBOXED(its_harness_keeps_its_options),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
