#include "bench/plan/axis_values.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/common/tables.h"
#include "core/base/json.h"
#include "core/base/utf8.h"

static int too_many(ww_err *err)
{
    return WW_FAIL(err, "an axis can have at most %d values", WW_MAX_AXIS_VALUES);
}

static int add_text(const char *text, ww_strings *values, ww_err *err)
{
    ww_strings_add_once(values, text);
    return values->count > WW_MAX_AXIS_VALUES ? too_many(err) : 0;
}

static int add_integer(ww_axis_kind kind, int64_t number, ww_strings *values, ww_err *err)
{
    char text[24];

    if (kind == WW_AXIS_POW2 && (number < 0 || number > 62))
        return WW_FAIL(err, "an exponent must be from 0 to 62, not %" PRId64, number);
    snprintf(text, sizeof text, "%" PRId64, kind == WW_AXIS_POW2 ? (int64_t)1 << number : number);
    return add_text(text, values, err);
}

static int add_real(double number, ww_strings *values, ww_err *err)
{
    ww_buf text = {0};

    ww_json_print_number(number, &text);
    int rc = add_text(text.data, values, err);
    ww_buf_free(&text);
    return rc;
}

static int read_integer(const char *text, int64_t *number, ww_err *err)
{
    return ww_parse_int(text, number) ? 0 : WW_FAIL(err, "'%s' is not a whole number", text);
}

static int read_real(const char *text, double *number, ww_err *err)
{
    return ww_parse_real(text, number) ? 0 : WW_FAIL(err, "'%s' is not a number", text);
}

static int add_value(ww_axis_kind kind, const char *text, ww_strings *values, ww_err *err)
{
    int64_t integer;
    double real;
    ww_type type;

    if (!*text || !ww_utf8_valid(text))
        return WW_FAIL(err, "a value is %s", *text ? "not valid UTF-8" : "empty");
    switch (kind) {
    case WW_AXIS_STRING:
        return add_text(text, values, err);
    case WW_AXIS_TYPE:
        return ww_type_parse(text, &type, err) ? -1 : add_text(text, values, err);
    case WW_AXIS_FLOAT:
        return read_real(text, &real, err) ? -1 : add_real(real, values, err);
    default:
        if (kind == WW_AXIS_INT && ww_starts_with(text, "2^")) /* as the tables show it */
            return add_value(WW_AXIS_POW2, text + 2, values, err);
        return read_integer(text, &integer, err) ? -1 : add_integer(kind, integer, values, err);
    }
}

static int check_range(bool is_ordered, double stride, double steps, ww_err *err)
{
    if (stride <= 0)
        return WW_FAIL(err, "a range's stride must be positive");
    if (!is_ordered)
        return WW_FAIL(err, "a range must not end before it starts");
    return steps >= WW_MAX_AXIS_VALUES ? too_many(err) : 0;
}

static int add_integer_range(ww_axis_kind kind, const ww_strings *parts, ww_strings *values,
                             ww_err *err)
{
    int64_t first, last, stride = 1;

    if (read_integer(parts->at[0], &first, err) || read_integer(parts->at[1], &last, err) ||
        (parts->count > 2 && read_integer(parts->at[2], &stride, err)))
        return -1;
    uint64_t steps = stride > 0 ? ((uint64_t)last - (uint64_t)first) / (uint64_t)stride : 0;
    int rc = check_range(first <= last, (double)stride, (double)steps, err);

    for (uint64_t i = 0; i <= steps && !rc; i++)
        rc = add_integer(kind, (int64_t)((uint64_t)first + i * (uint64_t)stride), values, err);
    return rc;
}

static int add_real_range(const ww_strings *parts, ww_strings *values, ww_err *err)
{
    double first, last, stride = 1;

    if (read_real(parts->at[0], &first, err) || read_real(parts->at[1], &last, err) ||
        (parts->count > 2 && read_real(parts->at[2], &stride, err)))
        return -1;
    double steps = stride > 0 ? (last - first) / stride + 0.5 : 0; /* half a stride of slack */
    int rc = check_range(first <= last, stride, steps, err);

    for (int i = 0; !rc && i <= (int)steps; i++) {
        char rounded[32]; /* 0.3, not 0.30000000000000004: the text names a series */
        double value = first + i * stride;

        snprintf(rounded, sizeof rounded, "%.14g", fabs(value) < 1e-9 * stride ? 0 : value);
        rc = add_value(WW_AXIS_FLOAT, rounded, values, err);
    }
    return rc;
}

