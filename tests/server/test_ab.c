/* `warpwatch ab` on made-up benchmarks, whose times are their arguments. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "tests/support/reports.h"

/* `./fake NAME TIME...` prints a run with the next of the times, over and over, and notes the call.
 * A word instead of a time is the status. */
static const char fake[] =
    "#!/bin/sh\n"
    "name=$1; shift; printf %s $name >> order\n"
    "shift $((($(tr -cd $name < order | wc -c) - 1) % $#))\n"
    "case $1 in\n"
    "[0-9]*) result='\"samples_ns\": ['$1,$1,$1']' ;;\n"
    "*) result='\"status\": \"'$1'\", \"message\": \"at 7\"' ;;\n"
    "esac\n"
    "echo '{\"format\": \"warpwatch-run/1\", \"started_at\": \"2026-03-01T02:00:00Z\",'\n"
    "echo '\"id\": \"same\", \"commit\": {\"sha\": \"c1\", \"dirty\": true},'\n"
    "echo '\"device\": {\"name\": \"'${MODEL-H100}'\", \"uuid\": \"'${CARD-GPU-1}'\"},'\n"
    "echo '\"results\": [{\"benchmark\": \"scan\", \"axes\": {\"T\": \"I32\"},' $MORE $result "
    "'}]}'\n"
    "case $1 in wrong | crashed) exit 1 ;; esac\n";

static int enter(void **state)
{
    if (sandbox_enter(state))
        return -1;
    write_file("fake", fake);
    return chmod("fake", 0755);
}

/* Gives the program, and not the next sandbox, a folder of its own for temporary files. */
#define WITH_TMPDIR(name, ...)                                                                     \
    ARGV("sh", "-c", "mkdir -p \"$0\" && TMPDIR=$PWD/$0 exec \"$WW_BIN/warpwatch\" ab \"$@\"",     \
         name, __VA_ARGS__)

static const char *contents(const char *path)
{
    return ww_buf_text(&RUN(0, "cat", path)->out);
}

static int64_t rounds_of(const json_t *report)
{
    return json_integer_value(json_object_get(report, "rounds"));
}

static void assert_refused(const char *old, const char *new, const char *message)
{
    const ww_process *ab = RUN(2, "warpwatch", "ab", old, new);

    assert_int_equal(ab->out.size, 0);
    assert_contains(ab->err.data, message);
}

TEST(passes_equal_builds_after_four_rounds_in_a_balanced_order)
{
    const json_t *report = ASK(0, "ab", "./fake A 1000 1001", "./fake B 1001 1000 999");

    assert_string_equal(columns(report, "series", "benchmark,verdict"), "scan|same");
    assert_int_equal(rounds_of(report), 4);
    assert_string_equal(contents("order"), "ABBAABBA");
    assert_string_equal(ww_buf_text(&RUN(0, "ls")->out), "fake\norder\n");
}

TEST(fails_and_reproduces_a_slowdown_of_the_slowest_samples_alone)
{
    const char *even = "./fake A 1000,1000,1000,1000,1000,1000,1000,1000,1000,1000";
    const char *uneven = "./fake B 1000,1000,1000,1000,1000,1000,1000,1000,1000,90000";

    write_file("change.json", RUN(1, "warpwatch", "ab", even, uneven, "--json")->out.data);
    assert_changes(ASK(1, "ab", "--reproduce", "change.json", even, uneven), "tail", "true");
    RUN(0, "warpwatch", "ab", "--reproduce", "change.json", even, even);
    RUN(0, "warpwatch", "ab", uneven, even);
}

