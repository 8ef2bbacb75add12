/* llama-bench's JSON, JSONL and CSV, which all hold the same fields. A test such as pp512 becomes a
 * result, with tokens a second as its metric. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json_fields.h"
#include "server/formats/collect.h"
#include "server/formats/convert.h"
#include "server/formats/json_text.h"
#include "server/formats/sheet.h"

#define COMMIT_FIELD "build_commit"

/* A setting is an axis only where it differs from its default, so that a series continues when a
 * later version adds one. NULL makes it an axis always. */
static const char *const settings[][2] = {
    {"backends", NULL},      {"n_threads", NULL},
    {"n_gpu_layers", "99"},  {"n_batch", "2048"},
    {"n_ubatch", "512"},     {"type_k", "f16"},
    {"type_v", "f16"},       {"flash_attn", "0"},
    {"n_depth", "0"},        {"n_cpu_moe", "0"},
    {"split_mode", "layer"}, {"main_gpu", "0"},
    {"tensor_split", "0"},   {"devices", "auto"},
    {"no_kv_offload", "0"},  {"no_op_offload", "0"},
    {"use_mmap", "1"},       {"embeddings", "0"},
    {"cpu_mask", "0x0"},     {"cpu_strict", "0"},
    {"poll", "50"},          {"tensor_buft_overrides", "none"},
    {"no_host", "0"},        {"repack", "1"},
    {"fit_target", "0"},
};

/* Besides these and the settings, a field is an axis if the tests of one file differ in it. */
static const char *const other_fields[] = {"build_",   "cpu_info", "gpu_info",  "model_",
                                           "n_prompt", "n_gen",    "test_time", "avg_",
                                           "stddev_",  "samples_"};

static bool recognizes(const json_t *document)
{
    const json_t *test = json_is_array(document) ? json_array_get(document, 0) : document;

    return json_object_get(test, COMMIT_FIELD) && json_object_get(test, "avg_ts");
}

/* CSV has "0" for false, and "0.00" for 0. The caller frees it. */
static char *setting_text(const json_t *value)
{
    const char *text = json_string_value(value);
    double number;

    if (json_is_boolean(value))
        return ww_strdup(json_is_true(value) ? "1" : "0");
    if (text && *text && !text[strspn(text, "0,")])
        return ww_strdup("0");
    return text && !strchr(text, 'x') && ww_parse_real(text, &number) ? ww_format("%.15g", number)
                                                                      : ww_json_scalar_text(value);
}

static bool is_unknown_setting(const char *field)
{
    for (size_t i = 0; i < WW_COUNT(settings); i++)
        if (!strcmp(field, settings[i][0]))
            return false;
    for (size_t i = 0; i < WW_COUNT(other_fields); i++)
        if (ww_starts_with(field, other_fields[i]))
            return false;
    return true;
}

/* The set of the unknown settings that have several values. */
static json_t *find_varying(const json_t *tests)
{
    json_t *varying = json_object(), *test, *value;
    const char *field;
    size_t i;

    json_array_foreach (tests, i, test)
        json_object_foreach (test, field, value)
            if (is_unknown_setting(field) &&
                !json_equal(value, json_object_get(json_array_get(tests, 0), field)))
                json_object_set_new(varying, field, json_true());
    return varying;
}

static void add_setting(const json_t *test, const char *field, const char *usual, json_t *axes)
{
    char *text = setting_text(json_object_get(test, field));
    bool is_usual = ww_same_text(text, usual);

    /* Newer versions write -1 for all layers, where older ones wrote 99. */
    is_usual |= !strcmp(field, "n_gpu_layers") && ww_same_text(text, "-1");
    if (text && !is_usual)
        json_object_set_new(axes, field, json_string(text));
    free(text);
}

static json_t *read_axes(const json_t *test, json_t *varying)
{
    const char *model = ww_json_member(test, "model_filename"), *field;
    json_t *axes = json_object(), *value;

    if (model)
        json_object_set_new(axes, "model", json_string(ww_program_file_name(model)));
    for (size_t i = 0; i < WW_COUNT(settings); i++)
        add_setting(test, settings[i][0], settings[i][1], axes);
    json_object_foreach (varying, field, value)
        add_setting(test, field, NULL, axes);
    return axes;
}

/* As llama-bench's own table has it: pp512, tg128 or pp512+tg128. */
static char *name_test(const json_t *test)
{
    double prompt = ww_member_figure(test, "n_prompt"), generated = ww_member_figure(test, "n_gen");

    if (prompt > 0 && generated > 0)
        return ww_format("pp%.0f+tg%.0f", prompt, generated);
    return prompt > 0 ? ww_format("pp%.0f", prompt) : ww_format("tg%.0f", generated);
}