static int add_bracketed(ww_axis_kind kind, const char *inside, ww_strings *values, ww_err *err)
{
    bool is_range = kind != WW_AXIS_STRING && kind != WW_AXIS_TYPE && strchr(inside, ':');
    ww_strings parts = {0};
    int rc = 0;

    ww_split(inside, is_range ? ':' : ',', &parts);
    if (is_range && parts.count > 3)
        rc = WW_FAIL(err, "a range is [first:last] or [first:last:stride]");
    else if (is_range)
        rc = kind == WW_AXIS_FLOAT ? add_real_range(&parts, values, err)
                                   : add_integer_range(kind, &parts, values, err);
    for (size_t i = 0; !is_range && i < parts.count && !rc; i++)
        rc = add_value(kind, parts.at[i], values, err);
    ww_strings_free(&parts);
    return rc;
}

int ww_axis_values_parse(ww_axis_kind kind, const char *text, ww_strings *values, ww_err *err)
{
    char *copy = ww_trimmed(text, strlen(text));
    size_t length = strlen(copy);
    int rc;

    if (copy[0] == '[' && copy[length - 1] == ']') {
        copy[length - 1] = '\0';
        rc = add_bracketed(kind, copy + 1, values, err);
    } else if (copy[0] == '[' || (kind != WW_AXIS_STRING && strpbrk(copy, ",:"))) {
        rc = WW_FAIL(err, "a list or a range goes between [ and ]");
    } else {
        rc = add_value(kind, copy, values, err);
    }
    free(copy);
    return rc;
}

int ww_axis_defaults(const ww_axis *axis, bool quick, ww_strings *values, ww_err *err)
{
    const char *text = quick && axis->quick_values ? axis->quick_values : axis->values;

    if (ww_axis_values_parse(axis->kind, text ? text : "", values, err))
        return WW_FAIL_IN(err, "the axis '%s'", axis->name);
    return 0;
}

/* A type axis can only be narrowed, since the benchmark was written for the types that it lists. */
static int check_types(const ww_axis *axis, const ww_strings *values, ww_err *err)
{
    ww_strings declared = {0};
    int rc = ww_axis_defaults(axis, false, &declared, err);

    for (size_t i = 0; i < values->count && !rc; i++)
        if (!ww_strings_contain(&declared, values->at[i]))
            rc = WW_FAIL(err, "the axis has no type '%s'; it has %s", values->at[i], axis->values);
    ww_strings_free(&declared);
    return rc;
}

static bool remove_suffix(char *text, const char *suffix)
{
    bool found = ww_ends_with(text, suffix);

    if (found)
        text[strlen(text) - strlen(suffix)] = '\0';
    return found;
}

static int find_axis(const ww_benchmark *benchmark, const char *name, ww_err *err)
{
    if (!ww_axis_count(benchmark))
        return WW_FAIL(err, "it has no axes");
    return ww_find_name("axis", name, benchmark->axes, ww_axis_count(benchmark),
                        sizeof *benchmark->axes, err);
}

static char *split_name(const char *assignment, bool *exponents)
{
    char *flagged = ww_trimmed(assignment, strcspn(assignment, "="));

    *exponents = !remove_suffix(flagged, "[]") && remove_suffix(flagged, "[pow2]");
    char *name = ww_trimmed(flagged, strlen(flagged));
    free(flagged);
    return name;
}

char *ww_axis_name_in(const char *assignment)
{
    bool exponents;

    return split_name(assignment, &exponents);
}

int ww_axis_replace(const ww_benchmark *benchmark, const char *assignment, ww_strings *values,
                    ww_err *err)
{
    const char *equals = strchr(assignment, '=');
    bool exponents;

    if (!equals)
        return WW_FAIL(err, "it must have the form AXIS=VALUES");
    char *name = split_name(assignment, &exponents);
    int index = find_axis(benchmark, name, err);

    free(name);
    if (index < 0)
        return -1;
    const ww_axis *axis = &benchmark->axes[index];
    ww_axis_kind kind = axis->kind == WW_AXIS_POW2 ? WW_AXIS_INT : axis->kind;
    if (exponents && kind != WW_AXIS_INT)
        return WW_FAIL(err, "[pow2] needs an axis of whole numbers");
    ww_strings_free(&values[index]);
    if (ww_axis_values_parse(exponents ? WW_AXIS_POW2 : kind, equals + 1, &values[index], err))
        return -1;
    return kind == WW_AXIS_TYPE ? check_types(axis, &values[index], err) : 0;
}