TEST(fails_a_slowdown_and_names_its_cause)
{
    const char *old = "MORE='\"policy_params\": {\"stages\": 3},' ./fake A 1000 1001";
    const char *new = "MORE='\"policy_params\": {\"stages\": 1},' ./fake B 1031 1030";
    const json_t *report = ASK(1, "ab", old, new);

    assert_changes(report, "direction,confidence,cause", "slower|confirmed|policy");
    assert_float_equal(json_number_value(first_change(report, "change")), 0.03, 0.001);
    assert_string_equal(ww_json_member(json_object_get(report, "base"), "command"), old);
    assert_contains(RUN(1, "warpwatch", "ab", old, new)->out.data, "stages: 3 → 1");
    assert_contains(RUN(1, "warpwatch", "ab", "--markdown", old, new)->out.data, "**1 regression");
    assert_changes(ASK(0, "ab", "--floor", "5%", old, new), "kind", "");
    assert_changes(ASK(0, "ab", new, old), "direction", "faster");
    assert_changes(ASK(1, "ab", "MORE='\"code_hash\": \"a\",' ./fake A 1000",
                       "MORE='\"code_hash\": \"b\",' ./fake B 1100"),
                   "cause", "code");
}

TEST(takes_no_steady_drift_for_a_change)
{
    const json_t *report = ASK(0, "ab", "--rounds", "4", "./fake A 1000 1030 1040 1070",
                               "./fake B 1010 1020 1050 1060");

    assert_float_equal(json_number_value(json_object_get(
                           json_array_get(json_object_get(report, "series"), 0), "change")),
                       0, 0.0005);
}

TEST(goes_on_only_while_a_series_is_undecided)
{
    const char *old = "./fake A 1000", *new = "./fake B 1020 1040";
    const json_t *report = ASK(1, "ab", old, new);

    assert_int_equal(rounds_of(report), 6);
    assert_changes(ASK(0, "ab", "--rounds", "4", old, new), "confidence", "provisional");
    ASK(1, "ab", "--rounds", "4", "--fail-on", "provisional", old, new);

    report = ASK(3, "ab", "--max-rounds", "6", old, "./fake B 800 1300");
    assert_int_equal(rounds_of(report), 6);
    assert_contains(columns(report, "not_judged", "reason"), "too noisy to tell (+2.0% ± 32");
}

TEST(shows_a_doubled_time_even_after_two_rounds)
{
    write_file("suite", "echo [ $(./fake \"$@\"), $(./fake S 500 | sed s/scan/sort/) ]\n");
    assert_changes(ASK(0, "ab", "--rounds", "2", "sh suite A 1000", "sh suite B 1930 2070"),
                   "benchmark,confidence", "scan|provisional");
}

TEST(lets_one_disturbed_process_neither_make_nor_hide_a_change)
{
    const char *old = "./fake A 1000 1001";

    assert_changes(ASK(0, "ab", old, "./fake B 1000 1500 1000 1001 1000 999 1000 1000"), "kind",
                   "");
    assert_changes(ASK(1, "ab", old, "./fake B 1030 1500 1030 1031 1030 1029 1030 1030"),
                   "direction", "slower");
}

TEST(lets_no_peer_or_ceiling_decide)
{
    setenv("MORE", "\"role\": \"peer\",", true);
    assert_int_equal(rounds_of(ASK(0, "ab", "./fake A 1000", "./fake B 1020 1040")), 4);
    assert_changes(ASK(0, "ab", "./fake A 1000", "./fake B 2000"), "role", "peer");
    unsetenv("MORE");

    write_file("suite", "echo [ $(./fake \"$@\"), $(MORE='\"role\": \"ceiling\",' ./fake C 500 |\n"
                        "    sed s/scan/copy/) ]\n");
    assert_string_equal(
        columns(ASK(3, "ab", "--rounds", "2", "sh suite A 1000", "sh suite B 800 1300"), "series",
                "benchmark"),
        "copy");
}

