/* Scores detection on recorded GPU noise. Histories of nights are cut from the recordings, steps
 * are planted in about half of the series, and every night is stored and checked. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/options.h"
#include "server/judge/reports/report.h"
#include "tests/measure/planted.h"

enum {
    NEAR = 2, /* a report this many commits from a planted step still matches it */
};

typedef struct {
    int first_seed, seeds;
} arguments;

static const ww_option options[] = {
    {"first-seed", WW_OPT_INT, offsetof(arguments, first_seed), "N", .initial = "1", .max = 1e9,
     .help = "of the planted steps"},
    {"seeds", WW_OPT_INT, offsetof(arguments, seeds), "N", .initial = "10", .min = 1, .max = 1e4,
     .help = "how many; each makes four histories"},
    {0},
};

static const ww_command_line command_line = {
    "measure.detection [options] CARD SAME_MODEL OTHER_MODEL",
    "Takes the recordings in tests/measure/noise, and exits with 1 if a target is missed.",
    options};

typedef struct {
    double planted, reported, found, exact, slowdowns, listed_at_once, confirmed_in_two;
    double nights, false_alarm_nights, false_failure_nights, unclear_nights;
} tally;

static step read_change(const planted_history *history, const json_t *change)
{
    return (step){planted_series_index(history, change), atoi(ww_json_member(change, "commit") + 1),
                  ww_json_is(change, "direction", "slower") ? 2 : 0.5};
}

static const step *find_near(const steps *among, step wanted)
{
    for (const step *other = among->at; other < among->at + among->count; other++)
        if (other->series == wanted.series && (other->factor > 1) == (wanted.factor > 1) &&
            abs(other->night - wanted.night) <= NEAR)
            return other;
    return NULL;
}

/* Counts the slowdowns in `report` that are not yet in `raised`, and adds them. Returns whether one
 * was never planted. `in_time` counts the true ones that are on time: listed at once, or confirmed
 * by the second night. */
static bool note_alarms(const planted_history *history, const json_t *report, int night,
                        bool confirmed_only, steps *raised, double *in_time)
{
    int delay = confirmed_only ? 1 : 0;
    bool is_false = false;
    json_t *change;
    size_t i;

    json_array_foreach (json_object_get(report, "changes"), i, change) {
        step alarm = read_change(history, change);

        if (alarm.factor < 1 || find_near(raised, alarm) ||
            (confirmed_only && !ww_json_is(change, "confidence", "confirmed")))
            continue;
        const step *real = find_near(&history->steps, alarm);
        is_false |= !real;
        *in_time += real && night <= real->night + delay;
        *WW_PUSH(raised) = alarm;
    }
    return is_false;
}

static bool is_too_unclear_to_pass(const json_t *report)
{
    json_t *series;
    size_t i;

    json_array_foreach (json_object_get(report, "not_judged"), i, series)
        if (strstr(ww_json_member(series, "reason"), WW_TOO_SLOW_TO_PASS))
            return true;
    return false;
}

static int replay(const planted_history *history, ww_db *db, tally *total, ww_err *err)
{
    steps listed = {0}, confirmed = {0};
    int rc = 0;

    for (int night = 0; night < NIGHTS && !rc; night++) {
        rc = ww_db_add_runs(db, &(ww_runs){&history->runs.at[night], 1}, NULL, err);
        if (rc || night < FIRST_JUDGED_NIGHT)
            continue;
        json_t *report = ww_check(db, &(ww_check_request){0}, err);
        rc = report ? 0 : -1;
        total->nights++;
        total->unclear_nights += is_too_unclear_to_pass(report);
        total->false_alarm_nights +=
            note_alarms(history, report, night, false, &listed, &total->listed_at_once);
        total->false_failure_nights +=
            note_alarms(history, report, night, true, &confirmed, &total->confirmed_in_two);
        json_decref(report);
    }
    free(listed.at);
    free(confirmed.at);
    return rc;
}

