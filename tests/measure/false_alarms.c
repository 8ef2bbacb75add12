/* Counts the nights on which `check` raises a regression although nothing has changed. */
#include <stdlib.h>

#include "core/base/options.h"
#include "tests/measure/suite.h"

typedef struct {
    int series, nights, seed;
} arguments;

static const ww_option options[] = {
    {"series", WW_OPT_INT, offsetof(arguments, series), "N", .initial = "2000", .min = 1,
     .max = 1e6, .help = "unchanged series"},
    {"nights", WW_OPT_INT, offsetof(arguments, nights), "N", .initial = "500", .min = 2, .max = 1e5,
     .help = "nights to judge"},
    {"seed", WW_OPT_INT, offsetof(arguments, seed), "N", .initial = "1", .max = 1e9,
     .help = "of the noise"},
    {0},
};

static const ww_command_line command_line = {
    "measure.false_alarms [options]", "Exits with 1 if more than one night in 100 turns red.",
    options};

static int count_red_nights(const arguments *args, ww_db *db, ww_err *err)
{
    made_suite suite = {(size_t)args->series, .random = {(uint64_t)args->seed}};
    size_t listed = 0;
    int red_nights = 0;
    bool failed = store_night(&suite, db, err);

    for (int night = 1; night <= args->nights && !failed; night++) {
        size_t slowdowns = 0;
        bool red = false;

        failed = store_night(&suite, db, err) || check_night(db, &red, &slowdowns, err);
        if (red)
            printf("night %d is red\n", night);
        red_nights += red;
        listed += slowdowns;
    }
    free(suite.us);
    if (failed)
        return -1;
    printf(
        "%d series: %d of %d nights newly red; %.2f new slowdowns listed a night, provisional ones "
        "included\n",
        args->series, red_nights, args->nights, (double)listed / args->nights);
    return 100 * red_nights > args->nights;
}

int main(int argc, char **argv)
{
    arguments args = {0};
    ww_err err;
    int rc = ww_options_parse(&command_line, argc, argv, &args, NULL, &err);

    if (rc == WW_OPTIONS_HELPED)
        return 0;
    ww_db *db = rc ? NULL : ww_db_open_in_memory(&err);
    rc = db ? count_red_nights(&args, db, &err) : -1;
    ww_db_close(db);
    if (rc < 0)
        fprintf(stderr, "%s\n", err.message);
    return rc < 0 ? 2 : rc;
}