static void choose_run(const json_t *test, ww_result_file *file)
{
    const char *commit = ww_json_member(test, COMMIT_FIELD),
               *gpu = ww_json_member(test, "gpu_info");
    const char *time = ww_json_member(test, "test_time");
    bool on_gpu = gpu && *gpu;
    ww_run *run = ww_collect_run(file, ww_same_text(commit, "unknown") ? NULL : commit,
                                 on_gpu ? gpu : ww_json_member(test, "cpu_info"), NULL);
    ww_err ignored;

    if (run->device.kind)
        return;
    run->device.kind = ww_strdup(on_gpu ? "gpu" : "cpu");
    run->started_at = time ? ww_date_read(time, (ww_date_order){0}, &ignored) : NULL;
    run->environment = json_object();
    ww_copy_member(run->environment, test, "cpu_info");
    ww_collect_fact(file, run->started_at);
}

/* From samples_SUFFIX, or else from avg_SUFFIX and stddev_SUFFIX. */
static int read_metric(const json_t *test, const char *suffix, ww_collected metric,
                       ww_result_file *file, ww_err *err)
{
    char *keys[] = {ww_format("samples_%s", suffix), ww_format("avg_%s", suffix),
                    ww_format("stddev_%s", suffix)};
    const json_t *samples = json_object_get(test, keys[0]);
    size_t count = json_array_size(samples);
    int rc = 0;

    metric.stddev = count ? 0 : ww_member_figure(test, keys[2]);
    for (size_t i = 0; i < WW_MAX(count, 1) && !rc; i++) {
        const json_t *value = count ? json_array_get(samples, i) : json_object_get(test, keys[1]);

        rc = ww_read_figure(value, &metric.value, err) ? ww_field_error_in_key(keys[!count], err)
                                                       : ww_collect_value(file, metric, err);
    }
    for (size_t i = 0; i < WW_COUNT(keys); i++)
        free(keys[i]);
    return rc;
}

/* The duration says the same as the rate, so only one of them is judged. */
static int read_test(const json_t *test, json_t *varying, ww_result_file *file, ww_err *err)
{
    if (!(ww_member_figure(test, "n_prompt") > 0 || ww_member_figure(test, "n_gen") > 0))
        return WW_FAIL(err, ": it has neither n_prompt nor n_gen");
    char *name = name_test(test);

    choose_run(test, file);
    ww_collect_result(file, name, read_axes(test, varying), NULL);
    free(name);
    if (read_metric(test, "ts", (ww_collected){"tokens", .unit = "tokens/s", WW_BETTER_HIGHER},
                    file, err))
        return -1;
    return read_metric(test, "ns", (ww_collected){"duration", .unit = "ns", WW_BETTER_NONE}, file,
                       err);
}

static int parse(const json_t *document, ww_result_file *file, ww_err *err)
{
    json_t *tests =
        json_is_array(document) ? json_incref((json_t *)document) : json_pack("[O]", document);
    json_t *varying = find_varying(tests);
    int rc = 0;

    for (size_t i = 0; i < json_array_size(tests) && !rc; i++)
        if (read_test(json_array_get(tests, i), varying, file, err))
            rc = ww_field_error_in_item(i, err);
    json_decref(varying);
    json_decref(tests);
    return rc;
}

static bool is_header(const ww_strings *cells)
{
    return ww_has_columns(cells, COMMIT_FIELD ",avg_ts");
}

static int take_row(ww_sheet *sheet, void *tests, ww_err *err)
{
    json_t *test = json_object();

    json_array_append_new(tests, test);
    for (int column = 0; column < (int)sheet->header->count; column++) {
        const char *field = sheet->header->at[column];
        bool is_number = ww_starts_with(field, "avg_") || ww_starts_with(field, "stddev_") ||
                         ww_starts_with(field, "n_");
        double number = NAN;

        if (is_number && ww_sheet_number(sheet, column, &number, err))
            return -1;
        json_object_set_new(test, field,
                            is_number ? ww_json_number(number)
                                      : ww_json_text(ww_sheet_cell(sheet, column)));
    }
    return 0;
}

static int read_sheet(ww_sheet *sheet, ww_err *err)
{
    json_t *tests = json_array();
    int rc = ww_sheet_each(sheet, take_row, tests, err);

    tests = ww_unless_failed(tests, rc);
    return rc ? -1 : ww_import_document(&ww_importer_llama_bench, tests, sheet->file, err);
}

/* Reads JSONL, in which each test is an object without others in it. A crash may have cut the last
 * one short. */
static int read_text(const char *text, ww_result_file *file, ww_err *err)
{
    const char *start = ww_find_object(text, NULL);

    if (!start || !strstr(start, "\"" COMMIT_FIELD "\":"))
        return WW_OTHER_FORMAT;
    json_t *tests = json_array();
    int rc = 0;

    for (const char *next; start && !rc; start = next) {
        next = ww_find_object(start + 1, NULL);
        rc = json_array_append_new(tests, ww_parse_object(text, start, next, err));
        if (rc && !next && json_array_size(tests)) {
            *WW_PUSH(&file->warnings) = ww_format("its last test is left out: %s", err->message);
            rc = 0;
        }
    }
    tests = ww_unless_failed(tests, rc);
    return rc ? -1 : ww_import_document(&ww_importer_llama_bench, tests, file, err);
}

const ww_importer ww_importer_llama_bench = {
    "llama-bench", "llama-bench JSON, JSONL or CSV", recognizes, parse, read_text, is_header,
    read_sheet};
