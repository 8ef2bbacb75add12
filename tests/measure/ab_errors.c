/* Counts how often `ab` fails unchanged code, and how often it catches a slowdown. Beside its own
 * test it tries the detector of `compare`, which takes the rounds as reruns of two commits. */
#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/options.h"
#include "core/run/metric.h"
#include "server/cli/commands/command.h"
#include "server/drive/ab/pairs.h"
#include "server/drive/ab/rounds.h"
#include "server/formats/files.h"
#include "tests/support/nights.h"

#define FLOOR 0.01

typedef struct {
    int series, trials;
    double noise, drift;
    bool heavy, shuffle, narrow;
} arguments;

static const ww_option options[] = {
    {"series", WW_OPT_INT, offsetof(arguments, series), "N", .initial = "50", .min = 1, .max = 1e5,
     .help = "made-up series"},
    {"noise", WW_OPT_REAL, offsetof(arguments, noise), "PERCENT", .initial = "0.5", .max = 100,
     .help = "the scale of a process's offset"},
    {"heavy", WW_OPT_FLAG, offsetof(arguments, heavy),
     .help = "draw it from t(3), and slow one process in 30 by up to 30%"},
    {"drift", WW_OPT_REAL, offsetof(arguments, drift), "PERCENT", .max = 100,
     .help = "how much slower each process is than the one before"},
    {"shuffle", WW_OPT_FLAG, offsetof(arguments, shuffle),
     .help = "take recorded runs in random order, not in a row from a random one"},
    {"narrow", WW_OPT_FLAG, offsetof(arguments, narrow),
     .help = "measure only what is undecided again, as the harness does"},
    {"trials", WW_OPT_INT, offsetof(arguments, trials), "N", .initial = "2000", .min = 1,
     .max = 1e8, .help = "comparisons for each figure"},
    {0},
};

static const ww_command_line command_line = {
    "measure.ab_errors [options] [FILE...]",
    "The files hold at least 80 runs of unchanged code, each with the same series in the same\n"
    "order. Without them the noise is made up.",
    options};

enum {
    RUNS = WW_AB_SIDES * WW_AB_MAX_ROUNDS_AGAINST
};

/* One series in a comparison. */
typedef struct {
    ww_point sides[WW_AB_SIDES][WW_AB_MAX_ROUNDS_AGAINST];
    int rounds;
} timings;

typedef struct {
    const arguments *args;
    size_t series, run_count;
    ww_level *recorded; /* by run, then by series */
    size_t *order;      /* of the runs */
    ww_random random;
    timings *drawn;
} experiment;

static ww_point draw_point(experiment *job, size_t series, int run)
{
    const arguments *args = job->args;

    if (job->run_count) {
        const ww_level *level = &job->recorded[job->order[run] * job->series + series];

        return (ww_point){0, log(level->value), level->spread, level->round_error};
    }
    double level = (args->heavy ? heavy_noise : normal_noise)(&job->random) * args->noise / 100;
    if (args->heavy && !ww_random_below(&job->random, 30))
        level += log1p(0.3 * ww_random_fraction(&job->random));
    return (ww_point){0, level + run * args->drift / 100, args->noise / 100, NAN};
}

static void order_runs(experiment *job)
{
    size_t first = ww_random_below(&job->random, job->run_count);

    for (size_t i = 0; i < job->run_count; i++) {
        size_t place = job->args->shuffle ? ww_random_below(&job->random, i + 1) : i;

        job->order[i] = job->order[place];
        job->order[place] = (first + i) % job->run_count;
    }
}

/* Slows one series, and returns which. */
static size_t draw(experiment *job, double slowdown)
{
    size_t slowed = ww_random_below(&job->random, job->series);

    order_runs(job);
    for (size_t series = 0; series < job->series; series++) {
        job->drawn[series].rounds = 0;
        for (int run = 0; run < RUNS; run++) {
            int side = ww_ab_side_at(run / 2, run % 2);
            ww_point *point = &job->drawn[series].sides[side][run / 2];

            *point = draw_point(job, series, run);
            point->commit = (size_t)side;
            point->level += series == slowed && side == WW_AB_NEW ? log1p(slowdown) : 0;
        }
    }
    return slowed;
}

/* With `expected`, as `ab --reproduce` does. */
static ww_paired judge(const experiment *job, size_t series, int rounds, double expected)
{
    const timings *of = &job->drawn[series];
    double differences[WW_AB_MAX_ROUNDS_AGAINST];

    for (int i = 0; i < rounds; i++)
        differences[i] = of->sides[WW_AB_NEW][i].level - of->sides[WW_AB_OLD][i].level;
    if (expected)
        return ww_judge_pairs_against(differences, (size_t)rounds, log1p(expected));
    return ww_judge_pairs(differences, (size_t)rounds, &(ww_sensitivity){FLOOR, job->series});
}

static bool fails_ab(const experiment *job, size_t series, int rounds)
{
    ww_paired paired = judge(job, series, rounds, 0);

    return paired.verdict == WW_VERDICT_CONFIRMED && paired.difference > 0;
}

