#include "server/drive/program/kind.h"

#include <string.h>

/* It narrows itself, by --only and --shard. */
const ww_program_kind ww_kind_harness = {
    "the harness",
    .help_text = "--tunings FILE",
    .own_output = "--db",
};

const ww_program_kind ww_kind_other = {"another program"};

const ww_program_kind *const ww_known_kinds[] = {&ww_kind_harness, &ww_kind_nvbench,
                                                 &ww_kind_gbench, NULL};

bool ww_series_is_of(const json_t *series, const char *benchmark)
{
    const char *name = ww_json_member(series, "benchmark");

    if (!name || !benchmark || !ww_ends_with(name, benchmark))
        return false;
    size_t before = strlen(name) - strlen(benchmark);
    return !before || name[before - 1] == '/';
}
