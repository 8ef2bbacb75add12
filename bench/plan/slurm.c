#include "bench/plan/slurm.h"

#define TASK(what) "SLURM_ARRAY_TASK_" what

enum {
    UNSET = -1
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

int ww_slurm_shard(int most, ww_shard *shard, ww_err *err)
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
    if (spaced > most)
        return WW_FAIL(err, "the Slurm array has %jd tasks, and there can be %d shards",
                       (intmax_t)spaced, most);
    *shard = (ww_shard){(int)((id - first) / step), (int)spaced};
    return 0;
}
