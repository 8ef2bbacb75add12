/* A job that never reported must not pass for one that found nothing. The shards of one device,
 * suite and count make a split, and a split that was begun has to be whole. */
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "server/judge/reports/builder.h"

typedef const ww_stored_run *run_ref;

typedef struct {
    run_ref *runs; /* in the order of their indexes */
    size_t count;
    bool whole;
} split;

typedef struct {
    split *at;
    size_t count;
} splits;

static int compare_suites(run_ref a, run_ref b)
{
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return strcmp(a->shard.suite ? a->shard.suite : "", b->shard.suite ? b->shard.suite : "");
}

static int compare_splits(run_ref a, run_ref b)
{
    int order = compare_suites(a, b);

    return order ? order : a->shard.count - b->shard.count;
}

static int by_split_and_index(const void *left, const void *right)
{
    run_ref a = *(const run_ref *)left, b = *(const run_ref *)right;
    int order = compare_splits(a, b);

    return order ? order : a->shard.index - b->shard.index;
}

/* Appends "2/8" or "2/8 to 5/8", unless there is none from `first` up to `end`. */
static void add_range(int first, int end, int count, ww_buf *out)
{
    if (first < end)
        ww_buf_printf(out, "%s%d/%d", out->size ? ", " : "", first, count);
    if (first + 1 < end)
        ww_buf_printf(out, "%s%d/%d", first + 2 < end ? " to " : ", ", end - 1, count);
}

/* Lists the shards that no finished run stands for, and returns how many they are. */
static int list_missing(const split *parts, ww_buf *out)
{
    int count = parts->runs[0]->shard.count, missing = count, next = 0;

    for (size_t i = 0; i < parts->count; i++) {
        const ww_shard *shard = &parts->runs[i]->shard;

        if (shard->unfinished || shard->index < next)
            continue;
        add_range(next, shard->index, count, out);
        next = shard->index + 1;
        missing--;
    }
    add_range(next, count, count, out);
    return missing;
}

static splits find_splits(run_ref *shards, size_t count)
{
    splits found = {0};

    qsort(shards, count, sizeof(run_ref), by_split_and_index);
    for (size_t i = 0; i < count; i++) {
        if (!i || compare_splits(shards[i - 1], shards[i]))
            WW_PUSH(&found)->runs = &shards[i];
        found.at[found.count - 1].count++;
    }
    for (size_t i = 0; i < found.count; i++) {
        ww_buf missing = {0};

        found.at[i].whole = !list_missing(&found.at[i], &missing);
        ww_buf_free(&missing);
    }
    return found;
}

/* A suite that was cut anew, say after a time limit, needs only one of its splits. Shards that name
 * no suite cannot be known to cover the same states. */
static bool is_covered(const splits *all, const split *parts)
{
    for (size_t i = 0; i < all->count && parts->runs[0]->shard.suite; i++)
        if (all->at[i].whole && !compare_suites(all->at[i].runs[0], parts->runs[0]))
            return true;
    return parts->whole;
}

static size_t count_unfinished(const split *parts)
{
    size_t count = 0;

    for (size_t i = 0; i < parts->count; i++)
        count += parts->runs[i]->shard.unfinished;
    return count;
}

static int describe_gaps(const ww_builder *builder, const split *parts, ww_buf *out, ww_err *err)
{
    run_ref run = parts->runs[0];
    char *device = ww_db_device_name(builder->db, run->device, err);
    size_t unfinished = count_unfinished(parts);
    ww_buf list = {0};

    if (!device)
        return -1;
    bool one = list_missing(parts, &list) == 1;
    ww_buf_printf(out, "%sshard%s %s of commit '%.12s' %s missing on '%.80s'",
                  out->size ? "; " : "", one ? "" : "s", list.data,
                  builder->history.commits[run->commit].sha, one ? "is" : "are", device);
    if (run->shard.suite)
        ww_buf_printf(out, " in suite '%.120s'", run->shard.suite);
    if (unfinished)
        ww_buf_printf(out, " (%zu run%s ended early)", unfinished, ww_plural(unfinished));
    ww_buf_free(&list);
    free(device);
    return 0;
}

static int require_covered(const ww_builder *builder, const splits *all, ww_err *err)
{
    const size_t most_bytes = sizeof err->message - 200;
    size_t lacking = 0;
    ww_buf gaps = {0};
    int rc = 0;

    for (size_t i = 0; i < all->count && !rc && gaps.size <= most_bytes; i++) {
        if (is_covered(all, &all->at[i]))
            continue;
        rc = describe_gaps(builder, &all->at[i], &gaps, err);
        lacking++;
    }
    ww_buf_shorten(&gaps, most_bytes);
    if (!rc && lacking)
        rc = WW_FAIL(err, "%s; check once every shard is in%s", gaps.data,
                     lacking > 1 ? ". Shards add up only if their device, options and count agree"
                                 : "");
    ww_buf_free(&gaps);
    return rc;
}

int ww_require_all_shards(const ww_builder *builder, const ww_ids *runs, ww_err *err)
{
    run_ref *shards = ww_alloc(runs->count, sizeof(run_ref));
    size_t count = 0;

    for (size_t i = 0; i < runs->count; i++)
        if (builder->history.runs[runs->at[i]].shard.count)
            shards[count++] = &builder->history.runs[runs->at[i]];
    splits all = find_splits(shards, count);
    int rc = require_covered(builder, &all, err);

    free(all.at);
    free(shards);
    return rc;
}
