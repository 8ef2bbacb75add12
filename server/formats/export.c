#include "server/formats/export.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/run/document.h"

static int flush(ww_export *export, ww_err *err)
{
    size_t size = export->text.size;

    export->text.size = 0;
    if (size && fwrite(export->text.data, 1, size, stdout) != size)
        return WW_FAIL(err, "cannot write to standard output: %s", strerror(errno));
    return 0;
}

/* The name, such as 2026-03-01T020000Z-HASH.json, sorts by the run's start. It has a hash of the
 * id, since an id may be any text. */
static int write_file(const char *folder, ww_run *run, ww_err *err)
{
    char id[WW_HASH_TEXT_SIZE];
    ww_hash hash = {0};
    ww_buf text = {0};

    ww_hash_add_text(&hash, run->id);
    ww_hash_add_text(&hash, run->started_at);
    ww_hash_text(&hash, id);
    char *path = ww_format("%s/%.13s%.2s%.3s-%.16s.json", folder, run->started_at,
                           run->started_at + strlen("2026-03-01T02:"),
                           run->started_at + strlen("2026-03-01T02:00:"), id);
    ww_runs_print(&(ww_runs){run, 1}, &text);
    int rc = ww_make_parents(path, err) ? -1 : ww_file_write(path, text.data, text.size, err);
    ww_buf_free(&text);
    free(path);
    return rc;
}

static bool is_array(const ww_export *export)
{
    return !export->as_csv && !export->folder;
}

void ww_export_begin(ww_export *export)
{
    if (export->as_csv)
        ww_results_csv_header(&export->csv, &export->text);
    ww_buf_puts(&export->text, is_array(export) ? "[" : "");
}

int ww_export_run(ww_export *export, ww_run *run, bool excluded, ww_err *err)
{
    export->runs++;
    if (export->folder)
        return write_file(export->folder, run, err);
    if (!export->as_csv) {
        ww_buf_puts(&export->text, export->runs > 1 ? ",\n" : "");
        ww_run_print(run, &export->text);
        return flush(export, err);
    }
    for (size_t i = 0; i < run->results.count; i++) {
        ww_results_csv_rows(&export->csv, run, excluded, &run->results.at[i], &export->text);
        if (flush(export, err))
            return -1;
    }
    return 0;
}

int ww_export_end(ww_export *export, ww_err *err)
{
    ww_buf_puts(&export->text, is_array(export) ? "]\n" : "");
    return flush(export, err);
}

void ww_export_free(ww_export *export)
{
    ww_strings_free(&export->csv.axes);
    ww_buf_free(&export->text);
}
