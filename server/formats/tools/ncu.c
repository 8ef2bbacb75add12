/* Nsight Compute's CSV, of the details page with a row for each metric, or of the raw page with a
 * column for each. A kernel becomes a result, and its launches of one shape the samples. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "server/formats/collect.h"
#include "server/formats/sheet.h"

enum {
    LONGEST_KERNEL_NAME = 1000 /* bytes; instances of templates have far longer ones */
};

static bool is_header(const ww_strings *cells)
{
    return ww_has_columns(cells, "Kernel Name,Process ID");
}

/* A name that is cut ends with a hash of the whole, so that two kernels never share it. */
static char *shorten(const char *kernel)
{
    char hex[WW_HASH_TEXT_SIZE];
    ww_hash hash = {0};
    ww_buf name = {0};

    ww_buf_puts(&name, kernel);
    if (name.size > LONGEST_KERNEL_NAME) {
        ww_hash_add_text(&hash, kernel);
        ww_hash_text(&hash, hex);
        ww_buf_shorten(&name, LONGEST_KERNEL_NAME);
        ww_buf_puts(&name, hex);
    }
    return ww_buf_take(&name);
}

/* Only the raw page names the GPU's model. */
static void choose_result(ww_sheet *sheet)
{
    const char *model = ww_sheet_text(sheet, "device__attribute_display_name");
    const char *capability = ww_sheet_text(sheet, "CC");
    char *described = capability ? ww_format("GPU of compute capability %s", capability) : NULL;
    char *kernel = shorten(ww_sheet_text(sheet, "Kernel Name"));
    ww_run *run = ww_collect_run(sheet->file, NULL, model ? model : described, NULL);

    ww_fill_in_text(&run->device.kind, "gpu");
    sheet->file->guessed_device = !model;
    ww_collect_result(sheet->file, kernel,
                      json_pack("{ss*ss*}", "grid", ww_sheet_text(sheet, "Grid Size"), "block",
                                ww_sheet_text(sheet, "Block Size")),
                      NULL);
    free(kernel);
    free(described);
}

/* Older versions give a clock in cycle/nsecond or the like, and newer ones in Ghz. */
static void convert_clock(ww_collected *metric)
{
    double factor;

    if (ww_unit_factor(metric->unit, "cycle/s", &factor)) {
        metric->value *= factor;
        metric->unit = "Hz";
    }
}

/* Some metrics are words, such as CachePreferNone. Two sections have a "Memory Throughput", one of
 * them as a share of the peak, so the names of shares say so. */
static int add_metric(ww_sheet *sheet, const char *name, const char *unit, int column, ww_err *err)
{
    bool is_time = !strcmp(name, "Duration") || !strcmp(name, "gpu__time_duration.sum");
    ww_collected metric = {.unit = unit ? unit : "", .better = WW_BETTER_NONE};

    if (ww_sheet_number(sheet, column, &metric.value, err))
        return is_time ? -1 : 0;
    convert_clock(&metric);
    char *own_name =
        ww_format("%s%s", name, ww_same_text(unit, "%") && !strstr(name, "__") ? " (%)" : "");

    metric.metric = is_time ? WW_TIME_METRIC : own_name;
    int rc = ww_collect_value(sheet->file, metric, err);
    free(own_name);
    return rc;
}

/* A row without a metric is a rule's advice. */
static int read_detail(ww_sheet *sheet, void *context, ww_err *err)
{
    (void)context;
    if (!ww_sheet_text(sheet, "Kernel Name") || !ww_sheet_text(sheet, "Metric Name"))
        return 0;
    choose_result(sheet);
    return add_metric(sheet, ww_sheet_text(sheet, "Metric Name"),
                      ww_sheet_text(sheet, "Metric Unit"),
                      ww_find_column(sheet->header, "Metric Value"), err);
}

/* The row under the header has the units. */
static int read_launch(ww_sheet *sheet, void *context, ww_err *err)
{
    const ww_strings *units = &sheet->rows.at[1].cells;

    (void)context;
    if (!ww_sheet_text(sheet, "Kernel Name"))
        return 0;
    choose_result(sheet);
    for (size_t i = 0; i < sheet->header->count; i++) {
        const char *name = sheet->header->at[i];
        const char *unit = units != sheet->row && i < units->count ? units->at[i] : NULL;

        if (strstr(name, "__") && !ww_starts_with(name, "device__") &&
            add_metric(sheet, name, unit, (int)i, err))
            return -1;
    }
    return 0;
}

static int read_sheet(ww_sheet *sheet, ww_err *err)
{
    if (!ww_has_columns(sheet->header, "Metric Name"))
        return ww_sheet_each(sheet, read_launch, NULL, err);
    if (!ww_has_columns(sheet->header, "Metric Value"))
        return WW_FAIL(err, "it has no column 'Metric Value'; profile without --print-summary");
    return ww_sheet_each(sheet, read_detail, NULL, err);
}

/* The profiled program's output comes first, and may be of any length. */
static int read_text(const char *text, ww_result_file *file, ww_err *err)
{
    const char *header = strstr(text, "Kernel Name");

    while (header && header > text && header[-1] != '\n' && header[-1] != '\r')
        header--;
    return header ? ww_sheet_read(&ww_importer_ncu, text, header, file, err) : WW_OTHER_FORMAT;
}

const ww_importer ww_importer_ncu = {"nsight-compute", "Nsight Compute CSV", .read_text = read_text,
                                     is_header, read_sheet};
