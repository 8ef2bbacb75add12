/* The long table in which Liger Kernel keeps its Triton benchmarks, with a row for each provider,
 * size and metric. A provider becomes a policy. */
#include <stdlib.h>
#include <string.h>

#include "server/formats/collect.h"
#include "server/formats/convert.h"
#include "server/formats/sheet.h"

static bool is_header(const ww_strings *cells)
{
    return ww_has_columns(cells, "kernel_name,kernel_provider,x_name,x_value,y_value_50");
}

static int read_axes(const ww_sheet *sheet, json_t *axes, ww_err *err)
{
    json_object_set_new(axes, ww_sheet_text(sheet, "x_name"),
                        ww_sheet_axis(sheet, ww_find_column(sheet->header, "x_value")));
    json_object_set_new(axes, "operation",
                        json_string(ww_sheet_text(sheet, "kernel_operation_mode")));
    return ww_add_axes_in_json(ww_sheet_text(sheet, "extra_benchmark_config_str"), axes, err);
}

/* Rows are appended from one release to the next, so each version is a run. */
static void choose_run(ww_sheet *sheet)
{
    const char *version = ww_sheet_text(sheet, "liger_version"),
               *time = ww_sheet_text(sheet, "timestamp");
    ww_run *run = ww_collect_run(sheet->file, NULL, ww_sheet_text(sheet, "gpu_name"), version);
    ww_err ignored;

    if (run->environment)
        return;
    run->environment = json_object();
    ww_note_source(run, "liger_version", json_string(version));
    run->started_at = time ? ww_date_read(time, (ww_date_order){0}, &ignored) : NULL;
}

static int read_row(ww_sheet *sheet, void *context, ww_err *err)
{
    const char *kernel = ww_sheet_text(sheet, "kernel_name"),
               *metric = ww_sheet_text(sheet, "metric_name");
    ww_collected measured = {ww_same_text(metric, "speed") ? NULL : metric,
                             .unit = ww_sheet_text(sheet, "metric_unit"), WW_BETTER_BY_UNIT};

    (void)context;
    if (!kernel)
        return WW_FAIL(err, "it names no kernel");
    json_t *axes = json_object();
    int rc = read_axes(sheet, axes, err);

    choose_run(sheet);
    ww_collect_result(sheet->file, kernel, axes, ww_sheet_text(sheet, "kernel_provider"));
    if (rc ||
        ww_sheet_number(sheet, ww_find_column(sheet->header, "y_value_50"), &measured.value, err))
        return -1;
    return ww_collect_value(sheet->file, measured, err);
}

static int read_sheet(ww_sheet *sheet, ww_err *err)
{
    return ww_sheet_each(sheet, read_row, NULL, err);
}

const ww_importer ww_importer_liger = {"liger", "Liger Kernel's CSV", .is_header = is_header,
                                       read_sheet};