TEST(counts_a_new_failure_even_if_it_comes_and_goes)
{
    assert_changes(ASK(1, "ab", "./fake A 1000", "./fake B wrong"), "kind,status,message",
                   "failure|wrong|at 7");
    assert_changes(ASK(1, "ab", "--max-rounds", "6", "./fake A 1000", "./fake C crashed 1000 1000"),
                   "kind,status", "failure|crashed");
    assert_changes(ASK(0, "ab", "./fake D 1000 1000 1000 1000 crashed", "./fake E crashed 1000"),
                   "kind", "");
    assert_string_equal(
        columns(ASK(3, "ab", "./fake A wrong", "./fake B wrong"), "not_judged", "reason"),
        "wrong: at 7");
    assert_string_equal(
        columns(ASK(3, "ab", "./fake A wrong", "./fake B 1000"), "not_judged", "reason"),
        "it fails only in the old build");
}

TEST(fails_a_series_that_is_added_broken)
{
    const char *added = "./fake B wrong | sed s/scan/sort/";

    assert_changes(ASK(1, "ab", "./fake A 1000", added), "benchmark,kind,status,before_ns",
                   "sort|failure|wrong|null");
    assert_contains(RUN(1, "warpwatch", "ab", "./fake A skipped", "./fake B crashed")->out.data,
                    "1 regression");
}

TEST(lists_what_only_one_side_measures)
{
    const json_t *report = ASK(3, "ab", "./fake A 1000", "./fake B 1000 | sed s/scan/sort/");

    assert_string_equal(columns(report, "missing", "benchmark"), "scan");
    assert_string_equal(columns(report, "not_judged", "benchmark"), "sort");
}

TEST(passes_a_removed_series_but_not_a_newly_skipped_one)
{
    const char *one = "./fake A 1000";

    write_file("two", "echo [ $(./fake B 1000), $(MORE=$2 ./fake S $1 | sed s/scan/sort/) ]\n");
    assert_contains(RUN(0, "warpwatch", "ab", "sh two 500", one)->out.data,
                    "1 series judged, 1 missing.");
    RUN(3, "warpwatch", "ab", "sh two 500", "sh two skipped");
    RUN(1, "warpwatch", "ab", "sh two 500", "./fake A 2000");
    RUN(0, "warpwatch", "ab", "sh two skipped", "sh two skipped");
    RUN(0, "warpwatch", "ab", "sh two 500 '\"role\":\"peer\",'",
        "sh two skipped '\"role\":\"peer\",'");
    RUN(0, "warpwatch", "ab", one, "sh two 500");
}

#define ON_TWO_CARDS(name, times)                                                                  \
    "echo [ $(./fake " name " 1000), $(MODEL=H200 CARD=GPU-2 ./fake " name " " times ") ]"

TEST(judges_each_card_by_itself)
{
    const json_t *report = ASK(1, "ab", ON_TWO_CARDS("A", "500"), ON_TWO_CARDS("B", "600"));

    assert_string_equal(columns(report, "series", "device,verdict"), "H100|same\nH200|slower");
}

/* The harness reads the variable as its --only. */
TEST(spends_further_rounds_on_the_undecided_series_alone)
{
    write_file("suite", "[ \"$WARPWATCH_ONLY\" ] && ! grep -q sort \"$WARPWATCH_ONLY\" ||\n"
                        "    sort=\"$(./fake S 500 | sed s/scan/sort/),\"\n"
                        "echo [ $sort $(./fake \"$@\") ]\n");
    const ww_process *ab = RUN(1, "warpwatch", "ab", "sh suite A 1000", "sh suite B 1020 1040");

    assert_contains(ab->out.data, "4 to 6 interleaved rounds");
    assert_string_equal(contents("order"), "SASBSBSASASBSBSAABBA");
}

TEST(refuses_another_card_at_once)
{
    assert_refused("./fake A 1000", "CARD=GPU-2 ./fake B 1000",
                   "on 'H100' (GPU-1), but in round 1 the new command measured on 'H100' (GPU-2)");
    assert_string_equal(contents("order"), "AB");
    assert_refused("./fake A 1000", "MODEL=H200 ./fake B 1000", "'H200'");
    assert_refused(ON_TWO_CARDS("A", "1000"), "./fake B 1000",
                   "only the old command measured on 'H200'");
}

