#include "bench/plan/declarations.h"

#include <stdlib.h>
#include <string.h>

#include "bench/common/tables.h"
#include "bench/plan/axis_values.h"
#include "core/base/alloc.h"
#include "core/base/utf8.h"
#include "core/run/run.h"
#include "kernels/runtime/policy/policy.h"

static int add_name(const char *what, const char *name, ww_strings *seen, ww_err *err)
{
    if (!name || !*name || strlen(name) > WW_MAX_NAME || !ww_utf8_valid(name))
        return WW_FAIL(err, "every %s needs a name of 1 to %d bytes in UTF-8", what, WW_MAX_NAME);
    if (ww_strings_contain(seen, name))
        return WW_FAIL(err, "the %s '%s' is declared twice", what, name);
    ww_strings_add(seen, name);
    return 0;
}

static int check_kind(const ww_axis *axis, ww_err *err)
{
    if ((unsigned)axis->kind > WW_AXIS_TYPE)
        return WW_FAIL(err, "the kind of the axis '%s' must be a ww_axis_kind", axis->name);
    return 0;
}

static int check_runs_on(ww_runs_on runs_on, ww_err *err)
{
    return (unsigned)runs_on > WW_ON_HOST ? WW_FAIL(err, "its 'runs_on' must be a ww_runs_on") : 0;
}

static int check_axes(const ww_benchmark *benchmark, ww_err *err)
{
    ww_strings names = {0}, values = {0};
    int rc = 0;

    for (const ww_axis *axis = benchmark->axes; axis && axis->name && !rc; axis++) {
        rc = add_name("axis", axis->name, &names, err) || check_kind(axis, err) ||
             ww_axis_defaults(axis, false, &values, err) ||
             ww_axis_defaults(axis, true, &values, err);
        ww_strings_free(&values);
    }
    ww_strings_free(&names);
    return rc ? -1 : 0;
}

/* A policy type without algorithms has no selector, so its rows must be complete. */
static int check_fields(const ww_benchmark *benchmark, const ww_bench_policy *row, ww_err *err)
{
    const ww_policy_type *type = benchmark->policy_type;
    void *policy = ww_alloc(1, type->size);
    ww_buf fields = {0}, spelling = {0};
    int rc;

    ww_row_fields(benchmark, row, &fields);
    if (type->blocks)
        rc = fields.size ? ww_policy_spell(type, ww_row_algorithm(row), fields.data, &spelling, err)
                         : 0;
    else
        rc = ww_policy_override(type, ww_buf_text(&fields), policy, err);
    ww_buf_free(&fields);
    ww_buf_free(&spelling);
    free(policy);
    return rc;
}

static int check_row(const ww_benchmark *benchmark, const ww_bench_policy *row, ww_err *err)
{
    if (strchr(row->name, ','))
        return WW_FAIL(err, "a comma in its name would read as an override");
    if ((unsigned)row->role >= WW_ROLE_COUNT)
        return WW_FAIL(err, "its role must be a ww_role");
    if (check_runs_on(row->runs_on, err))
        return -1;
    if (!row->launch && !benchmark->launch)
        return WW_FAIL(err, "it has no 'launch'");
    if ((row->prepare || row->release) && !row->launch)
        return WW_FAIL(err, "its own 'prepare' or 'release' needs its own 'launch'");
    if (ww_row_has_fields(benchmark, row))
        return check_fields(benchmark, row, err);
    return row->fields ? WW_FAIL(err, "'fields' need the benchmark's 'policy_type' and 'launch'")
                       : 0;
}

static int check_policies(const ww_benchmark *benchmark, ww_err *err)
{
    const ww_policy_type *type = benchmark->policy_type;
    ww_strings names = {0};
    int rc = 0;

    if (type && (!type->size || !type->fields == !type->blocks))
        return WW_FAIL(err, "its policy type needs a size, and either 'fields' or 'blocks'");
    for (const ww_bench_policy *row = ww_policy_rows(benchmark); row->name && !rc; row++) {
        rc = add_name("policy", row->name, &names, err);
        if (!rc && check_row(benchmark, row, err))
            rc = WW_FAIL_IN(err, "the policy '%s'", row->name);
    }
    ww_strings_free(&names);
    return rc;
}

int ww_check_declarations(const ww_benchmark *benchmarks, size_t count, ww_err *err)
{
    ww_strings names = {0};
    int rc = count ? 0 : WW_FAIL(err, "the program declares no benchmark");

    for (size_t i = 0; i < count && !rc; i++) {
        rc = add_name("benchmark", benchmarks[i].name, &names, err);
        if (!rc && (check_runs_on(benchmarks[i].runs_on, err) || check_axes(&benchmarks[i], err) ||
                    check_policies(&benchmarks[i], err)))
            rc = WW_FAIL_IN(err, "the benchmark '%s' is not well declared", benchmarks[i].name);
    }
    ww_strings_free(&names);
    return rc;
}