static int score_changes(const planted_history *history, ww_db *db, tally *total, ww_err *err)
{
    json_t *changes = ww_db_list_changes(db, &(ww_change_filter){0}, err), *change;
    steps reported = {0};
    size_t i;

    if (!changes)
        return -1;
    json_array_foreach (changes, i, change)
        *WW_PUSH(&reported) = read_change(history, change);
    for (i = 0; i < history->steps.count; i++) {
        const step *real = &history->steps.at[i], *found = find_near(&reported, *real);

        total->found += found != NULL;
        total->exact += found && found->night == real->night;
        total->slowdowns += real->factor > 1;
    }
    total->planted += (double)history->steps.count;
    total->reported += (double)reported.count;
    free(reported.at);
    json_decref(changes);
    return 0;
}

static int score(json_t **cards, size_t count, ww_random *random, tally *total, ww_err *err)
{
    planted_history history = plant_history(cards, count, random);
    ww_db *db = ww_db_open_in_memory(err);
    bool failed =
        !db || replay(&history, db, total, err) || score_changes(&history, db, total, err);

    ww_db_close(db);
    planted_history_free(&history);
    return failed ? -1 : 0;
}

/* Returns whether a target is missed. */
static bool print_figures(const tally *total)
{
    const struct {
        const char *name;
        double value, target;
        bool at_least;
    } figures[] = {
        {"F1 of the final changes", 2 * total->found / (total->planted + total->reported), 0.98,
         true},
        {"found steps on the very commit", total->exact / total->found, 0.96, true},
        {"slowdowns listed on their first night", total->listed_at_once / total->slowdowns, 0.7,
         true},
        {"slowdowns confirmed by their second", total->confirmed_in_two / total->slowdowns, 0.8,
         true},
        {"nights with a new false alarm", total->false_alarm_nights / total->nights, 0.03},
        {"nights with a new false failure", total->false_failure_nights / total->nights, 0.01},
    };
    bool missed = false;

    for (size_t i = 0; i < WW_COUNT(figures); i++) {
        printf("%-40s%.3f  (at %s %g)\n", figures[i].name, figures[i].value,
               figures[i].at_least ? "least" : "most", figures[i].target);
        missed |= figures[i].at_least ? figures[i].value < figures[i].target
                                      : figures[i].value > figures[i].target;
    }
    printf("%-40s%.3f\n", "nights too noisy to pass", total->unclear_nights / total->nights);
    return missed;
}

static int measure(const arguments *args, const ww_strings *paths, ww_err *err)
{
    /* One history for each card, and one that hops between the first two. */
    static const size_t pools[][2] = {{0, 1}, {1, 1}, {2, 1}, {0, 2}};
    json_t *cards[3] = {0};
    tally total = {0};
    int rc = paths->count == WW_COUNT(cards) ? 0 : WW_FAIL(err, "usage: %s", command_line.usage);

    for (size_t i = 0; i < WW_COUNT(cards) && !rc; i++)
        rc = (cards[i] = read_recording(paths->at[i], err)) ? 0 : -1;
    for (int seed = args->first_seed; seed < args->first_seed + args->seeds && !rc; seed++) {
        ww_random random = {(uint64_t)seed};

        for (size_t i = 0; i < WW_COUNT(pools) && !rc; i++)
            rc = score(&cards[pools[i][0]], pools[i][1], &random, &total, err);
    }
    for (size_t i = 0; i < WW_COUNT(cards); i++)
        json_decref(cards[i]);
    return rc ? rc : print_figures(&total);
}

int main(int argc, char **argv)
{
    arguments args = {0};
    ww_strings paths = {0};
    ww_err err;
    int rc = ww_options_parse(&command_line, argc, argv, &args, &paths, &err);

    if (rc == WW_OPTIONS_HELPED)
        return 0;
    rc = rc ? -1 : measure(&args, &paths, &err);
    ww_strings_free(&paths);
    if (rc < 0)
        fprintf(stderr, "%s\n", err.message);
    return rc < 0 ? 2 : rc;
}
