#include "bench/plan/policy_specs.h"

#include <stdlib.h>
#include <string.h>

#include "bench/common/tables.h"
#include "core/base/alloc.h"
#include "kernels/runtime/policy/policy.h"

static void add_once(ww_policy_specs *specs, const ww_bench_policy *row, const char *name,
                     bool asked_for)
{
    for (size_t i = 0; i < specs->count; i++)
        if (!strcmp(specs->at[i].name, name))
            return;
    *WW_PUSH(specs) = (ww_policy_spec){row, ww_strdup(name), asked_for};
}

char *ww_policy_name_in(const char *text)
{
    return ww_trimmed(text, strcspn(text, ","));
}

static const ww_bench_policy *find_row(const ww_benchmark *benchmark, const char *text, ww_err *err)
{
    const ww_bench_policy *rows = ww_policy_rows(benchmark);
    char *name = ww_policy_name_in(text);
    size_t count = 0;

    while (rows[count].name)
        count++;
    int index = ww_find_name("policy", name, rows, count, sizeof *rows, err);
    free(name);
    return index < 0 ? NULL : &rows[index];
}

static int add_text(const ww_benchmark *benchmark, const char *text, ww_policy_specs *specs,
                    ww_err *err)
{
    const ww_bench_policy *row = find_row(benchmark, text, err);
    const char *comma = strchr(text, ',');
    ww_buf name = {0};

    if (!row)
        return -1;
    if (comma && !ww_row_has_fields(benchmark, row))
        return WW_FAIL(err, "the policy '%s' has no fields", row->name);
    ww_buf_printf(&name, "%s%s", row->name, comma ? "," : "");
    int rc = comma ? ww_policy_spell(benchmark->policy_type, ww_row_algorithm(row), comma + 1,
                                     &name, err)
                   : 0;
    if (!rc && comma && name.data[name.size - 1] == ',')
        rc = WW_FAIL(err, "no field=value follows the comma");
    if (!rc)
        add_once(specs, row, name.data, true);
    ww_buf_free(&name);
    return rc;
}

int ww_policy_specs_parse(const ww_benchmark *benchmark, const ww_strings *texts,
                          ww_policy_specs *specs, ww_err *err)
{
    for (size_t i = 0; i < texts->count; i++)
        if (add_text(benchmark, texts->at[i], specs, err))
            return WW_FAIL_IN(err, "--policy '%s'", texts->at[i]);
    for (const ww_bench_policy *row = ww_policy_rows(benchmark); row->name; row++)
        if (!row->on_request && (!texts->count || row->role == WW_ROLE_CEILING))
            add_once(specs, row, row->name, false);
    return 0;
}

const char *ww_policy_spec_overrides(const ww_policy_spec *spec)
{
    const char *rest = spec->name + strlen(spec->row->name);

    return *rest ? rest + 1 : NULL;
}

void ww_policy_specs_free(ww_policy_specs *specs)
{
    for (size_t i = 0; i < specs->count; i++) {
        free(specs->at[i].name);
        json_decref(specs->at[i].policy);
    }
    free(specs->at);
    *specs = (ww_policy_specs){0};
}
