#include "server/judge/kernels/diff.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/run/kernels.h"
#include "server/judge/kernels/name.h"
#include "server/judge/kernels/occupancy.h"
#include "server/judge/kernels/summary.h"

enum {
    MOST_ENTRIES = 20
};

typedef struct launch {
    const json_t *facts;
    char *name, *identity;
    const struct launch *partner; /* on the other side */
} launch;

typedef struct {
    launch *at;
    size_t count;
    json_t *counts; /* of each name */
} side;

typedef struct {
    json_t *entry;
    double threads; /* of all its launches, which stand in for its share of the time */
    size_t order;
} difference;

typedef struct {
    side old, new;
    const char *device;
    struct {
        difference *at;
        size_t count;
    } found;
    json_t *summaries; /* the position of each in `found` */
} comparison;

static json_int_t count_of(const side *of, const char *name)
{
    return ww_json_int(of->counts, name);
}

static side read_side(const json_t *kernels)
{
    side read = {ww_alloc(json_array_size(kernels), sizeof(launch)), json_array_size(kernels),
                 json_object()};

    for (size_t i = 0; i < read.count; i++) {
        const json_t *facts = json_array_get(kernels, i);
        char *name = ww_kernel_short_name(ww_json_member(facts, "name"));

        read.at[i] = (launch){facts, name, ww_launch_identity(facts)};
        json_object_set_new_nocheck(read.counts, name, json_integer(count_of(&read, name) + 1));
    }
    return read;
}

static void free_side(side *read)
{
    for (size_t i = 0; i < read->count; i++) {
        free(read->at[i].name);
        free(read->at[i].identity);
    }
    free(read->at);
    json_decref(read->counts);
}

/* NULL for a launch that is not to be paired by this key. */
typedef const char *key_function(const comparison *job, const launch *of);

static const char *by_identity(const comparison *job, const launch *of)
{
    (void)job;
    return of->identity;
}

static const char *by_name(const comparison *job, const launch *of)
{
    (void)job;
    return of->name;
}

/* A kernel whose name is gone may have been renamed, or cuBLAS may have chosen another. */
static const char *by_order(const comparison *job, const launch *of)
{
    bool is_on_both = count_of(&job->old, of->name) && count_of(&job->new, of->name);

    return is_on_both || ww_is_transfer(of->facts) ? NULL : "";
}

/* Pairs the launches that have no partner yet and have equal keys, in their order. */
static void pair_up(comparison *job, key_function *key_of)
{
    json_t *waiting = json_object(); /* for each key, positions on the old side, the last first */

    for (size_t i = job->old.count; i-- > 0;) {
        const char *key = job->old.at[i].partner ? NULL : key_of(job, &job->old.at[i]);

        if (key && !json_object_get(waiting, key))
            json_object_set_new_nocheck(waiting, key, json_array());
        if (key)
            json_array_append_new(json_object_get(waiting, key), json_integer((json_int_t)i));
    }
    for (size_t i = 0; i < job->new.count; i++) {
        launch *new = &job->new.at[i];
        const char *key = new->partner ? NULL : key_of(job, new);
        json_t *positions = key ? json_object_get(waiting, key) : NULL;
        size_t count = json_array_size(positions);

        if (!count)
            continue;
        launch *old = &job->old.at[json_integer_value(json_array_get(positions, count - 1))];
        json_array_remove(positions, count - 1);
        old->partner = new;
        new->partner = old;
    }
    json_decref(waiting);
}

/* Takes both values. */
static void add_field(json_t *fields, const char *key, json_t *old, json_t *new)
{
    json_t *field = json_pack("{so?so?}", "old", old, "new", new);

    if (!json_equal(json_object_get(field, "old"), json_object_get(field, "new")))
        json_object_set(fields, key, field);
    json_decref(field);
}

static void add_attribute(json_t *fields, const char *name, const json_t *old, const json_t *new)
{
    char *key = ww_format(WW_ATTRIBUTE_PREFIX "%s", name);

    add_field(fields, key, json_incref(json_object_get(old, name)),
              json_incref(json_object_get(new, name)));
    free(key);
}

static void add_attributes(json_t *fields, json_t *old, json_t *new)
{
    const char *name;
    json_t *value;

    json_object_foreach (old, name, value)
        add_attribute(fields, name, old, new);
    json_object_foreach (new, name, value)
        add_attribute(fields, name, old, new);
}

