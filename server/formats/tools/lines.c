/* Lines of the form "name value unit", as in "gemm n=4096 312.5 TFLOPS". A word with "=" in it is
 * an axis. Every line must have the form, or any sentence with a number in it would be a result. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/utf8.h"
#include "core/run/unit.h"
#include "server/formats/collect.h"
#include "server/formats/convert.h"
#include "server/formats/json_text.h"

static bool parse_value(const char *word, double *value)
{
    *value = NAN;
    return ww_parse_real(word, value) || !word[ww_non_finite_length(word)];
}

/* A word such as "95%" is a value with a unit that was not split off, and no unit itself. */
static bool may_be_unit(const char *word)
{
    return !strchr("+-.0123456789", *word) || ww_starts_with(word, "1/");
}

/* The index of the word that is the value, which only a unit may follow; else 0. */
static size_t find_value(const ww_strings *words, double *value)
{
    size_t last = words->count - 1;

    if (words->count > 1 && parse_value(words->at[last], value))
        return last;
    if (words->count > 2 && may_be_unit(words->at[last]) && parse_value(words->at[last - 1], value))
        return last - 1;
    return 0;
}

/* In "gemm 4096 12ms", 4096 is not the value. Only a unit with a known direction is split off,
 * since names such as "3d" are no values. */
static void split_last_word(ww_strings *words)
{
    char *unit;

    if (words->count < 2 || may_be_unit(words->at[words->count - 1]))
        return;
    strtod(words->at[words->count - 1], &unit);
    if (unit == words->at[words->count - 1] || ww_unit_better(unit) == WW_BETTER_NONE)
        return;
    ww_strings_add(words, unit);
    *unit = '\0';
}

/* A colon or an equals sign may end the name. */
static void choose_result(const ww_strings *words, size_t count, ww_result_file *file)
{
    json_t *axes = json_object();
    ww_buf name = {0};

    for (size_t i = 0; i < count; i++) {
        char *word = words->at[i], *last = word + strlen(word) - 1;

        if (i + 1 == count && (*last == ':' || *last == '=') && (i || last > word))
            *last = '\0';
        char *equals = i ? strchr(word, '=') : NULL;

        if (equals && equals > word && equals[1]) {
            *equals = '\0';
            json_object_set_new(axes, word, json_string(equals + 1));
        } else if (*word) {
            ww_buf_printf(&name, "%s%s", i ? " " : "", word);
        }
    }
    ww_collect_result(file, ww_buf_text(&name), axes, NULL);
    ww_buf_free(&name);
}

static int read_line(const char *line, ww_result_file *file, ww_err *err)
{
    ww_collected measured = {.better = WW_BETTER_BY_UNIT};
    ww_strings words = ww_split_words(line, " \t");
    int rc = 0;

    split_last_word(&words);
    size_t value = find_value(&words, &measured.value);
    if (value)
        ww_collect_run(file, NULL, NULL, NULL);
    if (!ww_utf8_valid(line)) {
        rc = WW_FAIL(err, "it is not UTF-8");
    } else if (value) {
        measured.unit = value + 1 < words.count ? words.at[value + 1] : NULL;
        choose_result(&words, value, file);
        rc = ww_collect_value(file, measured, err);
    } else if (words.count) {
        rc = WW_FAIL(err, "'%.80s' does not have the form 'name value unit'", line);
    }
    ww_strings_free(&words);
    return rc;
}

static int read_text(const char *text, ww_result_file *file, ww_err *err)
{
    int rc = 0;

    if (ww_looks_like_json(text))
        return WW_OTHER_FORMAT;
    for (size_t number = 1; *text && !rc; number++) {
        char *line = ww_take_line(&text);

        if (line[strspn(line, " \t")] != '#' && read_line(line, file, err))
            rc = WW_FAIL_IN(err, "line %zu", number);
        free(line);
    }
    return file->runs.count ? rc : WW_OTHER_FORMAT;
}

const ww_importer ww_importer_lines = {"lines", "lines of the form 'name value unit'",
                                       .read_text = read_text};