/* Sets the rounds that each series gets. */
static void play(experiment *job)
{
    for (int rounds = WW_AB_ROUNDS;; rounds += 2) {
        bool undecided = false;

        for (size_t series = 0; series < job->series; series++) {
            timings *of = &job->drawn[series];

            if (job->args->narrow && of->rounds && judge(job, series, of->rounds, 0).decided &&
                !fails_ab(job, series, of->rounds))
                continue;
            of->rounds = rounds;
            undecided |= !judge(job, series, rounds, 0).decided;
        }
        if (!undecided || rounds == WW_AB_MAX_ROUNDS)
            return;
    }
}

static bool fails_compare(const experiment *job, size_t series, int rounds)
{
    ww_point points[RUNS];

    for (int i = 0; i < WW_AB_SIDES * rounds; i++)
        points[i] = job->drawn[series].sides[i / rounds][i % rounds];
    ww_difference found = ww_compare_ends(points, (size_t)rounds, WW_AB_SIDES * (size_t)rounds,
                                          &(ww_sensitivity){FLOOR, job->series});
    return found.verdict == WW_VERDICT_CONFIRMED && found.after > found.before;
}

/* Without a slowdown any series counts, and with one only its own. */
static void count_failures(experiment *job, double slowdown)
{
    double trials = job->args->trials, rounds_taken = 0, by_ab = 0, by_compare = 0;

    for (int trial = 0; trial < job->args->trials; trial++) {
        size_t slowed = draw(job, slowdown);
        bool ab = false, compare = false;

        play(job);
        for (size_t series = 0; series < job->series; series++) {
            int rounds = job->drawn[series].rounds;

            rounds_taken += rounds / (double)job->series;
            if (!slowdown || series == slowed) {
                ab |= fails_ab(job, series, rounds);
                compare |= fails_compare(job, series, rounds);
            }
        }
        by_ab += ab;
        by_compare += compare;
    }
    printf("%+.0f%%: ab fails %5.1f%% in %4.1f rounds; the detector in as many %5.1f%%\n",
           100 * slowdown, 100 * by_ab / trials, rounds_taken / trials, 100 * by_compare / trials);
}

/* Half of the steps have the change. */
static void count_wrong_answers(experiment *job, double expected)
{
    double trials = job->args->trials, rounds_taken = 0, wrong = 0, skipped = 0;

    for (int trial = 0; trial < job->args->trials; trial++) {
        bool present = trial % 2;
        size_t series = draw(job, present ? expected : 0);
        int rounds = WW_AB_ROUNDS;
        ww_paired paired = judge(job, series, rounds, expected);

        while (!paired.decided && rounds < WW_AB_MAX_ROUNDS_AGAINST)
            paired = judge(job, series, rounds += 2, expected);
        rounds_taken += rounds;
        skipped += !paired.decided;
        wrong += paired.decided && (paired.verdict == WW_VERDICT_CONFIRMED) != present;
    }
    printf("bisecting %+.1f%%: %.1f%% of steps wrong, %.1f%% undecided, in %.1f rounds\n",
           100 * expected, 100 * wrong / trials, 100 * skipped / trials, rounds_taken / trials);
}

static int take_levels(experiment *job, const ww_runs *runs, ww_err *err)
{
    if (runs->count < RUNS)
        return WW_FAIL(err, "there are only %zu runs", runs->count);
    job->run_count = runs->count;
    job->series = runs->at[0].results.count;
    job->recorded = ww_alloc(runs->count * job->series, sizeof *job->recorded);
    job->order = ww_alloc(runs->count, sizeof *job->order);
    for (size_t run = 0; run < runs->count; run++) {
        if (runs->at[run].results.count != job->series)
            return WW_FAIL(err, "run %zu has other series than the first", run);
        for (size_t series = 0; series < job->series; series++) {
            ww_metrics metrics = ww_result_metrics(&runs->at[run].results.at[series]);

            if (!metrics.count)
                return WW_FAIL(err, "result %zu of run %zu measured nothing", series, run);
            job->recorded[run * job->series + series] = metrics.at[0].level;
            free(metrics.at);
        }
    }
    return 0;
}

static int measure(const arguments *args, const ww_strings *paths, ww_err *err)
{
    ww_files files = {&(ww_file_options){0}, paths, WW_FILES_TO_COMPARE, ww_say};
    experiment job = {args, (size_t)args->series, .random = {1}};
    ww_runs runs = {0};
    bool failed =
        paths->count && (ww_files_read(&files, &runs, err) || take_levels(&job, &runs, err));

    job.drawn = ww_alloc(job.series, sizeof *job.drawn);
    if (!failed) {
        count_failures(&job, 0);
        count_failures(&job, 0.02);
        count_failures(&job, 0.03);
        count_wrong_answers(&job, 0.025);
    }
    ww_runs_free(&runs);
    free(job.recorded);
    free(job.order);
    free(job.drawn);
    return failed ? -1 : 0;
}

int main(int argc, char **argv)
{
    arguments args = {0};
    ww_strings paths = {0};
    ww_err err;
    int rc = ww_options_parse(&command_line, argc, argv, &args, &paths, &err);

    if (!rc)
        rc = measure(&args, &paths, &err);
    if (rc < 0)
        fprintf(stderr, "%s\n", err.message);
    ww_strings_free(&paths);
    return rc < 0 ? 2 : 0;
}
