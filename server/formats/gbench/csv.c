/* Google Benchmark's CSV. Its rows have the keys of the JSON's, so they are read as those. */
#include <string.h>
#include <strings.h>

#include "core/base/json.h"
#include "server/formats/gbench/output.h"
#include "server/formats/sheet.h"

static bool is_header(const ww_strings *cells)
{
    return ww_has_columns(cells, "name,iterations,real_time,time_unit");
}

static int take_row(ww_sheet *sheet, void *rows, ww_err *err)
{
    const ww_strings texts = {(char *[]){"name", "time_unit", "label", "error_message"}, 4};
    json_t *row = json_object();

    json_array_append_new(rows, row);
    for (int column = 0; column < (int)sheet->header->count; column++) {
        const char *key = sheet->header->at[column], *cell = ww_sheet_cell(sheet, column);
        double number;

        if (!cell)
            continue;
        if (ww_strings_contain(&texts, key))
            json_object_set_new(row, key, json_string(cell));
        else if (!strcmp(key, "error_occurred")) /* "false" marks a skip */
            json_object_set_new(row, strcasecmp(cell, "true") ? "skipped" : key, json_true());
        else if (ww_sheet_number(sheet, column, &number, err))
            return -1;
        else
            json_object_set_new(row, key, ww_json_number(number));
    }
    json_object_set(row, "skip_message", json_object_get(row, "error_message"));
    if (!json_object_get(row, "iterations")) /* a fit of the complexity, or a failure */
        json_object_del(row, "real_time");
    return 0;
}

static int read_sheet(ww_sheet *sheet, ww_err *err)
{
    json_t *document = json_pack("{s{}s[]}", "context", "benchmarks");
    int rc = ww_sheet_each(sheet, take_row, json_object_get(document, "benchmarks"), err);

    document = ww_unless_failed(document, rc);
    return rc ? -1 : ww_import_document(&ww_importer_gbench, document, sheet->file, err);
}

const ww_importer ww_importer_gbench_csv = {"google-benchmark", "Google Benchmark CSV",
                                            .is_header = is_header, read_sheet};
