#include "server/formats/reshape.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/hash.h"
#include "core/base/json.h"
#include "server/formats/convert.h"

int ww_reshape_start(ww_reshape *reshape, const ww_strings *labels, const char *policy_axis,
                     ww_err *err)
{
    *reshape = (ww_reshape){json_object(), policy_axis, .other_axes = json_object()};
    return ww_axes_parse("--label", labels, reshape->labels, err);
}

/* Collects in `added` the labels that the result did not have yet. */
static int add_labels(json_t *labels, ww_result *result, json_t *added, ww_err *err)
{
    const char *axis;
    json_t *value;

    json_object_foreach (labels, axis, value) {
        const json_t *own = json_object_get(result->axes, axis);

        if (own && !json_equal(own, value))
            return WW_FAIL(err, "--label '%.80s' would replace an axis of '%.200s'", axis,
                           result->benchmark);
        if (!own) {
            json_object_set(result->axes, axis, value);
            json_object_set(added, axis, value);
        }
    }
    return 0;
}

static int move_axis_to_policy(const char *axis, ww_result *result, ww_err *err)
{
    if (strcmp(result->policy, WW_DEFAULT_POLICY))
        return WW_FAIL(err, "--policy-axis would replace the policy '%.80s' of '%.200s'",
                       result->policy, result->benchmark);
    ww_set_text(&result->policy, ww_json_member(result->axes, axis));
    json_object_del(result->axes, axis);
    return 0;
}

static void derive_id(ww_run *run, const json_t *labels, const char *policy_axis)
{
    char *label_text = ww_json_canonical(labels);
    ww_hash hash = {0};

    ww_hash_add_text(&hash, run->id);
    ww_hash_add_text(&hash, label_text);
    ww_hash_add_text(&hash, policy_axis ? policy_axis : "");
    run->id = ww_realloc(run->id, WW_HASH_TEXT_SIZE, 1);
    ww_hash_text(&hash, run->id);
    free(label_text);
}

/* Whoever wants to run the benchmark again must know which axes are not its own. */
static void record_changes(ww_run *run, json_t *labels, const char *policy_axis)
{
    if (!json_object_size(labels) && !policy_axis)
        return;
    ww_shard_add_labels(&run->shard, labels);
    if (run->id)
        derive_id(run, labels, policy_axis);
    json_t *names = json_object_size(labels) ? json_array() : NULL, *value;
    const char *axis;
    json_object_foreach (labels, axis, value)
        json_array_append_new(names, json_string(axis));
    if (!ww_run_is_converted(run)) {
        json_array_extend(names, json_object_get(ww_run_source(run), "added_labels"));
        ww_note_source(run, "added_labels", names);
        return;
    }
    ww_note_source(run, "labels", names);
    ww_note_source(run, "policy_axis", json_string(policy_axis));
}

int ww_reshape_run(ww_reshape *reshape, json_t *own_labels, ww_run *run, ww_err *err)
{
    const char *axis = reshape->policy_axis;
    json_t *added = json_object(), *labels = json_copy(reshape->labels);
    bool moved = false;
    int rc = 0;

    json_object_update(labels, own_labels);
    for (size_t i = 0; i < run->results.count && !rc; i++) {
        ww_result *result = &run->results.at[i];

        rc = add_labels(labels, result, added, err);
        if (!rc && axis && json_object_get(result->axes, axis)) {
            rc = move_axis_to_policy(axis, result, err);
            reshape->axis_found = moved = true;
        } else if (axis && !reshape->axis_found) {
            json_object_update(reshape->other_axes, result->axes);
        }
    }
    record_changes(run, added, moved ? axis : NULL);
    json_decref(added);
    json_decref(labels);
    return rc;
}

int ww_reshape_finish(const ww_reshape *reshape, ww_err *err)
{
    ww_strings known = {0};
    const char *axis;
    json_t *value;

    if (!reshape->policy_axis || reshape->axis_found)
        return 0;
    json_object_foreach (reshape->other_axes, axis, value)
        ww_strings_add(&known, axis);
    ww_err_unknown(err, "axis", reshape->policy_axis, &known);
    ww_strings_free(&known);
    return WW_FAIL_IN(err, "--policy-axis");
}

void ww_reshape_free(ww_reshape *reshape)
{
    json_decref(reshape->labels);
    json_decref(reshape->other_axes);
}
