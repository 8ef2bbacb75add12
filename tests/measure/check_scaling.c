/* The CPU time of `check` after one new night of 2,000 series, with 50 nights of history and with
 * 500. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "core/run/stats.h"
#include "server/judge/analysis/analyse.h"
#include "tests/measure/suite.h"

enum {
    SERIES = 2000,
    SHORT_HISTORY = 50,
    LONG_HISTORY = 500,
    SHORT_NIGHTS = 5,
    /* A night costs most just before a window is settled, so these span a whole cycle. */
    LONG_NIGHTS = 25,
    MOST_RATIO = 3,
};

static double seconds_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int store_until(made_suite *suite, const char *path, int nights, bool analyse, ww_err *err)
{
    ww_db *db = ww_db_open(path, WW_DB_CREATE, err);
    int rc = db ? 0 : -1;

    while (!rc && suite->nights < nights)
        rc = store_night(suite, db, err);
    if (!rc && analyse)
        rc = ww_analyse(db, err);
    ww_db_close(db);
    return rc;
}

/* On a fresh connection, as the command has it: it analyses the night and then judges it. */
static int time_check(const char *path, double *seconds, ww_err *err)
{
    double start = seconds_now();
    ww_db *db = ww_db_open(path, WW_DB_EXISTING, err);
    size_t slowdowns;
    bool red;
    int rc = db ? check_night(db, &red, &slowdowns, err) : -1;

    ww_db_close(db);
    *seconds = seconds_now() - start;
    return rc;
}

static int time_nights(made_suite *suite, const char *path, int history, size_t nights,
                       double *median, ww_err *err)
{
    double seconds[LONG_NIGHTS];

    if (store_until(suite, path, history, true, err))
        return -1;
    for (size_t i = 0; i < nights; i++)
        if (store_until(suite, path, suite->nights + 1, false, err) ||
            time_check(path, &seconds[i], err))
            return -1;
    ww_sort(seconds, nights);
    *median = ww_quantile(seconds, nights, 0.5);
    printf("%d nights of history: %.3f s (median of %zu nights, %.3f to %.3f)\n", history, *median,
           nights, seconds[0], seconds[nights - 1]);
    return 0;
}

int main(int argc, char **argv)
{
    made_suite suite = {SERIES, .step_chance = 0.002, .random = {1}};
    double brief, lengthy;
    ww_err err;

    if (argc != 2 || *argv[1] == '-' || !access(argv[1], F_OK)) {
        fputs("usage: measure.check_scaling NEW_DATABASE\n", stderr);
        return 2;
    }
    bool failed = time_nights(&suite, argv[1], SHORT_HISTORY, SHORT_NIGHTS, &brief, &err) ||
                  time_nights(&suite, argv[1], LONG_HISTORY, LONG_NIGHTS, &lengthy, &err);
    free(suite.us);
    if (failed) {
        fprintf(stderr, "%s\n", err.message);
        return 2;
    }
    printf("ratio: %.2f (at most %d wanted)\n", lengthy / brief, MOST_RATIO);
    return lengthy > MOST_RATIO * brief;
}
