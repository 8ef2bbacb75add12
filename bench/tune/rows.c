#include "bench/tune/rows.h"

#include <string.h>

#include "core/base/file.h"
#include "kernels/runtime/policy/tunings.h"

json_t *ww_rows_read(const char *path, const ww_policy_type *type, ww_err *err)
{
    ww_tunings *loaded = NULL;
    json_t *document = NULL;

    if (!ww_file_has_bytes(path))
        return json_pack("{ss, so, s[]}", "format", WW_TUNINGS_FORMAT, "for",
                         ww_json_text(type->name), "tunings");
    ww_tunings_declare(&loaded, type);
    if (!ww_tunings_load(&loaded, path, err)) {
        json_t *found = json_array_get(loaded->documents, 0);

        if (ww_json_is(found, "for", type->name))
            document = json_incref(found);
        else
            ww_err_set(err, WW_ERR_FAILED, "'%s' holds tunings for '%s', not for '%s'", path,
                       ww_json_member(found, "for"), type->name);
    }
    ww_tunings_free(loaded);
    return document;
}

static json_t *row_for(const ww_tune_class *tuned)
{
    const ww_problem *problem = &tuned->search.problem;

    return json_pack(
        "{so, so*, so*, so*, so}", "device", ww_json_text(problem->device->name), "types",
        tuned->has_type ? json_pack("[s]", ww_type_name(problem->type)) : NULL, "min_items",
        tuned->min_items ? json_integer((json_int_t)tuned->min_items) : NULL, "max_items",
        tuned->max_items < UINT64_MAX ? json_integer((json_int_t)tuned->max_items) : NULL, "policy",
        ww_policy_to_json(problem->policy_type, tuned->search.at[tuned->winner].policy));
}

static bool same_member(const json_t *a, const json_t *b, const char *key)
{
    const json_t *of_a = json_object_get(a, key), *of_b = json_object_get(b, key);

    return of_a == of_b || json_equal(of_a, of_b);
}

/* But for which types they list. */
static bool same_conditions(const json_t *a, const json_t *b)
{
    return same_member(a, b, "device") && same_member(a, b, "min_items") &&
           same_member(a, b, "max_items") && same_member(a, b, "min_compute_capability") &&
           same_member(a, b, "max_compute_capability") &&
           !json_object_get(a, "types") == !json_object_get(b, "types");
}

/* Removes the new row's type from the rows that it replaces. A row with no type left is deleted,
 * and the new row inherits its note. */
static void make_way(json_t *rows, json_t *made, bool has_algorithms)
{
    const json_t *type = json_array_get(json_object_get(made, "types"), 0);

    for (size_t i = json_array_size(rows); i--;) {
        json_t *row = json_array_get(rows, i), *types = json_object_get(row, "types");

        /* A row of another algorithm still serves the policy that is named after that. */
        if (!same_conditions(row, made) ||
            (has_algorithms && !same_member(json_object_get(row, "policy"),
                                            json_object_get(made, "policy"), "algorithm")))
            continue;
        for (size_t j = json_array_size(types); j--;)
            if (json_equal(json_array_get(types, j), type))
                json_array_remove(types, j);
        if (json_array_size(types))
            continue;
        if (json_object_get(row, "note"))
            json_object_set(made, "note", json_object_get(row, "note"));
        json_array_remove(rows, i);
    }
}

static bool overlaps(const ww_tuning *row, const ww_tune_class *tuned)
{
    const ww_problem *problem = &tuned->search.problem;

    return ww_tuning_suits_device(row, problem->device) &&
           (!tuned->has_type || row->types >> problem->type & 1) &&
           row->min_items <= tuned->max_items && row->max_items >= tuned->min_items;
}

/* Rows for one model are in the order of its name, the sizes and the types, before all others. */
static bool belongs_before(const ww_tuning *row, const ww_tune_class *tuned)
{
    const ww_problem *problem = &tuned->search.problem;
    int order = strcmp(row->device, problem->device->name);

    if (!strcmp(row->device, "gpu") || !strcmp(row->device, "host"))
        return false;
    if (order || row->max_items != tuned->max_items)
        return order ? order < 0 : row->max_items < tuned->max_items;
    return __builtin_ctz(row->types) < (int)problem->type;
}

static json_t *names_of(unsigned types)
{
    json_t *names = json_array();

    for (int type = 0; type < WW_TYPE_COUNT; type++)
        if (types >> type & 1)
            json_array_append_new(names, json_string(ww_type_name(type)));
    return names;
}

/* `parsed` has the same rows. The first that matches wins, so it goes before any that would. */
static void insert(json_t *rows, const ww_tunings *parsed, json_t *made, const ww_tune_class *tuned)
{
    size_t place = 0;

    for (size_t i = 0; i < parsed->count && !overlaps(&parsed->at[i], tuned); i++) {
        json_t *row = json_array_get(rows, i);

        if (tuned->has_type && same_conditions(row, made) && same_member(row, made, "policy")) {
            json_object_set_new(row, "types",
                                names_of(parsed->at[i].types | 1U << tuned->search.problem.type));
            return;
        }
        place += place == i && belongs_before(&parsed->at[i], tuned);
    }
    json_array_insert(rows, place, made);
}

static ww_tunings *parse(json_t *document, const ww_tune_class *tuned, ww_err *err)
{
    ww_tunings *parsed = NULL;

    ww_tunings_declare(&parsed, tuned->search.problem.policy_type);
    if (!ww_tunings_add(&parsed, document, err))
        return parsed;
    ww_tunings_free(parsed);
    return NULL;
}

int ww_rows_update(json_t *document, const ww_tune_class *tuned, ww_err *err)
{
    json_t *rows = json_object_get(document, "tunings");
    ww_tunings *parsed = parse(document, tuned, err);

    if (!parsed)
        return -1;
    bool is_there = tuned->winner == WW_PRESENT && ww_tunings_find(parsed, &tuned->search.problem);
    ww_tunings_free(parsed);
    if (is_there)
        return 0;
    json_t *made = row_for(tuned);
    make_way(rows, made, tuned->search.problem.policy_type->blocks);
    parsed = parse(document, tuned, err);
    int rc = parsed ? 0 : -1;
    if (parsed)
        insert(rows, parsed, made, tuned);
    ww_tunings_free(parsed);
    json_decref(made);
    return rc;
}
