#include "server/formats/gbench/name.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "server/formats/convert.h"

/* What the library appends to a name, from the right. One that ends in ':' has a number. */
static const struct {
    const char *suffix, *axis;
    bool is_setting;
} suffixes[] = {
    {"threads:", "threads"},
    {"real_time", "time", true},
    {"manual_time", "time"},
    {"process_time", "cpu_time", true},
    {"repeats:", "repeats", true},
    {"iterations:", "iterations", true},
    {"min_warmup_time:", "min_warmup_time", true},
    {"min_time:", "min_time", true},
};

/* The last part of a name that has several, or else NULL. */
static char *last_part(char *name)
{
    char *slash = strrchr(name, '/');

    return slash && slash > name ? slash + 1 : NULL;
}

/* A locale may have given it separators. */
static bool is_numeric(const char *text)
{
    return *text && !text[strspn(text, "0123456789.,")];
}

static void cut_suffixes(char *name, bool with_settings, json_t *axes)
{
    for (size_t i = 0; i < WW_COUNT(suffixes); i++) {
        char *part = last_part(name);
        bool has_number = ww_ends_with(suffixes[i].suffix, ":");

        if (!part || !ww_starts_with(part, suffixes[i].suffix))
            continue;
        const char *rest = part + strlen(suffixes[i].suffix);
        if (has_number ? !is_numeric(rest) : *rest)
            continue;
        if (with_settings || !suffixes[i].is_setting)
            json_object_set_new(axes, suffixes[i].axis,
                                json_stringn(has_number ? rest : part,
                                             has_number ? strlen(rest) : strcspn(part, "_")));
        part[-1] = '\0';
    }
}

static bool closes_its_brackets(const char *text, const char *end)
{
    int depth = 0;

    for (; text < end && depth >= 0; text++)
        depth += (*text == '<' || *text == '(') - (*text == '>' || *text == ')');
    return !depth;
}

/* "8", "-1", "name:value" or "log2(N):8", but no piece of C++ such as "f<a::b>". */
static bool is_argument(const char *part)
{
    const char *colon = strchr(part, ':');
    int64_t number;

    if (!colon)
        return is_numeric(part + (*part == '-')) && ww_parse_int(part, &number);
    return colon > part && colon[1] && colon[1] != ':' && closes_its_brackets(part, colon);
}

/* One without a name, or whose name is taken, is known by its position. */
static void add_argument(const char *part, size_t position, const json_t *of_suffixes, json_t *axes)
{
    const char *colon = strchr(part, ':');
    char *name = colon ? ww_strndup(part, (size_t)(colon - part)) : NULL;
    const char *value = colon ? colon + 1 : part;

    if (!name || json_object_get(axes, name) || json_object_get(of_suffixes, name)) {
        free(name);
        name = ww_format("arg%zu", position);
        value = part;
    }
    json_object_set_new(axes, name, json_string(value));
    free(name);
}

ww_result ww_gbench_result_named(const char *run_name, bool with_settings)
{
    char *family = ww_strdup(run_name);
    json_t *of_suffixes = json_object();
    const char *arguments[WW_MAX_AXES];
    size_t count = 0;

    cut_suffixes(family, with_settings, of_suffixes);
    for (char *part; count < WW_MAX_AXES && (part = last_part(family)) && is_argument(part);) {
        arguments[count++] = part;
        part[-1] = '\0';
    }
    ww_result result = ww_result_named(family);
    for (size_t i = 0; i < count; i++)
        add_argument(arguments[count - 1 - i], i, of_suffixes, result.axes);
    json_object_update(result.axes, of_suffixes);
    json_decref(of_suffixes);
    free(family);
    return result;
}
