/* Reading files of tunings. */
#include "kernels/runtime/policy/tunings.h"

#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/embed.h"
#include "core/base/file.h"
#include "core/base/text.h"

enum {
    MAX_FILE_BYTES = 4 << 20
};

extern const ww_embedded ww_tuning_files[];

/* A misspelt condition must not quietly make a row match everything. */
static int check_keys(const json_t *row, ww_err *err)
{
    static const char *const keys[] = {"device",
                                       "min_compute_capability",
                                       "max_compute_capability",
                                       "types",
                                       "min_items",
                                       "max_items",
                                       "policy",
                                       "note"};
    const char *key;
    json_t *value;

    if (!json_is_object(row))
        return WW_FAIL(err, "a tuning must be an object");
    json_object_foreach ((json_t *)row, key, value)
        if (ww_find_name("key", key, keys, WW_COUNT(keys), sizeof *keys, err) < 0)
            return -1;
    return 0;
}

static int read_capability(const json_t *row, const char *key, int *capability, ww_err *err)
{
    const json_t *value = json_object_get(row, key);
    double number = json_number_value(value);

    if (!value)
        return 0;
    if (json_is_string(value) && !ww_parse_real(json_string_value(value), &number))
        number = 0;
    if (number < 1 || number >= 50)
        return WW_FAIL(err, "'%s' must be a compute capability such as 8.6", key);
    *capability = (int)lround(10 * number);
    return 0;
}

static int read_types(const json_t *names, unsigned *types, ww_err *err)
{
    ww_type type;

    *types = names ? 0 : ~0U;
    for (size_t i = 0; names && (i == 0 || i < json_array_size(names)); i++) {
        const char *name = json_string_value(json_array_get(names, i));

        if (!name)
            return WW_FAIL(err, "'types' must be a list of names such as [\"I32\", \"F32\"]");
        if (ww_type_parse(name, &type, err))
            return -1;
        *types |= 1U << type;
    }
    return 0;
}

static int read_items(const json_t *row, const char *key, int least, uint64_t *items, ww_err *err)
{
    const json_t *value = json_object_get(row, key);
    double number = json_number_value(value);

    if (!value)
        return 0;
    if (!json_is_number(value) || number < least || number >= 0x1p63 || number != floor(number))
        return WW_FAIL(err, "'%s' must be a whole number from %d on, without quotes", key, least);
    *items = json_is_integer(value) ? (uint64_t)json_integer_value(value) : (uint64_t)number;
    return 0;
}

static int read_row(const json_t *row, ww_tuning *tuning, ww_err *err)
{
    const json_t *device = json_object_get(row, "device");

    if (check_keys(row, err))
        return -1;
    if (device && !json_is_string(device))
        return WW_FAIL(err, "'device' must be \"gpu\", \"host\" or the name of a model");
    tuning->device = device ? ww_trimmed(json_string_value(device), json_string_length(device))
                            : ww_strdup("gpu");
    tuning->max_items = UINT64_MAX;
    tuning->max_compute_capability = INT_MAX;
    tuning->policy = ww_alloc(1, tuning->policy_type->size);
    if (read_capability(row, "min_compute_capability", &tuning->min_compute_capability, err) ||
        read_capability(row, "max_compute_capability", &tuning->max_compute_capability, err) ||
        read_items(row, "min_items", 0, &tuning->min_items, err) ||
        read_items(row, "max_items", 1, &tuning->max_items, err) ||
        read_types(json_object_get(row, "types"), &tuning->types, err))
        return -1;
    if (tuning->min_items > tuning->max_items)
        return WW_FAIL(err, "'min_items' must not be above 'max_items'");
    return ww_policy_from_json(tuning->policy_type, json_object_get(row, "policy"), tuning->policy,
                               err);
}

