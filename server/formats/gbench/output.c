#include "server/formats/gbench/output.h"

#include <string.h>

#include "core/base/alloc.h"
#include "server/formats/json_text.h"

/* Every row with a time has this, and the program's own output hardly ever does. */
#define TIME_KEY "\"real_time\":"

#define ADVICE                                                                                     \
    "; write the results with --benchmark_out=FILE, in the C locale, and with Google Benchmark "   \
    "1.6 or later"

static const char *find_time(const char *start, const char *limit)
{
    return limit ? memmem(start, (size_t)(limit - start), TIME_KEY, strlen(TIME_KEY))
                 : strstr(start, TIME_KEY);
}

static bool is_closed(const char *tail)
{
    for (; (tail = strchr(tail, ']')); tail++)
        if (tail[1 + strspn(tail + 1, " \t\r\n")] == '}')
            return true;
    return false;
}

/* Takes the row that begins at `start`; the next begins at `limit`. No time may be passed over in
 * silence, except in a row that the crash cut short. */
static int read_row(const char *text, const char *start, const char *limit, json_t *rows,
                    ww_err *err)
{
    json_t *row = ww_parse_object(text, start, limit, NULL);
    const char *time = find_time(start, limit);
    const char *stray =
        time && json_object_get(row, "real_time") ? find_time(time + 1, limit) : time;
    bool has_row = row;

    if (json_object_get(row, "real_time") || json_object_get(row, "run_type") ||
        json_object_get(row, "iterations"))
        json_array_append(rows, row);
    json_decref(row);
    if (!stray || (!limit && !is_closed(stray)))
        return 0;
    if (has_row)
        return WW_FAIL(err, "line %zu: this real_time is a counter's, or its row is damaged",
                       ww_line_at(text, stray));
    json_decref(ww_parse_object(text, start, limit, err));
    return WW_FAIL(err, "%s" ADVICE, err->message);
}

static int read_rows(const char *text, const char *start, json_t *rows, ww_result_file *file,
                     ww_err *err)
{
    for (const char *next = start; next;) {
        start = next;
        next = ww_find_object(start + 1, "name");
        if (read_row(text, start, next, rows, err))
            return -1;
    }
    size_t last_line = ww_line_at(text, text + strlen(text) - 1);

    if (is_closed(start))
        return 0;
    if (!json_array_size(rows))
        return WW_FAIL(err, "line %zu: it is cut short before its first result", last_line);
    *WW_PUSH(&file->warnings) =
        ww_format("it is cut short at line %zu, as by a crash; its %zu complete rows are kept",
                  last_line, json_array_size(rows));
    return 0;
}

int ww_gbench_read_output(const char *text, ww_result_file *file, ww_err *err)
{
    const char *start = ww_find_object(text, "context");
    const char *list = start ? strstr(start, "\"benchmarks\":") : NULL;
    const char *brace = list ? strchr(start + 1, '{') : NULL;

    if (!brace || brace > list)
        return WW_OTHER_FORMAT;
    const char *another = ww_find_object(list, "context");
    json_t *context = ww_parse_object(text, brace, list, err);

    if (!context)
        return WW_FAIL(err, "%s" ADVICE, err->message);
    json_object_del(context, "load_avg"); /* the ids of stored runs leave it out */
    if (another)
        *WW_PUSH(&file->warnings) =
            ww_format("another execution's output begins at line %zu; its results count as the "
                      "first one's, with that date and machine",
                      ww_line_at(text, another) + 1);
    json_t *document = json_pack("{sos[]}", "context", context, "benchmarks");
    int rc = read_rows(text, list, json_object_get(document, "benchmarks"), file, err);

    document = ww_unless_failed(document, rc);
    return rc ? -1 : ww_import_document(&ww_importer_gbench, document, file, err);
}
