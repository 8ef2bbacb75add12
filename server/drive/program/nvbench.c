/* nvbench's command line. Options before the first -b apply to every benchmark, and those after a
 * -b to that one. A benchmark may be chosen many times, so a state is `-b NAME -a AXIS=VALUE ...`,
 * with the user's options for that benchmark in between. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "server/drive/program/kind.h"

enum {
    MOST_STATES = 100000 /* of one benchmark; beyond that its further axes are not divided */
};

static bool is_option(const char *word, const char *letter, const char *name)
{
    return !strcmp(word, letter) || !strcmp(word, name);
}

/* The position of the next -b, or the end. */
static size_t next_choice(const ww_strings *arguments, size_t from)
{
    while (from + 1 < arguments->count && !is_option(arguments->at[from], "-b", "--benchmark"))
        from++;
    return from + 1 < arguments->count ? from : arguments->count;
}

/* A second run must not overwrite the files that the user asked of the first. */
static void add_without_outputs(const ww_strings *arguments, size_t from, ww_strings *words)
{
    for (size_t i = from, end = next_choice(arguments, from); i < end; i++) {
        const char *word = arguments->at[i];

        if (is_option(word, "--json", "--jsonbin") || is_option(word, "--md", "--markdown") ||
            !strcmp(word, "--csv"))
            i++;
        else
            ww_strings_add(words, word);
    }
}

/* nvbench takes a name that begins with a digit for an index. */
static char *spell_benchmark(const json_t *benchmark)
{
    const json_t *index = json_object_get(benchmark, "index");
    const char *name = ww_json_member(benchmark, "name");

    return index && isdigit((unsigned char)*name) ? ww_json_scalar_text(index) : ww_strdup(name);
}

static bool chooses(const char *word, const json_t *benchmark)
{
    int64_t index;

    if (ww_parse_int(word, &index))
        return index == ww_json_int(benchmark, "index");
    return ww_json_is(benchmark, "name", word);
}

/* For each time that the user's arguments choose the benchmark: -b, its name and its options. */
static json_t *find_choices(const ww_strings *arguments, const json_t *benchmark)
{
    json_t *choices = json_array();
    size_t at = next_choice(arguments, 0);
    char *name = spell_benchmark(benchmark);

    if (at == arguments->count)
        json_array_append_new(choices, json_pack("[ss]", "-b", name));
    for (; at < arguments->count; at = next_choice(arguments, at + 2)) {
        ww_strings words = {0};

        ww_strings_add(&words, "-b");
        ww_strings_add(&words, name);
        add_without_outputs(arguments, at + 2, &words);
        if (chooses(arguments->at[at + 1], benchmark))
            json_array_append_new(choices, ww_json_texts(&words));
        ww_strings_free(&words);
    }
    free(name);
    return choices;
}

/* -a has no way to quote. */
static bool can_be_given(const char *text)
{
    return text && *text && !strpbrk(text, ",[]:=");
}

static void add_axis(const char *name, const char *value, json_t *state)
{
    json_array_append_new(state, json_string("-a"));
    json_array_append_new(state, json_sprintf("%s=%s", name, value));
}

/* The other axes of a series are labels. Without a listing, only the importer's own is known. */
static bool is_own_axis(const json_t *benchmark, const char *name, const json_t *value)
{
    const json_t *axes = json_object_get(benchmark, "axes");

    for (size_t i = 0; i < json_array_size(axes); i++)
        if (ww_json_is(json_array_get(axes, i), "name", name))
            return true;
    return !axes && (strcmp(name, "Cache") || !ww_same_text(json_string_value(value), "hot"));
}

/* An axis whose value cannot be given is measured whole. `states` maps each one's text to it. */
static void add_state_of(const json_t *series, const json_t *benchmark, const ww_strings *arguments,
                         json_t *states)
{
    json_t *choices = find_choices(arguments, benchmark), *value;
    json_t *state = json_array_get(choices, 0);
    const char *name;

    json_object_foreach (json_object_get(series, "axes"), name, value)
        if (is_own_axis(benchmark, name, value) && can_be_given(name) &&
            can_be_given(json_string_value(value)))
            add_axis(name, json_string_value(value), state);
    char *text = ww_json_canonical(state);
    json_object_set(states, text, state);
    free(text);
    json_decref(choices);
}

