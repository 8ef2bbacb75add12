#include "bench/plan/narrowing.h"

#include <stdlib.h>

#include "bench/common/tables.h"
#include "bench/plan/axis_values.h"
#include "bench/plan/policy_specs.h"

static int check_named(const char *option, const char *what, const ww_strings *texts,
                       char *(*name_in)(const char *text), const ww_strings *known, ww_err *err)
{
    int rc = 0;

    for (size_t i = 0; i < texts->count && !rc; i++) {
        char *name = name_in(texts->at[i]);

        if (!ww_strings_contain(known, name)) {
            ww_err_unknown(err, what, name, known);
            rc = WW_FAIL_IN(err, "%s '%s'", option, texts->at[i]);
        }
        free(name);
    }
    return rc;
}

/* Each name must be known to one of the benchmarks. */
static int check_names(const ww_scope *scope, const ww_benchmark *benchmarks, size_t count,
                       ww_err *err)
{
    ww_strings axes = {0}, policies = {0};

    for (size_t i = 0; i < count; i++) {
        for (size_t axis = 0; axis < ww_axis_count(&benchmarks[i]); axis++)
            ww_strings_add_once(&axes, benchmarks[i].axes[axis].name);
        for (const ww_bench_policy *row = ww_policy_rows(&benchmarks[i]); row->name; row++)
            ww_strings_add_once(&policies, row->name);
    }
    int rc = check_named("-a", "axis", &scope->axes, ww_axis_name_in, &axes, err) ||
             check_named("--policy", "policy", &scope->policies, ww_policy_name_in, &policies, err);
    ww_strings_free(&axes);
    ww_strings_free(&policies);
    return rc ? -1 : 0;
}

bool ww_scope_suits(const ww_scope *scope, const ww_benchmark *benchmark)
{
    ww_err ignored;

    return !check_names(scope, benchmark, 1, &ignored);
}

int ww_scope_check(const ww_scope *scope, const ww_benchmark *benchmarks, size_t count, ww_err *err)
{
    for (size_t i = 0; i < count; i++)
        if (ww_scope_suits(scope, &benchmarks[i]))
            return 0;
    if (check_names(scope, benchmarks, count, err))
        return -1;
    return WW_FAIL(err, "no benchmark has all of these axes and policies; give each its own "
                        "after a -b");
}