static json_t *compare_pair(const comparison *job, const launch *old, const launch *new)
{
    static const char *const keys[] = {"code_hash",   "code_bytes", "registers", "shared_bytes",
                                       "local_bytes", "threads",    "blocks"};
    ww_occupancy before = ww_occupancy_of(old->facts, job->device);
    ww_occupancy after = ww_occupancy_of(new->facts, job->device);
    json_t *fields = json_object();

    add_field(fields, "name", ww_json_text(old->name), ww_json_text(new->name));
    for (size_t i = 0; i < WW_COUNT(keys); i++) {
        json_t *was = json_object_get(old->facts, keys[i]);
        json_t *is = json_object_get(new->facts, keys[i]);

        if (was && is) /* a fact that only one side recorded may well have been the same */
            add_field(fields, keys[i], json_incref(was), json_incref(is));
    }
    if (before.blocks_per_sm && after.blocks_per_sm) {
        add_field(fields, "blocks_per_sm", json_integer(before.blocks_per_sm),
                  json_integer(after.blocks_per_sm));
        add_field(fields, "occupancy", json_real(before.share), json_real(after.share));
    }
    add_attributes(fields, json_object_get(old->facts, "attributes"),
                   json_object_get(new->facts, "attributes"));
    return fields;
}

/* Takes `fields`. A kernel that is launched many times is reported once. */
static void add_difference(comparison *job, const launch *of, bool same_code, json_t *fields)
{
    char *summary = ww_summarize_kernel(of->name, same_code, fields);
    const json_t *known = json_object_get(job->summaries, summary);
    size_t order = known ? (size_t)json_integer_value(known) : job->found.count;

    if (order == job->found.count) {
        json_object_set_new_nocheck(job->summaries, summary, json_integer((json_int_t)order));
        *WW_PUSH(&job->found) =
            (difference){json_pack("{so sO so}", "kernel", ww_json_text(of->name), "fields", fields,
                                   "summary", ww_json_text(summary)),
                         .order = order};
    }
    job->found.at[order].threads +=
        ww_json_real(of->facts, "blocks") * ww_json_real(of->facts, "threads");
    json_decref(fields);
    free(summary);
}

static void add_unpaired(comparison *job, const launch *of)
{
    add_difference(job, of, false,
                   json_pack("{s{sIsI}}", "launches", "old", count_of(&job->old, of->name), "new",
                             count_of(&job->new, of->name)));
}

static void add_paired(comparison *job, const launch *new)
{
    const launch *old = new->partner;
    const json_t *hash = json_object_get(new->facts, "code_hash");

    if (!strcmp(old->identity, new->identity))
        return;
    json_t *fields = compare_pair(job, old, new);
    if (json_object_size(fields))
        add_difference(job, new, json_equal(json_object_get(old->facts, "code_hash"), hash),
                       fields);
    else
        json_decref(fields);
}

static int largest_first(const void *left, const void *right)
{
    const difference *a = left, *b = right;

    if (a->threads != b->threads)
        return a->threads < b->threads ? 1 : -1;
    return a->order < b->order ? -1 : 1;
}

static void find_differences(comparison *job)
{
    pair_up(job, by_identity);
    pair_up(job, by_name);
    pair_up(job, by_order);
    for (size_t i = 0; i < job->new.count; i++)
        (job->new.at[i].partner ? add_paired : add_unpaired)(job, &job->new.at[i]);
    for (size_t i = 0; i < job->old.count; i++)
        if (!job->old.at[i].partner)
            add_unpaired(job, &job->old.at[i]);
    for (size_t i = 0; i < job->new.count && !job->found.count; i++) {
        const launch *new = &job->new.at[i];
        size_t was = (size_t)(new->partner - job->old.at);

        if (was != i)
            add_difference(job, new, false,
                           json_pack("{s{sIsI}}", "position", "old", (json_int_t)was + 1, "new",
                                     (json_int_t)i + 1));
    }
    if (job->found.count)
        qsort(job->found.at, job->found.count, sizeof *job->found.at, largest_first);
}

json_t *ww_diff_kernels(const json_t *old, const json_t *new, const char *device)
{
    if (!json_array_size(old) || !json_array_size(new))
        return json_null();
    if (ww_same_kernels(old, new))
        return json_array();
    comparison job = {read_side(old), read_side(new), device, .summaries = json_object()};

    find_differences(&job);
    json_t *diff = job.found.count ? json_array() : json_null();
    for (size_t i = 0; i < job.found.count; i++) {
        if (i < MOST_ENTRIES)
            json_array_append(diff, job.found.at[i].entry);
        json_decref(job.found.at[i].entry);
    }
    free(job.found.at);
    json_decref(job.summaries);
    free_side(&job.old);
    free_side(&job.new);
    return diff;
}

bool ww_only_grids_differ(const json_t *diff)
{
    const char *key;
    json_t *entry, *field;
    size_t i;

    json_array_foreach (diff, i, entry)
        json_object_foreach (json_object_get(entry, "fields"), key, field)
            if (strcmp(key, "blocks") && strcmp(key, WW_ATTRIBUTE_PREFIX "grid_shape"))
                return false;
    return true;
}
