#include "server/drive/variant/macros.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

json_t *ww_macro_value(const char *text)
{
    char usual[24] = "";
    int64_t number = 0;

    if (ww_parse_int(text, &number))
        snprintf(usual, sizeof usual, "%" PRId64, number);
    return strcmp(usual, text) ? json_string(text) : json_integer(number);
}

static int set(json_t *macros, const char *macro, const char *value, ww_err *err)
{
    if (ww_check_macro(macro, err) || ww_check_macro_value(value, err))
        return -1;
    if (json_object_get(macros, macro))
        return WW_FAIL(err, "it sets %s twice", macro);
    return json_object_set_new(macros, macro, ww_macro_value(value));
}

static int read_assignment(const char *text, const ww_ranges *ranges, json_t *macros, ww_err *err)
{
    const char *equals = strchr(text, '=');

    if (!equals)
        return WW_FAIL(err, "expected MACRO=VALUE, not '%.80s'", text);
    char *macro = ww_trimmed(text, (size_t)(equals - text));
    bool is_unknown = ranges->count && ww_find_name("parameter", macro, ranges->at, ranges->count,
                                                    sizeof *ranges->at, err) < 0;
    int rc = is_unknown ? -1 : set(macros, macro, equals + 1, err);

    free(macro);
    return rc;
}

/* One label may begin another, so the longest counts. */
static int read_labelled(const char *text, const ww_ranges *ranges, json_t *macros, ww_err *err)
{
    const char *macro = NULL;
    size_t longest = 0;

    for (size_t i = 0; i < ranges->count; i++) {
        size_t length = strlen(ranges->at[i].label);

        if (length > longest && ww_starts_with(text, ranges->at[i].label) && text[length] == '_') {
            macro = ranges->at[i].macro;
            longest = length;
        }
    }
    if (!macro)
        return WW_FAIL(err, "'%.80s' is neither MACRO=VALUE nor LABEL_VALUE with a label of %s",
                       text, ranges->count ? "the ranges" : "a file given to --ranges");
    return set(macros, macro, text + longest + 1, err);
}

json_t *ww_macros_parse(const char *text, const ww_ranges *ranges, ww_err *err)
{
    bool assigns = strchr(text, '=');
    json_t *macros = json_object();
    ww_strings parts = {0};

    ww_split(text, assigns ? ',' : '.', &parts);
    int rc = *text ? 0 : WW_FAIL(err, "it sets no macro");
    for (size_t i = 0; i < parts.count && !rc; i++)
        rc = (assigns ? read_assignment : read_labelled)(parts.at[i], ranges, macros, err);
    for (size_t i = 0; i < ranges->count && !rc; i++)
        if (!json_object_get(macros, ranges->at[i].macro))
            rc = WW_FAIL(err, "it does not set %s", ranges->at[i].macro);
    ww_strings_free(&parts);
    return ww_unless_failed(macros, rc);
}

char *ww_macros_name(const json_t *macros, const ww_ranges *ranges)
{
    ww_buf name = {0};

    for (size_t i = 0; i < ranges->count; i++) {
        char *value = ww_json_scalar_text(json_object_get(macros, ranges->at[i].macro));

        ww_buf_printf(&name, "%s%s_%s", i ? "." : "", ranges->at[i].label, value);
        free(value);
    }
    return ww_buf_take(&name);
}

void ww_macros_define(const json_t *macros, ww_buf *out)
{
    const char *macro;
    const json_t *value;

    if (!macros)
        ww_buf_puts(out, "#define TUNE_BASE 1\n");
    json_object_foreach ((json_t *)macros, macro, value) {
        char *text = ww_json_scalar_text(value);

        ww_buf_printf(out, "#define %s %s\n", macro, text);
        free(text);
    }
}
