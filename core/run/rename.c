#include "core/run/rename.h"

#include <stdlib.h>
#include <string.h>

const char *const ww_rename_kind_names[WW_RENAME_KIND_COUNT] = {"benchmark", "program", "device",
                                                                "axis", "added_axis"};

static bool is_kind(const json_t *rename, ww_rename_kind kind)
{
    return ww_json_is(rename, "kind", ww_rename_kind_names[kind]);
}

const char *ww_renamed(const json_t *renames, ww_rename_kind kind, const char *name)
{
    json_t *rename;
    size_t i;

    json_array_foreach (renames, i, rename)
        if (is_kind(rename, kind) && ww_json_is(rename, "old", name))
            name = ww_json_member(rename, "new");
    return name;
}

/* A program's name in its document, and at present. Users may write either before a benchmark. */
typedef struct {
    const char *names[2];
} program_names;

static const char *without_program(const char *name, program_names program)
{
    for (size_t i = 0; i < 2 && program.names[i]; i++)
        if (ww_starts_with(name, program.names[i]) && name[strlen(program.names[i])] == '/')
            return name + strlen(program.names[i]) + 1;
    return name;
}

/* Takes `axes`. The renamed axis keeps its place. */
static json_t *rename_axis(json_t *axes, const char *old, const char *new)
{
    const char *name;
    json_t *value;

    if (json_object_get(axes, new))
        return axes;
    json_t *renamed = json_object();
    json_object_foreach (axes, name, value)
        json_object_set(renamed, strcmp(name, old) ? name : new, value);
    json_decref(axes);
    return renamed;
}

json_t *ww_renamed_state(const json_t *renames, const json_t *state, const char *program)
{
    program_names own = {{program, ww_renamed(renames, WW_RENAME_PROGRAM, program)}};
    const char *benchmark = ww_json_member(state, "benchmark");
    json_t *axes = json_copy(json_object_get(state, "axes")), *rename;
    size_t i;

    json_array_foreach (renames, i, rename) {
        const char *old = ww_json_member(rename, "old"), *new = ww_json_member(rename, "new");
        const char *pattern = ww_json_member(rename, "benchmark");
        bool covered =
            ww_matches(pattern, benchmark) || ww_matches(without_program(pattern, own), benchmark);
        /* If a benchmark's own name begins with its program's, the new name keeps that prefix. */
        bool has_prefix = without_program(benchmark, own) != benchmark;

        if (is_kind(rename, WW_RENAME_BENCHMARK) &&
            (!strcmp(old, benchmark) || !strcmp(without_program(old, own), benchmark)))
            benchmark = has_prefix ? new : without_program(new, own);
        else if (is_kind(rename, WW_RENAME_AXIS) && covered)
            axes = rename_axis(axes, old, new);
        else if (is_kind(rename, WW_RENAME_ADDED_AXIS) && covered && !json_object_get(axes, old))
            json_object_set_new(axes, old, json_string(new));
    }
    return json_pack("{ssso}", "benchmark", benchmark, "axes", axes);
}

/* NULL if the rename cannot have led to these names. Either name may have a program before it. */
static json_t *before_rename(const json_t *rename, json_t *series)
{
    const char *old = ww_json_member(rename, "old"), *new = ww_json_member(rename, "new");
    json_t *axes = json_object_get(series, "axes"), *former = json_copy(series);

    if (is_kind(rename, WW_RENAME_BENCHMARK) &&
        ww_ends_with(ww_json_member(series, "benchmark"), new))
        json_object_set_new(former, "benchmark", json_string(old));
    else if (is_kind(rename, WW_RENAME_AXIS))
        json_object_set_new(former, "axes", rename_axis(json_copy(axes), new, old));
    if (!json_equal(former, series))
        return former;
    json_decref(former);
    return NULL;
}

json_t *ww_with_former_names(const json_t *renames, json_t *series)
{
    json_t *all = json_pack("[O]", series);

    for (size_t r = json_array_size(renames); r--;)
        for (size_t i = json_array_size(all); i--;)
            json_array_append_new(
                all, before_rename(json_array_get(renames, r), json_array_get(all, i)));
    return all;
}
