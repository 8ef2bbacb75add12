#include "server/judge/reports/renamed.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/json.h"
#include "server/judge/reports/report.h"

/* Adds a series to {benchmark: {text of the rest of its names: its axes}}. */
static void add_series(json_t *benchmarks, const json_t *series)
{
    const char *name = ww_json_member(series, "benchmark");
    json_t *axes = json_object_get(series, "axes");
    json_t *rest = json_pack("[OOOO]", json_object_get(series, "device"), axes,
                             json_object_get(series, "policy"), json_object_get(series, "metric"));
    char *key = ww_json_canonical(rest);

    if (!json_object_get(benchmarks, name))
        json_object_set_new(benchmarks, name, json_object());
    json_object_set(json_object_get(benchmarks, name), key, axes);
    free(key);
    json_decref(rest);
}

/* As one word for a shell. */
static void add_word(const char *word, ww_buf *command)
{
    bool plain = !word[strspn(
        word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./=:+-")];

    ww_buf_puts(command, plain ? " " : " '");
    for (; *word; word++)
        ww_buf_printf(command, *word == '\'' ? "'\\%c'" : "%c", *word);
    ww_buf_puts(command, plain ? "" : "'");
}

static void suggest(ww_strings *commands, const char *const *words)
{
    ww_buf command = {0};

    ww_buf_puts(&command, "warpwatch rename");
    for (; *words; words++)
        add_word(*words, &command);
    ww_strings_add_once(commands, command.data);
    ww_buf_free(&command);
}

#define SUGGEST(commands, ...) suggest(commands, (const char *const[]){__VA_ARGS__, NULL})

/* The one benchmark of `benchmarks` that has exactly these series; NULL if none or several do. */
static const char *only_one_with(json_t *benchmarks, const json_t *series)
{
    const char *name, *found = NULL;
    json_t *own;
    int count = 0;

    json_object_foreach (benchmarks, name, own) {
        found = json_equal(own, series) ? name : found;
        count += json_equal(own, series);
    }
    return count == 1 ? found : NULL;
}

/* The one axis that the series of `own` have and those of `other` lack; NULL if none or several. */
static const char *only_axis_of(json_t *own, json_t *other)
{
    json_t *others = json_object_iter_value(json_object_iter(other)), *value;
    const char *name, *found = NULL;
    int count = 0;

    json_object_foreach (json_object_iter_value(json_object_iter(own)), name, value) {
        found = json_object_get(others, name) ? found : name;
        count += !json_object_get(others, name);
    }
    return count == 1 ? found : NULL;
}

/* Where an added axis has several values, only the user knows which the old results had. */
static void suggest_axis(const char *benchmark, json_t *gone, json_t *new, ww_strings *commands)
{
    const char *lost = only_axis_of(gone, new), *gained = only_axis_of(new, gone);
    const json_t *old_axes = json_object_iter_value(json_object_iter(gone));
    const json_t *new_axes = json_object_iter_value(json_object_iter(new));

    if (lost && gained) {
        SUGGEST(commands, "--axis", lost, gained, "--benchmark", benchmark);
    } else if (gained && json_object_size(new_axes) == json_object_size(old_axes) + 1) {
        bool one_value = json_object_size(new) == json_object_size(gone);
        char *axis =
            ww_format("%s=%s", gained, one_value ? ww_json_member(new_axes, gained) : "VALUE");

        SUGGEST(commands, "--add-axis", axis, "--benchmark", benchmark);
        free(axis);
    }
}

json_t *ww_suggest_renames(const json_t *report)
{
    json_t *gone = json_object(), *new = json_object(), *series;
    ww_strings commands = {0};
    const char *old;
    size_t i;

    json_array_foreach (json_object_get(report, "missing"), i, series)
        add_series(gone, series);
    json_array_foreach (json_object_get(report, "not_judged"), i, series)
        if (ww_json_is(series, "reason", WW_NO_BASE))
            add_series(new, series);
    json_object_foreach (gone, old, series) {
        const char *name = only_one_with(gone, series) ? only_one_with(new, series) : NULL;

        if (name)
            SUGGEST(&commands, old, name);
        else if (json_object_get(new, old))
            suggest_axis(old, series, json_object_get(new, old), &commands);
    }
    json_t *list = ww_json_texts(&commands);
    ww_strings_free(&commands);
    json_decref(gone);
    json_decref(new);
    return list;
}
