/* The CSV of Triton's perf_report. Its first columns are the axes, and each of the others holds the
 * values of a provider, which becomes a policy. Newer versions put the unit in the heading. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "server/formats/collect.h"
#include "server/formats/sheet.h"

typedef struct {
    char *benchmark;
    int first_provider, end;
} layout;

static bool is_header(const ww_strings *cells)
{
    size_t named = 0;
    double number;

    for (size_t i = 0; i < cells->count; i++) {
        if (ww_parse_real(cells->at[i], &number))
            return false;
        named += *cells->at[i] != '\0';
    }
    return named > 1;
}

/* How many cells of one column are of each kind. */
typedef struct {
    int column;
    size_t numbers, fractions, words;
} cell_counts;

static int count_cell(ww_sheet *sheet, void *context, ww_err *err)
{
    cell_counts *found = context;
    double value;
    bool is_word = ww_sheet_number(sheet, found->column, &value, err);

    found->words += is_word;
    found->numbers += isfinite(value);
    found->fractions += isfinite(value) && value != round(value);
    return 0;
}

static cell_counts count_cells(ww_sheet *sheet, int column)
{
    cell_counts found = {column};
    ww_err ignored;

    return ww_sheet_each(sheet, count_cell, &found, &ignored) ? (cell_counts){0} : found;
}

/* Newer versions add the label of the plot's y axis to a provider, as in "Triton (ms)" or "Triton
 * (Time (ms))". Brackets may also be part of the name, as in "Triton (FP16)", and then `unit`
 * becomes NULL. The caller frees both. */
static char *split_provider(const char *heading, char **unit)
{
    char *label, *name = ww_split_heading(heading, &label);

    free(ww_split_heading(label ? label : "", unit));
    if (!*unit)
        *unit = ww_strdup(label);
    free(label);
    if (*unit && ww_unit_better(*unit) != WW_BETTER_NONE)
        return name;
    free(name);
    ww_set_text(unit, NULL);
    return ww_strdup(heading);
}

static bool has_unit(const char *heading)
{
    char *unit;

    free(split_provider(heading, &unit));
    bool found = unit;
    free(unit);
    return found;
}

/* Where the providers have units, the axes are the columns without one. Otherwise only the values
 * can tell: an axis seldom has fractions. */
static bool is_axis(ww_sheet *sheet, int column, int end)
{
    const char *heading = sheet->header->at[column];

    if (has_unit(sheet->header->at[end - 1]))
        return !has_unit(heading);
    cell_counts found = count_cells(sheet, column);
    return !ww_ends_with(heading, ")") && !found.fractions && found.numbers + found.words;
}

/* The first named column is always an axis, and the last a provider. */
static int find_first_provider(ww_sheet *sheet, int end)
{
    int column = 1 + !*sheet->header->at[0];

    while (column + 1 < end && is_axis(sheet, column, end))
        column++;
    return column;
}

static int add_provider(ww_sheet *sheet, const layout *table, int column, json_t *axes, ww_err *err)
{
    char *unit, *name = split_provider(sheet->header->at[column], &unit);
    ww_collected measured = {.unit = unit, .better = WW_BETTER_BY_UNIT};
    bool failed = false;

    if (!ww_ends_with(name, "-min") && !ww_ends_with(name, "-max")) {
        ww_collect_result(sheet->file, table->benchmark, json_incref(axes), name);
        failed = ww_sheet_number(sheet, column, &measured.value, err) ||
                 ww_collect_value(sheet->file, measured, err);
    }
    free(name);
    free(unit);
    return failed ? -1 : 0;
}

static int read_row(ww_sheet *sheet, void *context, ww_err *err)
{
    const layout *table = context;
    json_t *axes = json_object();
    int rc = 0;

    for (int column = 0; column < table->end && !rc; column++) {
        if (!*sheet->header->at[column])
            continue;
        if (column < table->first_provider)
            json_object_set_new(axes, sheet->header->at[column], ww_sheet_axis(sheet, column));
        else
            rc = add_provider(sheet, table, column, axes, err);
    }
    json_decref(axes);
    return rc;
}

static int read_sheet(ww_sheet *sheet, ww_err *err)
{
    layout table = {.end = (int)sheet->header->count};

    while (!*sheet->header->at[table.end - 1])
        table.end--;
    table.first_provider = find_first_provider(sheet, table.end);
    cell_counts values = count_cells(sheet, table.first_provider);

    if (values.numbers <= values.words)
        return WW_OTHER_FORMAT;
    table.benchmark = ww_name_benchmark(sheet->file, "perf_report");
    for (int axis = 1 + !*sheet->header->at[0]; axis < table.first_provider; axis++)
        *WW_PUSH(&sheet->file->remarks) = ww_format(
            "taking the column '%.80s' as an axis, not a provider", sheet->header->at[axis]);
    ww_collect_run(sheet->file, NULL, NULL, NULL);
    int rc = ww_sheet_each(sheet, read_row, &table, err);
    free(table.benchmark);
    return rc;
}

const ww_importer ww_importer_triton = {"triton", "the CSV of Triton's perf_report",
                                        .is_header = is_header, read_sheet};