TEST(gives_a_file_that_is_safe_in_any_quotes)
{
    const char *old = "echo noise; ./fake A 1000 > \"{out}\"";
    const char *new = "out=B; sh -c './fake '${out}' 1000 > {out}'";

    assert_null(
        strstr(run_program(0, WITH_TMPDIR("it's a $(folder)", old, new))->out.data, "\nnoise"));
    run_program(0, WITH_TMPDIR("tmp", old, "./fake B 1000 > \"$WARPWATCH_JSON\""));
    assert_int_equal(rmdir("tmp"), 0);
}

TEST(says_what_went_wrong_with_a_command)
{
    const char *good = "./fake A 1000";

    assert_refused(good, "seq 100; echo no driver >&2; exit 4",
                   "| 100\nwarpwatch: the new command's standard error ends with:\n"
                   "warpwatch:   | no driver\n");
    assert_refused(good, "./fake B 1000; exit 1", "failed in round 1: it exited with 1");
    assert_refused("./absent", good, "the old command, './absent', failed in round 1: it exited");
    assert_refused(good, "kill -KILL $$", "a signal ended it");
    assert_refused(good, "echo 12 ms", "'--benchmark_out={out}' for Google Benchmark");
    assert_refused(good, "./fake B 1000 > b.json", "add '&& mv FILE {out}'");
    assert_refused(good, "b.json", "'warpwatch compare' takes files");
    assert_refused(good, "echo built; cat b.json", "print nothing but the results there");
    assert_refused(good, ": > {out}", "its filter matched nothing");
    assert_refused(good, "true {out}", "it wrote nothing to {out}");
    assert_refused(good, "echo '{\"a\": 1}'", "unknown format");
    assert_contains(RUN(2, "warpwatch", "ab", "--timeout", "1", "sleep 600", good)->err.data,
                    "still running after 1 s");
}

TEST(refuses_bad_options_before_it_measures)
{
    const char *good = "./fake A 1000";

    assert_contains(RUN(2, "warpwatch", "ab", "./fake", "A", "1000")->err.data, "each in quotes");
    RUN(2, "warpwatch", "ab", "--json", "--markdown", good, good);
    RUN(2, "warpwatch", "ab", "--rounds", "6", "--max-rounds", "4", good, good);
    RUN(2, "warpwatch", "ab", "--fail-on", "open", good, good);
    RUN(2, "warpwatch", "ab", "--label", "Cuda", good, good);
    RUN(2, "warpwatch", "ab", "--policy-params", "absent.json", good, good);
    assert_contains(RUN(2, "warpwatch", "ab", "--keep", ".", good, good)->err.data, "not empty");
    assert_false(ww_file_has_bytes("order"));
}

/* The pipe ends only once every process that inherited it has. */
TEST(ends_its_children_and_cleans_up_when_interrupted)
{
    ww_process ab;

    assert_int_equal(mkfifo("alive", 0600), 0);
    start_program(WITH_TMPDIR("tmp", "exec 3> alive; sleep 600 & echo >&3; wait", "true"), &ab);
    FILE *alive = fopen("alive", "r");
    assert_int_equal(fgetc(alive), '\n');
    kill(ab.pid, SIGTERM);
    assert_int_equal(fgetc(alive), EOF);
    fclose(alive);
    assert_int_equal(ww_process_finish(&ab, &(ww_err){0}), 0);
    assert_int_equal(ab.status, 128 + SIGTERM);
    assert_int_equal(rmdir("tmp"), 0);
    ww_process_free(&ab);
}

