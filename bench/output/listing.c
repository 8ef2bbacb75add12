#include "bench/output/listing.h"

#include <stdlib.h>

#include "bench/common/tables.h"
#include "bench/output/destinations.h"
#include "bench/plan/axis_values.h"
#include "bench/plan/targets.h"
#include "core/run/run.h"
#include "kernels/runtime/policy/policy.h"

static const char *const axis_kinds[] = {"int", "pow2", "float", "string", "type"};
static const char *const places[] = {"any", "gpu", "host"};

static json_t *device_json(const ww_target *target)
{
    const ww_device_info *info = &target->info;
    json_t *device = json_pack("{ss, so, si}", "kind", info->is_gpu ? "gpu" : "host", "name",
                               ww_json_text(info->name), "processors", info->processors);

    if (info->is_gpu)
        json_object_update_new(device,
                               json_pack("{si, ss, ss, so}", "index", target->index, "uuid",
                                         info->uuid, "driver", info->driver, "compute_capability",
                                         json_sprintf("%d.%d", info->compute_capability / 10,
                                                      info->compute_capability % 10)));
    return device;
}

static ww_strings values_of(const ww_axis *axis, bool quick)
{
    ww_strings values = {0};
    ww_err checked_before;

    ww_axis_defaults(axis, quick, &values, &checked_before);
    return values;
}

static json_t *axis_json(const ww_axis *axis, bool quick)
{
    ww_strings values = values_of(axis, quick);
    json_t *list = json_array();

    for (size_t i = 0; i < values.count; i++)
        json_array_append_new(list, json_string(values.at[i]));
    ww_strings_free(&values);
    return json_pack("{ss, ss, so}", "name", axis->name, "kind", axis_kinds[axis->kind], "values",
                     list);
}

/* Calls `add` for each field; `algorithm` is NULL for a policy type without any. */
static void each_field(const ww_policy_type *type, void *context,
                       void (*add)(void *context, const char *algorithm,
                                   const ww_policy_field *field))
{
    for (int i = 0; type && i < (type->blocks ? WW_ALGORITHM_COUNT : 1); i++)
        for (const ww_policy_field *field = type->blocks ? type->blocks[i].fields : type->fields;
             field->key; field++)
            add(context, type->blocks ? ww_algorithm_names[i] : NULL, field);
}

static void add_field_json(void *list, const char *algorithm, const ww_policy_field *field)
{
    json_t *json = json_pack("{ss*, ss}", "algorithm", algorithm, "key", field->key);

    if (field->choices)
        json_object_set_new(json, "choices", json_array());
    else
        json_object_update_new(json, json_pack("{si, si, si}", "min", field->min, "max", field->max,
                                               "step", field->step ? field->step : 1));
    for (size_t i = 0; field->choices && field->choices[i]; i++)
        json_array_append_new(json_object_get(json, "choices"), json_string(field->choices[i]));
    json_array_append_new(list, json);
}

static json_t *benchmark_json(const ww_benchmark *benchmark, bool quick)
{
    json_t *axes = json_array(), *policies = json_array(), *fields = json_array();

    for (size_t i = 0; i < ww_axis_count(benchmark); i++)
        json_array_append_new(axes, axis_json(&benchmark->axes[i], quick));
    for (const ww_bench_policy *row = ww_policy_rows(benchmark); row->name; row++)
        json_array_append_new(policies,
                              json_pack("{ss, ss, ss, sb, ss*}", "name", row->name, "role",
                                        ww_role_names[row->role], "runs_on", places[row->runs_on],
                                        "on_request", row->on_request, "fields", row->fields));
    each_field(benchmark->policy_type, fields, add_field_json);
    return json_pack("{ss, so, ss, so, so, so}", "name", benchmark->name, "description",
                     ww_json_text(benchmark->description), "runs_on", places[benchmark->runs_on],
                     "axes", axes, "policies", policies, "fields", fields);
}

static void print_json(const ww_targets *targets, const ww_plan *plan, bool quick, ww_buf *out)
{
    json_t *devices = json_array(), *benchmarks = json_array();

    for (size_t i = 0; i < targets->count; i++)
        json_array_append_new(devices, device_json(&targets->at[i]));
    for (size_t i = 0; i < plan->benchmark_count; i++)
        json_array_append_new(benchmarks, benchmark_json(&plan->benchmarks[i], quick));
    json_t *listing = json_pack("{so, so}", "devices", devices, "benchmarks", benchmarks);
    ww_json_print(listing, JSON_INDENT(1), out);
    ww_buf_puts(out, "\n");
    json_decref(listing);
}

static void print_field(void *out, const char *algorithm, const ww_policy_field *field)
{
    ww_buf_printf(out, "  field   %s%s%s: ", algorithm ? algorithm : "", algorithm ? "," : "",
                  field->key);
    ww_policy_field_range(field, out);
    ww_buf_puts(out, "\n");
}

static void print_benchmark(const ww_benchmark *benchmark, bool quick, ww_buf *out)
{
    ww_buf_printf(out, "\n%s%s%s\n", benchmark->name, benchmark->description ? ": " : "",
                  benchmark->description ? benchmark->description : "");
    for (const ww_axis *axis = benchmark->axes; axis && axis->name; axis++) {
        ww_strings values = values_of(axis, quick);

        ww_buf_printf(out, "  axis    %s:", axis->name);
        for (size_t i = 0; i < values.count; i++) {
            ww_buf_puts(out, i ? ", " : " ");
            ww_axis_show(benchmark, axis->name, values.at[i], out);
        }
        ww_buf_puts(out, "\n");
        ww_strings_free(&values);
    }
    for (const ww_bench_policy *row = ww_policy_rows(benchmark); row->name; row++)
        ww_buf_printf(out, "  policy  %s (%s%s)%s%s\n", row->name, ww_role_names[row->role],
                      row->on_request ? ", on request" : "", row->fields ? ": " : "",
                      row->fields ? row->fields : "");
    each_field(benchmark->policy_type, out, print_field);
}

static void print_text(const ww_targets *targets, const ww_plan *plan, bool quick, ww_buf *out)
{
    ww_err why_none;

    ww_buf_puts(out, "devices\n");
    for (size_t i = 0; i < targets->count; i++) {
        const ww_device_info *info = &targets->at[i].info;

        if (info->is_gpu)
            ww_buf_printf(out, "  %-6d  %s, compute capability %d.%d, %d SMs\n",
                          targets->at[i].index, info->name, info->compute_capability / 10,
                          info->compute_capability % 10, info->processors);
        else
            ww_buf_printf(out, "  host    %s\n", info->name);
    }
    if (!ww_gpu_count(&why_none))
        ww_buf_printf(out, "  no GPU: %s\n", why_none.message);
    for (size_t i = 0; i < plan->benchmark_count; i++)
        print_benchmark(&plan->benchmarks[i], quick, out);
}

int ww_list(const ww_arguments *args, const ww_plan *plan, ww_err *err)
{
    ww_targets targets = {0};
    ww_buf text = {0};
    int rc = args->csv.count || args->markdown.count
                 ? WW_FAIL(err, "--list prints only text or --json")
                 : ww_targets_add(&targets, "all", err);

    if (!rc)
        (args->json.count ? print_json : print_text)(&targets, plan, args->quick, &text);
    if (!rc && !args->json.count)
        rc = ww_destination_put("stdout", &text, err);
    for (size_t i = 0; i < args->json.count && !rc; i++)
        rc = ww_destination_put(args->json.at[i], &text, err);
    ww_buf_free(&text);
    free(targets.at);
    return rc;
}
