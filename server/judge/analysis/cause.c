#include "server/judge/analysis/cause.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/run/kernels.h"
#include "server/judge/kernels/diff.h"
#include "server/store/series.h"

/* Unlocked clocks wander by a percent or so from run to run. */
#define CLOCK_TOLERANCE 0.03

/* Bytes that depend on random input, or that an importer derives from a rate, vary a little. */
#define WORK_TOLERANCE 0.002

/* What turns the same source into other code: a new code hash is then no fault of the commit. */
static const char *const toolchain_keys[] = {"toolkit", "compiler"};

static bool is_given(const json_t *value)
{
    return value && !json_is_null(value);
}

static void add_difference(json_t *diff, const char *path, json_t *old, json_t *new);

static void add_member(json_t *diff, const char *path, const char *key, json_t *old, json_t *new)
{
    char *member = ww_format("%s%s%s", path, *path ? "." : "", key);

    add_difference(diff, member, json_object_get(old, key), json_object_get(new, key));
    free(member);
}

/* Descends into objects, also where only one side has one. */
static void add_difference(json_t *diff, const char *path, json_t *old, json_t *new)
{
    const char *key;
    json_t *value;

    if ((!is_given(old) && !is_given(new)) || json_equal(old, new))
        return;
    if ((is_given(old) && !json_is_object(old)) || (is_given(new) && !json_is_object(new))) {
        json_object_set_new(diff, path, json_pack("{sO?sO?}", "old", old, "new", new));
        return;
    }
    json_object_foreach (old, key, value)
        add_member(diff, path, key, old, new);
    json_object_foreach (new, key, value)
        if (!json_object_get(old, key))
            add_member(diff, path, key, old, new);
}

/* A fact that only one side recorded may well have been the same. */
static bool differs(const json_t *old, const json_t *new, const char *key)
{
    const json_t *before = json_object_get(old, key), *after = json_object_get(new, key);

    return is_given(before) && is_given(after) && !json_equal(before, after);
}

static bool entry_differs(const json_t *entry)
{
    return is_given(json_object_get(entry, "old")) && is_given(json_object_get(entry, "new"));
}

static json_t *diff_environment(json_t *old, json_t *new)
{
    double old_clock = ww_json_real(old, "sm_clock_mhz");
    double new_clock = ww_json_real(new, "sm_clock_mhz");
    json_t *diff = json_object();

    add_difference(diff, "", json_object_get(old, "environment"),
                   json_object_get(new, "environment"));
    add_member(diff, "", "driver", old, new);
    add_member(diff, "", "card", old, new);
    if (old_clock > 0 && new_clock > 0 && fabs(new_clock / old_clock - 1) > CLOCK_TOLERANCE)
        add_member(diff, "", "sm_clock_mhz", old, new);
    return diff;
}

static json_t *diff_work(json_t *old, json_t *new)
{
    static const char *const keys[] = {"items", "bytes"};
    json_t *diff = json_object();

    for (size_t i = 0; i < WW_COUNT(keys); i++) {
        double before = ww_json_real(old, keys[i]);
        double after = ww_json_real(new, keys[i]);

        if (before > 0 && after > 0 && fabs(after / before - 1) > WORK_TOLERANCE)
            add_member(diff, "", keys[i], old, new);
    }
    return diff;
}

static ww_cause blame(json_t *old, json_t *new, json_t *diffs, bool new_card)
{
    json_t *environment_diff = json_object_get(diffs, "environment_diff"), *entry;
    const json_t *kernel_diff = json_object_get(diffs, "kernel_diff");
    bool other_code = differs(old, new, "code_hash");
    const char *key;

    if (differs(old, new, "policy_params"))
        return WW_CAUSE_POLICY;
    if (json_object_size(json_object_get(diffs, "work_diff")) && !other_code &&
        ww_only_grids_differ(kernel_diff))
        return WW_CAUSE_WORK;
    for (size_t i = 0; i < WW_COUNT(toolchain_keys); i++)
        if (entry_differs(json_object_get(environment_diff, toolchain_keys[i])))
            return WW_CAUSE_ENVIRONMENT;
    if (other_code || json_array_size(kernel_diff))
        return WW_CAUSE_CODE;
    /* A card that has measured the old level itself is not what made the new one. */
    json_object_foreach (environment_diff, key, entry)
        if (entry_differs(entry) && (new_card || !ww_same_text(key, "card")))
            return WW_CAUSE_ENVIRONMENT;
    return WW_CAUSE_UNKNOWN;
}

json_t *ww_compare_results(json_t *old, json_t *new, bool new_card)
{
    json_t *policy_diff = json_object();

    if (differs(old, new, "policy_params"))
        add_difference(policy_diff, "", json_object_get(old, "policy_params"),
                       json_object_get(new, "policy_params"));
    json_t *diffs =
        json_pack("{sn so so so so}", "cause", "policy_diff", policy_diff, "kernel_diff",
                  ww_diff_kernels(json_object_get(old, "kernels"), json_object_get(new, "kernels"),
                                  ww_json_member(new, "device")),
                  "work_diff", diff_work(old, new), "environment_diff", diff_environment(old, new));
    json_object_set_new(diffs, "cause",
                        json_string(ww_cause_names[blame(old, new, diffs, new_card)]));
    return diffs;
}

bool ww_does_the_same(json_t *old, json_t *new)
{
    json_t *work_diff = diff_work(old, new);
    bool same_work = !json_object_size(work_diff);

    json_decref(work_diff);
    return same_work && !differs(old, new, "policy_params") && !differs(old, new, "code_hash") &&
           ww_same_kernels(json_object_get(old, "kernels"), json_object_get(new, "kernels"));
}

json_t *ww_find_cause(ww_db *db, int64_t series, const ww_change *change, ww_err *err)
{
    int64_t previous_run = change->previous_run ? change->previous_run : change->run;
    json_t *old = ww_db_describe_result(db, series, previous_run, err);
    json_t *new = old ? ww_db_describe_result(db, series, change->run, err) : NULL;
    json_t *cause = new ? ww_compare_results(old, new, change->new_card) : NULL;

    json_decref(old);
    json_decref(new);
    return cause;
}

int ww_note_cause(ww_db *db, int64_t series, ww_change *change, ww_err *err)
{
    json_t *found = ww_find_cause(db, series, change, err);
    int cause = found ? ww_find_name("cause", ww_json_member(found, "cause"), ww_cause_names,
                                     WW_CAUSE_COUNT, sizeof *ww_cause_names, err)
                      : -1;

    json_decref(found);
    if (cause < 0)
        return -1;
    change->cause = (ww_cause)cause;
    return 0;
}