TEST(keeps_runs_that_other_commands_can_read)
{
    const ww_process *ab = RUN(0, "warpwatch", "ab", "--keep", "my runs/1", "./fake A 1000",
                               "echo 'warning: hot' >&2; ./fake B 1000");
    const char *warning = strstr(ab->err.data, "new: warning: hot");

    assert_non_null(warning);
    assert_null(strstr(warning + 1, "new: warning: hot"));
    assert_string_equal(contents("my runs/1/new-04.stderr"), "warning: hot\n");
    RUN(0, "warpwatch", "compare", "my runs/1/old-01.json", "my runs/1/new-04.json");
}

TEST(makes_a_remark_on_the_files_only_once)
{
    const char *table = "echo 'n,time (us)'; echo 8,30";
    const char *said = RUN(0, "warpwatch", "ab", table, table)->err.data;
    const char *remark = strstr(said, "as axes");

    assert_non_null(remark);
    assert_null(strstr(remark + 1, "as axes"));
}

/* Its times are real, so any verdict will do. */
TEST(runs_the_harness_as_it_is_and_records_nothing)
{
    const char *bench = "\"$WW_BIN/warpwatch-bench\" -d host -b rle_encode -a T=I32 -a Elements=64 "
                        "-a MaxSegSize=2 --policy default --quick --rounds 1";

    setenv("WARPWATCH_DB", "nightly.db", true);
    const json_t *report = ASK(0, "ab", "--rounds", "3", "--floor", "1000%", bench, bench);
    assert_int_equal(rounds_of(report), 3);
    assert_string_equal(ww_buf_text(&RUN(0, "ls")->out), "fake\n");
}

TEST(finds_how_to_ask_nvbench_and_google_benchmark_for_a_file)
{
    const char *gbench = "cp \"$WW_SOURCE/tests/fixtures/gbench/rows.json\" \"$BENCHMARK_OUT\"";

    write_file("nvbench", "from=$WW_SOURCE/tests/fixtures/nvbench/tags.json\n"
                          "echo '# Benchmark Results'\n"
                          "[ \"$1\" = --jsonbin ] || exit 0\n"
                          "sed \"$EDIT\" \"$from\" > $2; cp -r \"$from-bin\" $2-bin\n"
                          "chmod -R u+w $2-bin\n");
    assert_contains(columns(ASK(0, "ab", "sh nvbench", "sh nvbench"), "series", "verdict"), "same");
    assert_refused("sh nvbench", "EDIT='s/\": 3,/\": 1,/' sh nvbench", "'NVIDIA H200' (device 1)");
    assert_contains(columns(ASK(0, "ab", gbench, gbench), "series", "verdict"), "same");
}

static void write_known(const char *members)
{
    char *text = ww_format("{'changes': [{'benchmark': 'scan', 'policy': 'default', 'device': "
                           "'H200', %s}]}",
                           members);

    write_json("known.json", text);
    free(text);
}

#define LABELLED "'axes': {'T': 'I32', 'Cuda': '12'}, "
#define REPRODUCE(status, new)                                                                     \
    RUN(status, "warpwatch", "ab", "--reproduce", "known.json", "--max-rounds", "4",               \
        "./fake A 1000", new)

TEST(decides_against_the_size_of_a_known_change)
{
    write_known(LABELLED "'kind': 'step', 'change': 0.2");
    assert_contains(REPRODUCE(1, "./fake B 1150")->out.data, "has the change of +20.0%");
    assert_contains(REPRODUCE(0, "./fake B 1050")->out.data, "does not have");
    REPRODUCE(0, "./fake B 800");
    REPRODUCE(3, "./fake B 1000 1200");
    REPRODUCE(3, "./fake B crashed");

    write_known(LABELLED "'kind': 'step', 'change': -0.2");
    REPRODUCE(1, "./fake B 800");
    REPRODUCE(0, "./fake B 1200");

    write_known(LABELLED "'kind': 'failure'");
    REPRODUCE(1, "./fake B wrong");
    REPRODUCE(0, "./fake B 2000");
    RUN(3, "warpwatch", "ab", "--reproduce", "known.json", "./fake A 1000 wrong",
        "./fake B 1000 wrong");
}

