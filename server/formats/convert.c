#include "server/formats/convert.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/json_fields.h"
#include "core/run/hash.h"

ww_result ww_result_named(const char *benchmark)
{
    return (ww_result){ww_strdup(benchmark), json_object(), ww_strdup(WW_DEFAULT_POLICY),
                       .summary = ww_summarize(NULL, 0)};
}

void ww_result_untimed(ww_result *result, ww_status status, const char *reason)
{
    result->status = status;
    ww_set_text(&result->message, reason && *reason ? reason : "no reason was given");
}

/* In the words of the CUDA runtime and driver, CuPy, PyTorch, RMM, cuBLAS and C++. RMM also wraps
 * other errors in std::bad_alloc, so that name counts only where nothing follows it. */
static bool is_out_of_memory(const char *message)
{
    static const char *const spellings[] = {
        "out of memory",
        "out_of_memory",
        "OutOfMemory",
        "STATUS_ALLOC_FAILED",
        "Maximum pool size exceeded",
        "cudaErrorMemoryAllocation",
    };

    for (size_t i = 0; i < WW_COUNT(spellings); i++)
        if (strcasestr(message, spellings[i]))
            return true;
    return ww_ends_with(message, "bad_alloc");
}

void ww_result_failed(ww_result *result, const char *message)
{
    bool too_large = message && is_out_of_memory(message);

    ww_result_untimed(result, too_large ? WW_STATUS_SKIPPED : WW_STATUS_CRASHED, message);
}

void ww_add_counter(ww_result *result, const char *name, json_t *values, const char *unit)
{
    bool is_taken = !*name || !strcmp(name, WW_TIME_METRIC);
    char *own_name = ww_format("%s%s", name, is_taken ? " (counter)" : "");

    ww_add_metric(&result->metrics, own_name, values, unit, WW_BETTER_NONE);
    /* A counter that holds garbage must not cost the time. */
    if (ww_check_metric(own_name, json_object_get(result->metrics, own_name), &(ww_err){0}))
        json_object_del(result->metrics, own_name);
    free(own_name);
}

bool *ww_find_shared_series(const ww_run *run)
{
    bool *shared = ww_alloc(run->results.count, sizeof *shared);
    json_t *first_of = json_object(); /* the index of the first result of each series */

    for (size_t i = 0; i < run->results.count; i++) {
        char series[WW_HASH_TEXT_SIZE];

        ww_series_hash(&run->results.at[i], series);
        if (json_object_get(first_of, series))
            shared[i] = shared[ww_json_int(first_of, series)] = true;
        else
            json_object_set_new(first_of, series, json_integer((json_int_t)i));
    }
    json_decref(first_of);
    return shared;
}

void ww_note_source(ww_run *run, const char *key, json_t *value)
{
    if (!value)
        return;
    if (!ww_run_source(run))
        ww_field_keep(&run->extra, "source", json_object());
    json_object_set_new(ww_run_source(run), key, value);
}

void ww_note_figure(ww_result *result, const char *key, double value)
{
    if (isfinite(value))
        ww_field_keep(&result->extra, key, ww_json_number(value));
}

int ww_add_axes_in_json(const char *text, json_t *axes, ww_err *err)
{
    json_t *object = text ? json_loads(text, 0, NULL) : json_object(), *value;
    int rc = json_is_object(object) ? 0 : WW_FAIL(err, "'%.80s' is not a JSON object", text);
    const char *name;

    json_object_foreach (object, name, value) {
        char *spelt = ww_json_any_text(value);

        json_object_set_new(axes, name, json_string(spelt));
        free(spelt);
    }
    json_decref(object);
    return rc;
}

void ww_copy_member(json_t *to, const json_t *from, const char *key)
{
    json_t *value = json_object_get(from, key);

    if (value && !json_is_null(value))
        json_object_set_new(to, key, json_deep_copy(value));
}

char *ww_take_line(const char **text)
{
    size_t length = strcspn(*text, "\r\n");
    char *line = ww_strndup(*text, length);

    *text += length + ((*text)[length] == '\r');
    *text += **text == '\n';
    return line;
}

ww_strings ww_split_words(const char *line, const char *separators)
{
    ww_strings words = {0};

    while (*(line += strspn(line, separators))) {
        size_t length = strcspn(line, separators);

        *WW_PUSH(&words) = ww_strndup(line, length);
        line += length;
    }
    return words;
}

size_t ww_non_finite_length(const char *text)
{
    static const char *const spellings[] = {"infinity", "inf", "nan(ind)", "nan"};
    size_t sign = *text == '-' || *text == '+';

    if (!strchr("iInN", text[sign]))
        return 0;
    for (size_t i = 0; i < WW_COUNT(spellings); i++) {
        size_t length = strlen(spellings[i]);

        if (!strncasecmp(text + sign, spellings[i], length))
            return isalnum((unsigned char)text[sign + length]) ? 0 : sign + length;
    }
    return 0;
}

int ww_read_figure(const json_t *value, double *figure, ww_err *err)
{
    const char *text = json_string_value(value);

    if (text && ww_parse_real(text, figure))
        return 0;
    *figure = json_is_number(value) ? json_number_value(value) : NAN;
    if (!value || json_is_null(value) || json_is_number(value) ||
        (text && *text && !text[ww_non_finite_length(text)]))
        return 0;
    return ww_field_mismatch("a number", value, err);
}

double ww_member_figure(const json_t *object, const char *key)
{
    double figure;
    ww_err ignored;

    return ww_read_figure(json_object_get(object, key), &figure, &ignored) ? NAN : figure;
}

double ww_shift_decimal(double value, int places)
{
    char text[40];

    if (!isfinite(value) || !places)
        return value;
    for (int decimals = 14; decimals <= 16; decimals++) {
        snprintf(text, sizeof text, "%.*e", decimals, value);
        if (strtod(text, NULL) == value)
            break;
    }
    char *exponent = text + strcspn(text, "e") + 1;
    snprintf(exponent, sizeof "-9999", "%hd", (short)(strtol(exponent, NULL, 10) + places));
    return strtod(text, NULL);
}

int64_t ww_count_near(double value)
{
    return value > 0 && value < 0x1p62 ? llround(value) : 0;
}
