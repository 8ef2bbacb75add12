#include "server/formats/importer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/utf8.h"
#include "server/formats/convert.h"

static const ww_importer *const importers[] = {&ww_importer_run_document, &ww_importer_nvbench,
                                               &ww_importer_gbench};

/* Jansson refuses a whole file for one NaN. Returns whether there was any. */
static bool replace_non_finite(const char *text, ww_buf *out)
{
    const char *copied = text;
    bool in_string = false;

    for (const char *at = text; *at; at++) {
        if (*at == '"')
            in_string = !in_string;
        else if (in_string && *at == '\\' && at[1])
            at++;
        size_t length = in_string || at < copied ? 0 : ww_non_finite_length(at);
        if (length && at > text && !isalnum((unsigned char)at[-1])) {
            ww_buf_add(out, copied, (size_t)(at - copied));
            ww_buf_puts(out, "null");
            copied = at + length;
        }
    }
    if (copied != text)
        ww_buf_puts(out, copied);
    return copied != text;
}

/* Where nothing helps, the error is the first that is no matter of NaN. */
json_t *ww_parse_result_json(const ww_buf *text, ww_err *err)
{
    json_t *document = ww_json_parse(text->data, text->size, err);
    ww_buf finite = {0};

    if (document)
        return document;
    if (strlen(text->data) != text->size) {
        ww_err_set(err, WW_ERR_FAILED,
                   "byte %zu is 0; expected JSON in UTF-8, or in UTF-16 with a byte-order mark",
                   strlen(text->data));
        return NULL;
    }
    if (replace_non_finite(text->data, &finite))
        document = ww_json_parse(finite.data, finite.size, err);
    ww_buf_free(&finite);
    return document;
}

static json_t *parse_leniently(const ww_buf *text, ww_result_file *file, ww_err *err)
{
    json_t *document = ww_parse_result_json(text, err);

    if (!document && strlen(text->data) != text->size)
        return NULL;
    for (size_t i = 0; i < WW_COUNT(importers) && !document; i++)
        if (importers[i]->salvage && importers[i]->salvage(text->data, &document, file, err))
            return NULL;
    return document;
}

/* Stored ids depend on it. */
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

static int parse_as(const ww_importer *format, json_t *document, ww_result_file *file, ww_err *err)
{
    if (format->parse(document, file, err))
        return -1;
    if (!file->runs.count)
        return WW_FAIL(err, "it holds no result");
    file->converted = format->source;
    if (file->converted)
        fingerprint(document, &file->fingerprint);
    for (size_t i = 0; i < file->runs.count && file->converted; i++)
        ww_note_source(&file->runs.at[i], "format", json_string(format->source));
    return 0;
}

static int convert(json_t *document, ww_result_file *file, ww_err *err)
{
    ww_buf known = {0};

    if (json_is_array(document) && !json_array_size(document))
        return WW_FAIL(err, "it holds no run");
    for (size_t i = 0; i < WW_COUNT(importers); i++)
        if (importers[i]->recognizes(document))
            return parse_as(importers[i], document, file, err);
    for (size_t i = 0; i < WW_COUNT(importers); i++)
        ww_buf_printf(&known, "%s%s", i ? ", or " : "", importers[i]->description);
    ww_err_set(err, WW_ERR_FAILED, "unknown format; expected %s", ww_buf_text(&known));
    ww_buf_free(&known);
    return -1;
}

static int parse(ww_buf *bytes, ww_result_file *file, ww_err *err)
{
    if (ww_convert_to_utf8(bytes, err))
        return -1;
    if (!bytes->size)
        return WW_FAIL(err, "it is empty; the benchmark may have crashed, or its filter matched "
                            "nothing");
    json_t *document = parse_leniently(bytes, file, err);
    int rc = document ? convert(document, file, err) : -1;
    json_decref(document);
    return rc;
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

int ww_result_file_read(ww_result_file *file, ww_err *err)
{
    size_t lines_before = file->parts.lines;
    ww_buf bytes = {0};

    ww_runs_free(&file->runs);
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
    ww_runs_free(&file->runs);
    ww_strings_free(&file->warnings);
    *file = (ww_result_file){file->path};
}
