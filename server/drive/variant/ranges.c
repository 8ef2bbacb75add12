#include "server/drive/variant/ranges.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "core/base/utf8.h"
#include "server/formats/convert.h"

#define MARK "%RANGE%"

enum {
    MAX_RANGES = 64,
    MAX_NUMBER = 1 << 30,
    MAX_SOURCE_BYTES = 16 << 20,
};

int ww_check_macro(const char *macro, ww_err *err)
{
    bool is_name = *macro && !isdigit((unsigned char)*macro);

    for (const char *at = macro; *at; at++)
        is_name &= isalnum((unsigned char)*at) || *at == '_';
    if (!strcmp(macro, "TUNE_BASE"))
        return WW_FAIL(err, "TUNE_BASE marks the baseline, so it cannot be a parameter");
    return is_name ? 0 : WW_FAIL(err, "'%.80s' is not the name of a macro", macro);
}

int ww_check_macro_value(const char *value, ww_err *err)
{
    bool is_plain = *value && !ww_ends_with(value, "\\");

    for (const char *at = value; *at; at++)
        is_plain &= *at >= ' ' && *at <= '~';
    return is_plain ? 0 : WW_FAIL(err, "a value must be one line of ASCII, not '%.80s'", value);
}

static int read_numbers(const char *text, ww_range *range, ww_err *err)
{
    int64_t numbers[] = {0, 0, 1};
    ww_strings parts = {0};

    ww_split(text, ':', &parts);
    bool valid = parts.count == 2 || parts.count == 3;
    for (size_t i = 0; valid && i < parts.count; i++)
        valid = ww_parse_int(parts.at[i], &numbers[i]) && numbers[i] >= -MAX_NUMBER &&
                numbers[i] <= MAX_NUMBER;
    ww_strings_free(&parts);
    if (!valid)
        return WW_FAIL(err, "expected START:END:STEP in whole numbers up to 2^30, not '%.80s'",
                       text);
    if (numbers[1] < numbers[0])
        return WW_FAIL(err, "the end is below the start");
    if (numbers[2] < 1)
        return WW_FAIL(err, "the step must be at least 1");
    range->first = (int)numbers[0];
    range->last = (int)(numbers[1] - (numbers[1] - numbers[0]) % numbers[2]);
    range->step = (int)numbers[2];
    return 0;
}

static int read_list(const char *text, ww_range *range, ww_err *err)
{
    ww_strings values = {0};
    int rc = 0;

    ww_split(text, ',', &values);
    for (size_t i = 0; i < values.count && !rc; i++) {
        rc = ww_check_macro_value(values.at[i], err);
        ww_strings_add_once(&range->list, values.at[i]);
    }
    ww_strings_free(&values);
    return rc || range->list.count ? rc : WW_FAIL(err, "it has no values");
}

/* A value of a list may have C++'s `::`. */
static bool is_list(const char *text)
{
    const char *colon = strchr(text, ':');

    return !colon || (colon[1] == ':' && !isdigit((unsigned char)*text));
}

static ww_range *range_of(ww_ranges *ranges, const char *macro)
{
    for (size_t i = 0; i < ranges->count; i++)
        if (!strcmp(ranges->at[i].macro, macro))
            return &ranges->at[i];
    ww_range *range = WW_PUSH(ranges);

    *range = (ww_range){ww_strdup(macro), ww_strdup(macro)};
    for (char *at = range->label; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return range;
}

/* `label` may be NULL. */
static int add(ww_ranges *ranges, const char *macro, const char *label, const char *values,
               ww_err *err)
{
    if (ww_check_macro(macro, err) || (label && ww_check_macro_value(label, err)))
        return -1;
    ww_range *range = range_of(ranges, macro);

    if (ranges->count > MAX_RANGES)
        return WW_FAIL(err, "there can be %d parameters", MAX_RANGES);
    if (label)
        ww_set_text(&range->label, label);
    ww_strings_free(&range->list);
    return (!label && is_list(values) ? read_list : read_numbers)(values, range, err);
}

int ww_ranges_add(ww_ranges *ranges, const char *text, ww_err *err)
{
    const char *equals = strchr(text, '=');

    if (!equals)
        return WW_FAIL(err, "--range must be MACRO=START:END:STEP or MACRO=A,B,C, not '%.80s'",
                       text);
    char *macro = ww_trimmed(text, (size_t)(equals - text));
    int rc = add(ranges, macro, NULL, equals + 1, err);

    free(macro);
    return rc ? WW_FAIL_IN(err, "bad --range '%.80s'", text) : 0;
}

/* What follows the mark if that begins a comment, or else NULL. */
static const char *after_mark(const char *line)
{
    const char *comment = strstr(line, "//");
    const char *text = comment ? comment + strspn(comment, "/ \t") : "";

    return ww_starts_with(text, MARK) ? text + strlen(MARK) : NULL;
}

static int add_comment(ww_ranges *ranges, const char *text, ww_err *err)
{
    ww_strings words = ww_split_words(text, " \t");
    int rc = words.count == 3 || (words.count > 3 && ww_starts_with(words.at[3], "//"))
                 ? add(ranges, words.at[0], words.at[1], words.at[2], err)
                 : WW_FAIL(err, "expected '// %s MACRO label START:END:STEP'", MARK);

    ww_strings_free(&words);
    return rc;
}

int ww_ranges_read(ww_ranges *ranges, const char *path, ww_err *err)
{
    ww_buf text = {0};
    ww_strings lines = {0};
    size_t found = 0;
    int rc = ww_file_read(path, MAX_SOURCE_BYTES, &text, err);

    if (!rc && ww_convert_to_utf8(&text, err))
        rc = WW_FAIL_IN(err, "cannot read '%s'", path);
    ww_split(ww_buf_text(&text), '\n', &lines);
    for (size_t i = 0; i < lines.count && !rc; i++) {
        const char *range = after_mark(lines.at[i]);

        found += range != NULL;
        if (range && add_comment(ranges, range, err))
            rc = WW_FAIL_IN(err, "cannot read '%s': line %zu", path, i + 1);
    }
    if (!rc && !found)
        rc = WW_FAIL(err, "'%s' has no comment '// %s MACRO label START:END:STEP'", path, MARK);
    ww_strings_free(&lines);
    ww_buf_free(&text);
    return rc;
}

size_t ww_range_size(const ww_range *range)
{
    return range->list.count ? range->list.count
                             : (size_t)(((int64_t)range->last - range->first) / range->step + 1);
}

void ww_ranges_free(ww_ranges *ranges)
{
    for (size_t i = 0; i < ranges->count; i++) {
        free(ranges->at[i].macro);
        free(ranges->at[i].label);
        ww_strings_free(&ranges->at[i].list);
    }
    free(ranges->at);
    *ranges = (ww_ranges){0};
}