static json_t *states_of(const json_t *all_series, const json_t *benchmarks,
                         const ww_strings *arguments)
{
    json_t *by_text = json_object(), *states = json_array(), *series, *benchmark, *state;
    const char *text;
    size_t i, b;

    json_array_foreach (all_series, i, series) {
        json_t *unlisted = json_pack("{sO}", "name", json_object_get(series, "benchmark"));

        if (!benchmarks) /* older versions of nvbench list nothing */
            add_state_of(series, unlisted, arguments, by_text);
        json_array_foreach (benchmarks, b, benchmark)
            if (ww_series_is_of(series, ww_json_member(benchmark, "name")))
                add_state_of(series, benchmark, arguments, by_text);
        json_decref(unlisted);
    }
    json_object_foreach (by_text, text, state)
        json_array_append(states, state);
    json_decref(by_text);
    return states;
}

static bool sets_axis(const char *word, const char *axis)
{
    return ww_starts_with(word, axis) && strchr("[=: ", word[strlen(axis)]);
}

static bool user_sets_axis(const ww_strings *arguments, const char *axis)
{
    for (size_t i = 1; i < arguments->count; i++)
        if (is_option(arguments->at[i - 1], "-a", "--axis") && sets_axis(arguments->at[i], axis))
            return true;
    return false;
}

/* Appends an axis's values as -a takes them, or none if one cannot be given. */
static void list_values(const json_t *axis, ww_strings *values)
{
    const json_t *entry;
    size_t i;

    json_array_foreach (json_object_get(axis, "values"), i, entry) {
        const json_t *value = json_object_get(entry, "value"); /* a type has none */

        *WW_PUSH(values) =
            ww_json_scalar_text(value ? value : json_object_get(entry, "input_string"));
        if (!can_be_given(values->at[i])) {
            ww_strings_free(values);
            return;
        }
    }
}

/* Replaces each state by one for each value of the axis. */
static json_t *divide(json_t *states, const char *axis, const ww_strings *values)
{
    json_t *divided = json_array(), *state;
    size_t i;

    json_array_foreach (states, i, state)
        for (size_t v = 0; v < values->count; v++) {
            json_t *part = json_copy(state);

            add_axis(axis, values->at[v], part);
            json_array_append_new(divided, part);
        }
    json_decref(states);
    return divided;
}

/* The listing ignores -a, so an axis that the user has set is not divided. */
static void add_all_states(const json_t *benchmark, const ww_strings *arguments, json_t *all)
{
    json_t *states = find_choices(arguments, benchmark), *axis;
    size_t i;

    json_array_foreach (json_object_get(benchmark, "axes"), i, axis) {
        const char *name = ww_json_member(axis, "name");
        ww_strings values = {0};

        if (can_be_given(name) && !user_sets_axis(arguments, name))
            list_values(axis, &values);
        if (values.count && values.count * json_array_size(states) <= MOST_STATES)
            states = divide(states, name, &values);
        ww_strings_free(&values);
    }
    json_array_extend(all, states);
    json_decref(states);
}

static json_t *find_states(const char *listing, const ww_strings *arguments, const json_t *series)
{
    json_t *document = json_loads(listing, 0, NULL), *benchmark;
    json_t *benchmarks = json_object_get(document, "benchmarks");
    json_t *states = series ? states_of(series, benchmarks, arguments) : json_array();
    size_t i;

    json_array_foreach (benchmarks, i, benchmark)
        if (!series && ww_json_member(benchmark, "name"))
            add_all_states(benchmark, arguments, states);
    json_decref(document);
    return states;
}

static void select_states(const ww_strings *arguments, const json_t *states, ww_strings *selected)
{
    const json_t *state, *word;
    size_t i, w;

    add_without_outputs(arguments, 0, selected);
    json_array_foreach (states, i, state)
        json_array_foreach (state, w, word)
            ww_strings_add(selected, json_string_value(word));
}

static void profile(const ww_strings *arguments, ww_strings *profiling)
{
    ww_strings_add(profiling, "--profile");
    add_without_outputs(arguments, 0, profiling);
    for (size_t at = next_choice(arguments, 0); at < arguments->count;
         at = next_choice(arguments, at + 2)) {
        ww_strings_add(profiling, arguments->at[at]);
        ww_strings_add(profiling, arguments->at[at + 1]);
        add_without_outputs(arguments, at + 2, profiling);
    }
}

const ww_program_kind ww_kind_nvbench = {
    "nvbench",
    .help_text = "NVBench v",
    .output_line = "# Benchmark Results",
    .output_option = "--jsonbin",
    .list_option = "--jsonlist-benches",
    .find_states = find_states,
    .select = select_states,
    .profile = profile,
};
