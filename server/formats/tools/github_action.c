/* github-action-benchmark: the JSON that its "custom" tools take, and data.js, in which it keeps a
 * project's whole history. Each entry of that becomes a run, without the commit's authors. */
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json_fields.h"
#include "core/base/timestamp.h"
#include "server/formats/collect.h"
#include "server/formats/convert.h"
#include "server/formats/json_text.h"

#define ASSIGNMENT "window.BENCHMARK_DATA"

static bool recognizes(const json_t *document)
{
    const json_t *first = json_array_get(document, 0);

    return (json_object_get(first, "name") && json_object_get(first, "value")) ||
           (json_object_get(document, "entries") &&
            (json_object_get(document, "lastUpdate") || json_object_get(document, "repoUrl")));
}

/* "± 12", "+/- 12", "stddev: 12" or "±5%"; 0 for anything else. */
static double read_range(const json_t *bench, double value)
{
    const char *text = ww_json_member(bench, "range");
    const char *digits = text ? strpbrk(text, "0123456789") : NULL;
    char *end = NULL;
    double range = digits ? strtod(digits, &end) : 0;

    if (!end || (*end && strcmp(end, "%")) || !(range < WW_MAX_TIME_NS))
        return 0;
    return *end ? range / 100 * value : range;
}

/* Only the custom tools state a direction. The others measure costs, such as allocations, unless
 * the unit is a rate. */
static ww_better direction_of(const char *tool, const char *unit)
{
    if (!tool)
        return WW_BETTER_BY_UNIT;
    if (ww_starts_with(tool, "custom"))
        return strcmp(tool, "customBiggerIsBetter") ? WW_BETTER_LOWER : WW_BETTER_HIGHER;
    return unit && ww_unit_better(unit) == WW_BETTER_HIGHER ? WW_BETTER_HIGHER : WW_BETTER_LOWER;
}

static int read_bench(const json_t *bench, const char *tool, ww_result_file *file, ww_err *err)
{
    const char *name = ww_json_member(bench, "name"), *written = ww_json_member(bench, "unit");
    ww_collected measured = {0};

    if (!name || !*name || !json_object_get(bench, "value"))
        return WW_FAIL(err, "%s: it is missing", name && *name ? ".value" : ".name");
    if (ww_read_figure(json_object_get(bench, "value"), &measured.value, err))
        return ww_field_error_in_key("value", err);
    /* For Go, the unit has the rest of the line after it: "ns/op\t 16 B/op\t 1 allocs/op". */
    char *unit = written ? ww_strndup(written, strcspn(written, "\t")) : NULL;

    measured.unit = unit;
    measured.better = direction_of(tool, unit);
    measured.stddev = read_range(bench, measured.value);
    ww_collect_result(file, name, NULL, NULL);
    int rc = ww_collect_value(file, measured, err);
    free(unit);
    return rc ? ww_field_error_here(err) : 0;
}

/* `tool` is the action's name for the program that measured, or NULL. */
static int read_benches(const json_t *benches, const char *tool, ww_result_file *file, ww_err *err)
{
    for (size_t i = 0; i < json_array_size(benches); i++)
        if (read_bench(json_array_get(benches, i), tool, file, err))
            return ww_field_error_in_item(i, err);
    return 0;
}

/* Suites that use the same names stay apart as programs do. */
static int read_entry(const char *suite, const json_t *entry, ww_result_file *file, ww_err *err)
{
    const json_t *commit = json_object_get(entry, "commit");
    const char *sha = ww_json_member(commit, "id"), *message = ww_json_member(commit, "message");
    const char *time = ww_json_member(commit, "timestamp");
    int64_t milliseconds = ww_count_near(ww_member_figure(entry, "date"));

    if (!sha || !*sha || !milliseconds)
        return WW_FAIL(err, "%s: it is missing", milliseconds ? ".commit.id" : ".date");
    char *key = ww_format("%s %lld", suite, (long long)milliseconds);
    ww_run *run = ww_collect_run(file, sha, NULL, key);

    free(key);
    if (!run->extra) {
        run->started_at = ww_timestamp_format((time_t)(milliseconds / 1000));
        run->commit.time = time ? ww_timestamp_assuming_utc(time) : NULL;
        run->commit.subject = message ? ww_strndup(message, strcspn(message, "\r\n")) : NULL;
        ww_note_source(run, "name", json_string(suite));
        ww_note_source(run, "tool", json_string(ww_json_member(entry, "tool")));
    }
    if (read_benches(json_object_get(entry, "benches"), ww_json_member(entry, "tool"), file, err))
        return ww_field_error_in_key("benches", err);
    return 0;
}

static int parse(const json_t *document, ww_result_file *file, ww_err *err)
{
    const char *suite;
    json_t *entries;

    if (json_is_array(document)) {
        ww_collect_run(file, NULL, NULL, NULL);
        return read_benches(document, NULL, file, err);
    }
    json_object_foreach (json_object_get(document, "entries"), suite, entries)
        for (size_t i = 0; i < json_array_size(entries); i++)
            if (read_entry(suite, json_array_get(entries, i), file, err))
                return WW_FAIL(err, "entries[\"%.80s\"][%zu]%s", suite, i, err->message);
    return 0;
}

static int read_text(const char *text, ww_result_file *file, ww_err *err)
{
    const char *assignment = strstr(text, ASSIGNMENT);
    const char *start = assignment ? strchr(assignment, '{') : NULL;

    if (!start)
        return WW_OTHER_FORMAT;
    json_t *document = ww_parse_object(text, start, NULL, err);

    return document ? ww_import_document(&ww_importer_github_action, document, file, err) : -1;
}

const ww_importer ww_importer_github_action = {"github-action-benchmark",
                                               "github-action-benchmark's JSON or data.js",
                                               recognizes, parse, read_text};
