#include "server/formats/importer.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/utf8.h"
#include "server/formats/collect.h"
#include "server/formats/convert.h"
#include "server/formats/files.h"
#include "server/formats/json_text.h"
#include "server/formats/sheet.h"

/* In the order in which they are tried, so those that accept the most come last. */
static const ww_importer *const importers[] = {
    &ww_importer_run_document, &ww_importer_nvbench,     &ww_importer_gbench,
    &ww_importer_pytest,       &ww_importer_llama_bench, &ww_importer_github_action,
    &ww_importer_nccl,         &ww_importer_ncu,         &ww_importer_gbench_csv,
    &ww_importer_own_csv,      &ww_importer_liger,       &ww_importer_plain_csv,
    &ww_importer_triton,       &ww_importer_lines,
};

/* Hashes what a document says. The ids of stored runs depend on this, so it must not change. */
static void fingerprint(json_t *value, ww_hash *hash)
{
    const char *key;
    json_t *item;
    size_t i;

    if (json_is_number(value)) {
        ww_hash_add(hash, &(double){json_number_value(value)}, sizeof(double));
        return;
    }
    ww_hash_add(hash, &(char){(char)json_typeof(value)}, 1);
    json_array_foreach (value, i, item)
        fingerprint(item, hash);
    json_object_foreach (value, key, item) {
        ww_hash_add_text(hash, key);
        fingerprint(item, hash);
    }
    ww_hash_add_text(hash, json_is_string(value) ? json_string_value(value) : "");
}

int ww_import_document(const ww_importer *format, json_t *document, ww_result_file *file,
                       ww_err *err)
{
    int rc = format->parse(document, file, err);

    if (!rc && (format->source || file->converted))
        fingerprint(document, &file->fingerprint);
    json_decref(document);
    return rc;
}

static int finish(const ww_importer *format, ww_result_file *file, ww_err *err)
{
    if (!file->runs.count)
        return WW_FAIL(err, "it holds no result");
    if (!format->source)
        return 0;
    file->converted = true;
    ww_collect_finish(file);
    for (ww_run *run = file->runs.at; run < file->runs.at + file->runs.count; run++) {
        ww_note_source(run, "format", json_string(format->source));
        ww_fill_in_text(&run->device.name, WW_UNKNOWN_DEVICE);
    }
    return 0;
}

static int refuse_unknown(ww_err *err)
{
    ww_buf known = {0};

    for (size_t i = 0; i < WW_COUNT(importers); i++)
        ww_buf_printf(&known, "%s%s%s", i ? "; " : "", i + 1 == WW_COUNT(importers) ? "or " : "",
                      importers[i]->description);
    ww_err_set(err, WW_ERR_FAILED, WW_UNKNOWN_FORMAT "; expected %s", ww_buf_text(&known));
    ww_buf_free(&known);
    return -1;
}

/* Takes the document. */
static int read_json(json_t *document, ww_result_file *file, ww_err *err)
{
    bool is_empty = json_is_array(document) && !json_array_size(document);

    for (size_t i = 0; i < WW_COUNT(importers); i++)
        if (importers[i]->recognizes && importers[i]->recognizes(document))
            return ww_import_document(importers[i], document, file, err)
                       ? -1
                       : finish(importers[i], file, err);
    json_decref(document);
    return is_empty ? WW_FAIL(err, "it holds no run") : refuse_unknown(err);
}

static int read_text_as(const ww_importer *format, const char *text, ww_result_file *file,
                        ww_err *err)
{
    int rc = format->read_text ? format->read_text(text, file, err) : WW_OTHER_FORMAT;

    return rc == WW_OTHER_FORMAT && format->is_header ? ww_sheet_read(format, text, text, file, err)
                                                      : rc;
}

/* `err` holds the JSON parser's complaint, which stands if the text was meant as JSON. */
static int read_text(const char *text, ww_result_file *file, ww_err *err)
{
    for (size_t i = 0; i < WW_COUNT(importers); i++) {
        ww_err own;
        int rc = read_text_as(importers[i], text, file, &own);

        if (rc < 0)
            *err = own;
        if (rc != WW_OTHER_FORMAT)
            return rc ? -1 : finish(importers[i], file, err);
    }
    return ww_looks_like_json(text) ? -1 : refuse_unknown(err);
}

static int parse(ww_buf *bytes, ww_result_file *file, ww_err *err)
{
    if (ww_convert_to_utf8(bytes, err))
        return -1;
    if (!bytes->size)
        return WW_FAIL(err, "it is empty; the benchmark may have crashed, or its filter matched "
                            "nothing");
    if (strlen(bytes->data) != bytes->size)
        return WW_FAIL(err,
                       "byte %zu is 0; expected text in UTF-8, or in UTF-16 with a byte-order mark",
                       strlen(bytes->data));
    json_t *document = ww_parse_result_json(bytes, err);

    return document ? read_json(document, file, err) : read_text(bytes->data, file, err);
}

/* The parser counts lines from the start of a part. */
static int refuse(const ww_result_file *file, size_t lines_before, ww_err *err)
{
    if (ww_starts_with(err->message, "line ")) {
        char *rest;
        size_t line = strtoul(err->message + strlen("line "), &rest, 10);

        ww_err_set(err, WW_ERR_FAILED, "line %zu%s", lines_before + line, rest);
    }
    return WW_FAIL_IN(err, "cannot read '%s'", file->path);
}

static void forget_runs(ww_result_file *file)
{
    ww_runs_free(&file->runs);
    free(file->run_fingerprints.at);
    file->run_fingerprints.at = NULL;
    file->run_fingerprints.count = 0;
    json_decref(file->cursor.index);
    file->cursor.index = NULL;
    file->converted = false;
}

int ww_result_file_read(ww_result_file *file, ww_err *err)
{
    size_t lines_before = file->parts.lines;
    ww_buf bytes = {0};

    forget_runs(file);
    int rc = ww_parts_next(&file->parts, file->path, file->in_parts, &bytes, err);
    if (!rc && parse(&bytes, file, err))
        rc = refuse(file, lines_before, err);
    file->runs_before += file->runs.count;
    ww_buf_free(&bytes);
    return rc;
}

void ww_result_file_free(ww_result_file *file)
{
    ww_parts_close(&file->parts);
    forget_runs(file);
    ww_strings_free(&file->warnings);
    ww_strings_free(&file->remarks);
    *file = (ww_result_file){file->path};
}