static const ww_policy_type *find_policy_type(const ww_tunings *tunings, const char *name,
                                              ww_err *err)
{
    ww_strings known = {0};

    for (size_t i = tunings->types.count; i--;) /* the user's own come last, and win */
        if (ww_same_text(name, tunings->types.at[i]->name))
            return tunings->types.at[i];
    for (size_t i = 0; i < tunings->types.count; i++)
        ww_strings_add(&known, tunings->types.at[i]->name);
    ww_err_unknown(err, "value of 'for'", name ? name : "", &known);
    ww_strings_free(&known);
    return NULL;
}

static int read_document(const json_t *document, ww_tunings *tunings, ww_err *err)
{
    const json_t *rows = json_object_get(document, "tunings");

    if (!ww_json_is(document, "format", WW_TUNINGS_FORMAT))
        return WW_FAIL(err, "'format' must be \"" WW_TUNINGS_FORMAT "\"");
    if (!json_is_string(json_object_get(document, "for")))
        return WW_FAIL(err, "'for' must name the algorithm, such as \"rle_encode\"");
    const ww_policy_type *type = find_policy_type(tunings, ww_json_member(document, "for"), err);
    if (!type)
        return -1;
    if (!json_is_array(rows))
        return WW_FAIL(err, "'tunings' must be a list");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        ww_tuning *tuning = WW_PUSH(tunings);

        tuning->policy_type = type;
        if (read_row(json_array_get(rows, i), tuning, err))
            return WW_FAIL_IN(err, "tunings[%zu]", i);
    }
    return 0;
}

static void truncate_rows(ww_tunings *tunings, size_t count)
{
    for (; tunings->count > count; tunings->count--) {
        free(tunings->at[tunings->count - 1].device);
        free(tunings->at[tunings->count - 1].policy);
    }
}

static void begin(ww_tunings **tunings)
{
    if (*tunings)
        return;
    *tunings = ww_alloc(1, sizeof **tunings);
    (*tunings)->documents = json_array();
    for (size_t i = 0; ww_policy_types[i]; i++)
        *WW_PUSH(&(*tunings)->types) = ww_policy_types[i];
}

void ww_tunings_declare(ww_tunings **tunings, const ww_policy_type *type)
{
    begin(tunings);
    for (size_t i = 0; i < (*tunings)->types.count; i++)
        if ((*tunings)->types.at[i] == type)
            return;
    *WW_PUSH(&(*tunings)->types) = type;
}

int ww_tunings_add(ww_tunings **tunings, json_t *document, ww_err *err)
{
    begin(tunings);
    size_t count_before = (*tunings)->count;

    if (read_document(document, *tunings, err)) {
        truncate_rows(*tunings, count_before);
        return -1;
    }
    return json_array_append((*tunings)->documents, document);
}

static int add_file(ww_tunings **tunings, const char *name, const char *text, size_t size,
                    ww_err *err)
{
    json_t *document = ww_json_parse(text, size, err);
    int rc = document ? ww_tunings_add(tunings, document, err) : -1;

    json_decref(document);
    return rc ? WW_FAIL_IN(err, "cannot read the tunings in '%s'", name) : 0;
}

int ww_tunings_load(ww_tunings **tunings, const char *path, ww_err *err)
{
    ww_buf text = {0};
    int rc = ww_file_read(path, MAX_FILE_BYTES, &text, err) ||
             add_file(tunings, path, ww_buf_text(&text), text.size, err);

    ww_buf_free(&text);
    return rc ? -1 : 0;
}

void ww_tunings_free(ww_tunings *tunings)
{
    if (!tunings)
        return;
    truncate_rows(tunings, 0);
    json_decref(tunings->documents);
    free(tunings->types.at);
    free(tunings->at);
    free(tunings);
}

static ww_tunings *shipped;
static int shipped_status;
static ww_err shipped_error;

static void read_shipped(void)
{
    for (const ww_embedded *file = ww_tuning_files; file->name && !shipped_status; file++)
        shipped_status = add_file(&shipped, file->name, file->data, file->size, &shipped_error);
}

const ww_tunings *ww_shipped_tunings(ww_err *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, read_shipped);
    if (shipped_status)
        *err = shipped_error;
    return shipped_status ? NULL : shipped;
}
