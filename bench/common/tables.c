#include "bench/common/tables.h"

#include <string.h>

#include "core/run/run.h"
#include "kernels/runtime/policy/policy.h"

size_t ww_axis_count(const ww_benchmark *benchmark)
{
    size_t count = 0;

    while (benchmark->axes && benchmark->axes[count].name)
        count++;
    return count;
}

const ww_axis *ww_axis_named(const ww_benchmark *benchmark, const char *name)
{
    for (const ww_axis *axis = benchmark->axes; axis && axis->name; axis++)
        if (!strcmp(axis->name, name))
            return axis;
    return NULL;
}

const ww_bench_policy *ww_policy_rows(const ww_benchmark *benchmark)
{
    static const ww_bench_policy only_default[] = {{WW_DEFAULT_POLICY}, {0}};

    return benchmark->policies && benchmark->policies->name ? benchmark->policies : only_default;
}

ww_algorithm ww_row_algorithm(const ww_bench_policy *row)
{
    for (int i = 0; i < WW_ALGORITHM_COUNT; i++)
        if (!strcmp(row->name, ww_algorithm_names[i]))
            return (ww_algorithm)i;
    return WW_ALGORITHM_ANY;
}

bool ww_row_has_fields(const ww_benchmark *benchmark, const ww_bench_policy *row)
{
    return benchmark->policy_type && !row->launch;
}

void ww_row_fields(const ww_benchmark *benchmark, const ww_bench_policy *row, ww_buf *out)
{
    const char *inherited =
        benchmark->policy_type->blocks ? NULL : ww_policy_rows(benchmark)->fields;

    if (inherited)
        ww_buf_printf(out, "%s,", inherited);
    if (row->fields)
        ww_buf_printf(out, "%s,", row->fields);
}

const ww_bench_policy *ww_tuned_row(const ww_benchmark *benchmark)
{
    for (const ww_bench_policy *row = ww_policy_rows(benchmark); row->name; row++)
        if (!strcmp(row->name, WW_DEFAULT_POLICY) && row->role == WW_ROLE_CANDIDATE &&
            ww_row_has_fields(benchmark, row))
            return row;
    return NULL;
}

void ww_declare_policy_types(const ww_benchmark *benchmarks, size_t count, ww_tunings **tunings)
{
    for (size_t i = 0; i < count; i++)
        if (benchmarks[i].policy_type)
            ww_tunings_declare(tunings, benchmarks[i].policy_type);
}

bool ww_runs_here(ww_runs_on runs_on, bool is_gpu)
{
    return runs_on != (is_gpu ? WW_ON_HOST : WW_ON_GPU);
}

void ww_axis_show(const ww_benchmark *benchmark, const char *axis, const char *value, ww_buf *out)
{
    const ww_axis *declared = ww_axis_named(benchmark, axis);
    int64_t number = 0;

    if (declared && declared->kind == WW_AXIS_POW2 && ww_parse_int(value, &number) && number > 0 &&
        !(number & (number - 1)))
        ww_buf_printf(out, "2^%d", __builtin_ctzll((unsigned long long)number));
    else
        ww_buf_puts(out, value);
}