TEST(narrows_the_harness_to_the_series_of_a_known_change)
{
    const char *bench = "\"$WW_BIN/warpwatch-bench\" -d host --quick --rounds 1";

    write_json("known.json",
               "{'changes': [{'benchmark': 'rle_encode', 'policy': 'lookback', 'kind': 'failure', "
               "'axes': {'T': 'I32', 'Elements': '70', 'MaxSegSize': '3', 'Cuda': '12'}}]}");
    RUN(0, "warpwatch", "ab", "--reproduce", "known.json", "--rounds", "2", "--keep", "kept", bench,
        bench);
    RUN(0, "warpwatch", "import", "kept/new-02.json");
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT policy FROM results WHERE policy != 'copy'"),
                        "lookback");
}

TEST(refuses_a_known_change_that_it_cannot_try)
{
    write_known("'axes': {'T': 'I64'}, 'kind': 'failure'");
    assert_contains(REPRODUCE(2, "./fake B 1000")->err.data, "'scan T=I64'");
    write_known("'axes': {'T': 'I32', 'Cache': 'hot'}, 'kind': 'failure'");
    assert_contains(REPRODUCE(2, "./fake B 1000")->err.data, "do not measure");
    write_known(LABELLED "'kind': 'outpaced'");
    assert_contains(REPRODUCE(2, "./fake B 1000")->err.data, "between two policies");
    write_known("'axes': {'T': 32}, 'kind': 'failure'");
    REPRODUCE(2, "./fake B 1000");
    write_json("known.json", "{'changes': []}");
    assert_contains(REPRODUCE(2, "./fake B 1000")->err.data, "it lists 0 changes");
}

#define WITH_FAKE(test) cmocka_unit_test_setup_teardown(test, enter, sandbox_leave)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FAKE(passes_equal_builds_after_four_rounds_in_a_balanced_order),
        WITH_FAKE(fails_a_slowdown_and_names_its_cause),
        WITH_FAKE(fails_and_reproduces_a_slowdown_of_the_slowest_samples_alone),
        WITH_FAKE(takes_no_steady_drift_for_a_change),
        WITH_FAKE(goes_on_only_while_a_series_is_undecided),
        WITH_FAKE(shows_a_doubled_time_even_after_two_rounds),
        WITH_FAKE(lets_one_disturbed_process_neither_make_nor_hide_a_change),
        WITH_FAKE(lets_no_peer_or_ceiling_decide),
        WITH_FAKE(counts_a_new_failure_even_if_it_comes_and_goes),
        WITH_FAKE(fails_a_series_that_is_added_broken),
        WITH_FAKE(lists_what_only_one_side_measures),
        WITH_FAKE(passes_a_removed_series_but_not_a_newly_skipped_one),
        WITH_FAKE(judges_each_card_by_itself),
        WITH_FAKE(spends_further_rounds_on_the_undecided_series_alone),
        WITH_FAKE(refuses_another_card_at_once),
        WITH_FAKE(gives_a_file_that_is_safe_in_any_quotes),
        WITH_FAKE(says_what_went_wrong_with_a_command),
        WITH_FAKE(refuses_bad_options_before_it_measures),
        WITH_FAKE(ends_its_children_and_cleans_up_when_interrupted),
        WITH_FAKE(keeps_runs_that_other_commands_can_read),
        WITH_FAKE(makes_a_remark_on_the_files_only_once),
        WITH_FAKE(runs_the_harness_as_it_is_and_records_nothing),
        WITH_FAKE(finds_how_to_ask_nvbench_and_google_benchmark_for_a_file),
        WITH_FAKE(decides_against_the_size_of_a_known_change),
        WITH_FAKE(narrows_the_harness_to_the_series_of_a_known_change),
        WITH_FAKE(refuses_a_known_change_that_it_cannot_try),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
