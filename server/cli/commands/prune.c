/* warpwatch prune */
#include "server/store/prune.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/timestamp.h"
#include "server/cli/commands/command.h"

enum {
    SECONDS_A_DAY = 86400,
    MOST_DAYS = 36500,
};

typedef struct {
    const char *db, *older_than, *before;
    bool dry_run;
} prune_args;

static const ww_option options[] = {
    WW_DB_OPTION(prune_args),
    {"older-than", WW_OPT_TEXT, offsetof(prune_args, older_than), "DAYS",
     .help = "of runs that started more than this many days ago"},
    {"before", WW_OPT_TEXT, offsetof(prune_args, before), "DAY",
     .help = "of runs that started before this day (2026-03-01, in UTC) or moment"},
    {"dry-run", WW_OPT_FLAG, offsetof(prune_args, dry_run), .help = "only say what would go"},
    {0},
};

static const ww_command_line command_line = {
    "warpwatch prune [options] (--older-than DAYS | --before DAY)",
    "Deletes the raw samples of old runs for good, and shrinks the file. Their statistics, trends\n"
    "and changes stay. Harnesses and servers may go on using the database.",
    options,
};

/* Reads "90" or "90d". The caller frees `bound`. */
static int parse_age(const char *text, char **bound, ww_err *err)
{
    size_t length = strlen(text);
    char *number = ww_strndup(text, length - (text[length - 1] == 'd'));
    int64_t days;
    bool valid = ww_parse_int(number, &days) && days >= 0 && days <= MOST_DAYS;

    free(number);
    if (!valid)
        return WW_FAIL(err, "--older-than: '%.80s' is not a number of days from 0 to %d", text,
                       MOST_DAYS);
    /* Starts are cut to the second, so one of this very second lies in the past too. */
    *bound = ww_timestamp_format(time(NULL) + 1 - days * SECONDS_A_DAY);
    return 0;
}

static int prune(const prune_args *args, const char *before, ww_err *err)
{
    ww_db *db = ww_open_local(args->db, WW_DB_EXISTING, err);
    ww_pruned pruned = {0};
    int rc = db ? ww_db_prune(db, before, args->dry_run, &pruned, err) : -1;
    size_t runs = (size_t)pruned.runs, results = (size_t)pruned.results;

    ww_db_close(db);
    if (runs)
        ww_say("%s the samples of %zu result%s in %zu run%s from before %s: %.1f MB",
               args->dry_run ? "would drop" : "dropped", results, ww_plural(results), runs,
               ww_plural(runs), before, (double)pruned.bytes / 1e6);
    else if (!rc)
        ww_say("no run from before %s has samples", before);
    return rc;
}

int ww_command_prune(int argc, char **argv, ww_err *err)
{
    prune_args args = {0};
    char *before = NULL;
    int parsed = ww_options_parse(&command_line, argc, argv, &args, NULL, err);

    if (parsed)
        return ww_exit_after_options(parsed);
    if (!args.older_than == !args.before)
        return WW_FAIL(err, "give either --older-than DAYS or --before DAY");
    if (args.before ? ww_timestamp_parse_bound(args.before, &before, err)
                    : parse_age(args.older_than, &before, err))
        return -1;
    int code = prune(&args, before, err);
    free(before);
    return code;
}
