#include "core/run/shard.h"

#include <string.h>

#define TASK(what) "SLURM_ARRAY_TASK_" what

enum {
    MAX_SHARDS = 10000,
    UNSET = -1,
};

/* Leaves `value` alone if the variable is unset. */
static int read_number(const char *name, int64_t least, int64_t *value, ww_err *err)
{
    const char *text = ww_getenv(name);

    if (text && (!ww_parse_int(text, value) || *value < least || *value > UINT32_MAX))
        return WW_FAIL(err, "$%s must be a whole number from %d, not '%.80s'", name, (int)least,
                       text);
    return 0;
}

/* A task cannot tell its place in an array whose numbers are not evenly spaced. */
static int read_slurm_task(ww_shard *shard, ww_err *err)
{
    int64_t id = 0, first = 0, step = 1, last = UNSET, count = UNSET;

    if (!ww_getenv(TASK("ID")))
        return 0;
    if (read_number(TASK("ID"), 0, &id, err) || read_number(TASK("MIN"), 0, &first, err) ||
        read_number(TASK("MAX"), first, &last, err) || read_number(TASK("STEP"), 1, &step, err) ||
        read_number(TASK("COUNT"), 1, &count, err))
        return -1;
    if (last == UNSET && count == UNSET)
        return WW_FAIL(err, "$" TASK("ID") " is set, but not $" TASK("COUNT"));
    int64_t spaced = last == UNSET ? count : (last - first) / step + 1;

    if (count != UNSET && count != spaced)
        return WW_FAIL(err,
                       "the Slurm array's %jd tasks from %jd to %jd are not a range such as 0-3 or "
                       "1-7:2",
                       (intmax_t)count, (intmax_t)first, (intmax_t)last);
    if (id < first || (id - first) % step || (id - first) / step >= spaced)
        return WW_FAIL(err, "task %jd is not among the Slurm array's %jd from %jd in steps of %jd",
                       (intmax_t)id, (intmax_t)spaced, (intmax_t)first, (intmax_t)step);
    if (spaced > MAX_SHARDS)
        return WW_FAIL(err, "the Slurm array has %jd tasks, and there can be %d shards",
                       (intmax_t)spaced, MAX_SHARDS);
    *shard = (ww_shard){(int)((id - first) / step), (int)spaced};
    return 0;
}

static int parse_shard(const char *text, ww_shard *shard, ww_err *err)
{
    ww_strings parts = {0};
    int64_t index = 0, count = 0;

    ww_split(text, '/', &parts);
    bool valid = parts.count == 2 && ww_parse_int(parts.at[0], &index) &&
                 ww_parse_int(parts.at[1], &count) && index >= 0 && index < count &&
                 count <= MAX_SHARDS;
    ww_strings_free(&parts);
    if (!valid)
        return WW_FAIL(err, "--shard must be I/N, with 0 <= I < N <= %d, or none, not '%s'",
                       MAX_SHARDS, text);
    *shard = (ww_shard){(int)index, (int)count};
    return 0;
}

int ww_shard_choose(const char *option, ww_shard *shard, ww_err *err)
{
    if (option)
        return strcmp(option, "none") ? parse_shard(option, shard, err) : 0;
    if (read_slurm_task(shard, err))
        return WW_FAIL(err, "%s; give --shard I/N, or --shard none", err->message);
    return 0;
}
