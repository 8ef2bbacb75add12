/* Google Benchmark's command line. A state is a name that --benchmark_filter matches. */
#include <string.h>

#include "core/base/alloc.h"
#include "server/drive/program/kind.h"
#include "server/formats/gbench/name.h"

static bool is_state_of(const ww_result *state, const json_t *series)
{
    const char *axis;
    json_t *value;

    json_object_foreach (state->axes, axis, value)
        if (!json_equal(value, json_object_get(json_object_get(series, "axes"), axis)))
            return false;
    return ww_series_is_of(series, state->benchmark);
}

static bool is_wanted(const char *name, const json_t *series)
{
    ww_result state = ww_gbench_result_named(name, false);
    bool wanted = !series;

    for (size_t i = 0; i < json_array_size(series) && !wanted; i++)
        wanted = is_state_of(&state, json_array_get(series, i));
    ww_result_free(&state);
    return wanted;
}

/* The listing has one name a line, and already obeys the user's filter. */
static json_t *find_states(const char *listing, const ww_strings *arguments, const json_t *series)
{
    json_t *states = json_array();
    ww_strings names = {0};

    (void)arguments;
    ww_split(listing, '\n', &names);
    for (size_t i = 0; i < names.count; i++)
        if (*names.at[i] && is_wanted(names.at[i], series))
            json_array_append_new(states, json_string(names.at[i]));
    ww_strings_free(&names);
    return states;
}

/* Of several filters the last counts. */
static void select_states(const ww_strings *arguments, const json_t *states, ww_strings *selected)
{
    ww_buf filter = {0};

    for (size_t i = 0; i < json_array_size(states); i++) {
        ww_buf_puts(&filter, i ? "|" : "--benchmark_filter=^(");
        for (const char *c = json_string_value(json_array_get(states, i)); *c; c++)
            ww_buf_printf(&filter, "%s%c", strchr(".[\\()*+?{|^$", *c) ? "\\" : "", *c);
    }
    ww_buf_puts(&filter, ")$");
    ww_strings_extend(selected, arguments);
    *WW_PUSH(selected) = ww_buf_take(&filter);
}

const ww_program_kind ww_kind_gbench = {
    "Google Benchmark",
    .help_text = "benchmark [--benchmark_list_tests",
    .own_output = "--benchmark_out",
    .list_option = "--benchmark_list_tests",
    .find_states = find_states,
    .select = select_states,
};
