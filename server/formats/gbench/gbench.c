/* Google Benchmark's JSON. A run name becomes a result, and the file one run. */
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/json_fields.h"
#include "server/formats/convert.h"
#include "server/formats/gbench/context.h"
#include "server/formats/gbench/name.h"
#include "server/formats/gbench/output.h"
#include "server/formats/gbench/rows.h"

typedef struct {
    char *run_name;
    ww_gbench_rows rows;
} group;

typedef struct {
    group *at;
    size_t count;
    json_t *index_of; /* by run name */
} groups;

static bool recognizes(const json_t *document)
{
    const json_t *rows = json_object_get(document, "benchmarks");

    return rows && (json_object_get(document, "context") ||
                    json_object_get(json_array_get(rows, 0), "real_time"));
}

/* A row of an unknown type must not pass for a repetition. */
static int check_row(const json_t *row, ww_err *err)
{
    const char *name = ww_json_member(row, "name");
    const json_t *type = json_object_get(row, "run_type");

    if (!name || !*name)
        return WW_FAIL(err, ".name: it is missing");
    if (!type || ww_json_is(row, "run_type", "iteration") ||
        ww_json_is(row, "run_type", "aggregate"))
        return 0;
    ww_field_mismatch("\"iteration\" or \"aggregate\"", type, err);
    return ww_field_error_in_key("run_type", err);
}

/* Checks the rows, and collects the set of their names. */
static int read_names(const json_t *rows, json_t *names, ww_err *err)
{
    const json_t *row;
    size_t i;

    if (!json_is_array(rows))
        return ww_field_mismatch("an array", rows, err);
    json_array_foreach (rows, i, row) {
        if (check_row(row, err))
            return ww_field_error_in_item(i, err);
        json_object_set_new(names, ww_json_member(row, "name"), json_true());
    }
    return 0;
}

static bool has_aggregate(const json_t *names, const char *name, size_t length, const char *which)
{
    char *full = ww_format("%.*s_%s", (int)length, name, which);
    bool found = json_object_get(names, full);

    free(full);
    return found;
}

/* The statistic that the row holds, or NULL for a repetition. Without "run_type", only the name's
 * ending shows it. A benchmark may be called "running_mean", but then there is no "running_stddev".
 */
static const char *aggregate_of(const json_t *row, const json_t *names)
{
    const char *name = ww_json_member(row, "name"), *ending = strrchr(name, '_');
    const char *given = ww_json_member(row, "aggregate_name");

    if (json_object_get(row, "run_type")) {
        if (!ww_json_is(row, "run_type", "aggregate"))
            return NULL;
        return given ? given : ending ? ending + 1 : "";
    }
    size_t stem = ending ? (size_t)(ending - name) : 0;
    bool aggregate = stem && has_aggregate(names, name, stem, "mean") &&
                     has_aggregate(names, name, stem, "stddev") &&
                     !has_aggregate(names, name, strlen(name), "stddev");
    return aggregate ? ending + 1 : NULL;
}

/* A fit over a whole family, which is no timing. */
static bool is_complexity(const json_t *row)
{
    const char *name = ww_json_member(row, "name");
    bool timed = json_object_get(row, "real_time") && ww_member_figure(row, "iterations") != 0;

    return !timed && !ww_json_is(row, "run_type", "iteration") &&
           (ww_ends_with(name, "_BigO") || ww_ends_with(name, "_RMS"));
}

static char *run_name_of(const ww_gbench_row *row)
{
    const char *given = ww_json_member(row->json, "run_name");
    const char *name = ww_json_member(row->json, "name");
    size_t length = strlen(name);

    if (given && *given)
        return ww_strdup(given);
    if (row->aggregate && ww_ends_with(name, row->aggregate) && length > strlen(row->aggregate))
        length -= strlen(row->aggregate) + 1;
    return ww_strndup(name, length);
}

static void add_row(groups *all, const ww_gbench_row *row)
{
    char *run_name = run_name_of(row);
    const json_t *known = all->count ? json_object_get(all->index_of, run_name) : NULL;

    if (!known) {
        json_object_set_new(all->index_of, run_name, json_integer((json_int_t)all->count));
        WW_PUSH(all)->run_name = ww_strdup(run_name);
    }
    group *own = &all->at[known ? (size_t)json_integer_value(known) : all->count - 1];
    *WW_PUSH(&own->rows) = *row;
    free(run_name);
}

static int group_rows(const json_t *rows, groups *all, ww_err *err)
{
    json_t *names = json_object();
    int rc = read_names(rows, names, err);

    for (size_t i = 0; i < json_array_size(rows) && !rc; i++) {
        const json_t *row = json_array_get(rows, i);

        if (!is_complexity(row))
            add_row(all, &(ww_gbench_row){row, aggregate_of(row, names), i});
    }
    json_decref(names);
    return rc;
}

/* Where two names differ only in settings such as min_time, those settings become axes too. */
static void name_results(const groups *all, ww_run *run)
{
    for (size_t i = 0; i < all->count; i++)
        *WW_PUSH(&run->results) = ww_gbench_result_named(all->at[i].run_name, false);
    bool *shared = ww_find_shared_series(run);

    for (size_t i = 0; i < all->count; i++) {
        ww_result *result = &run->results.at[i];

        if (shared[i]) {
            ww_result_free(result);
            *result = ww_gbench_result_named(all->at[i].run_name, true);
        }
        ww_field_keep(&result->extra, "run_name", json_string(all->at[i].run_name));
    }
    free(shared);
}

static int convert_groups(const groups *all, ww_run *run, ww_err *err)
{
    name_results(all, run);
    for (size_t i = 0; i < all->count; i++) {
        if (ww_gbench_fold_rows(&all->at[i].rows, &run->results.at[i], err))
            return -1;
        if (ww_result_check(&run->results.at[i], err))
            return WW_FAIL_IN(err, "[%zu]", all->at[i].rows.at[0].index);
    }
    return 0;
}

static int parse(const json_t *document, ww_result_file *file, ww_err *err)
{
    groups all = {.index_of = json_object()};
    int rc = group_rows(json_object_get(document, "benchmarks"), &all, err);

    if (!rc && all.count) {
        ww_run *run = WW_PUSH(&file->runs);

        ww_gbench_read_context(json_object_get(document, "context"), run);
        rc = convert_groups(&all, run, err);
    }
    for (size_t i = 0; i < all.count; i++) {
        free(all.at[i].run_name);
        free(all.at[i].rows.at);
    }
    free(all.at);
    json_decref(all.index_of);
    return rc ? WW_FAIL(err, "benchmarks%s", err->message) : 0;
}

const ww_importer ww_importer_gbench = {
    "google-benchmark", "Google Benchmark JSON", recognizes, parse, ww_gbench_read_output,
};
