#include "server/formats/manifest.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "core/base/utf8.h"
#include "server/formats/sheet.h"

enum {
    MAX_MANIFEST = 64 << 20 /* bytes */
};

typedef enum {
    FILE_COLUMN,
    COMMIT,
    BRANCH,
    DEVICE,
    DATE,
    POLICY_PARAMS,
    LABEL,
    COLUMN_COUNT
} column;

static const char *const headings[COLUMN_COUNT] = {
    [FILE_COLUMN] = "file|path|filename",
    [COMMIT] = "commit|sha|commit_sha",
    [BRANCH] = "branch",
    [DEVICE] = "device",
    [DATE] = "date",
    [POLICY_PARAMS] = "policy_params|policy-params",
    [LABEL] = "label|labels",
};

typedef struct {
    ww_csv_rows rows;
    size_t first;           /* the row after the header; 0 if there is no header */
    int cell[COLUMN_COUNT]; /* where each column is, or WW_NO_COLUMN */
    ww_date_order date_order;
} sheet;

/* A title may stand above the header. Without a header the columns are the file and the commit. */
static void find_columns(sheet *table)
{
    for (table->first = 1; table->first <= table->rows.count; table->first++) {
        for (column which = 0; which < COLUMN_COUNT; which++)
            table->cell[which] =
                ww_find_column(&table->rows.at[table->first - 1].cells, headings[which]);
        if (table->cell[FILE_COLUMN] != WW_NO_COLUMN && table->cell[COMMIT] != WW_NO_COLUMN)
            return;
    }
    table->first = 0;
    for (column which = 0; which < COLUMN_COUNT; which++)
        table->cell[which] = which <= COMMIT ? (int)which : WW_NO_COLUMN;
}

/* The separator is the one that shows a header, or else splits the first row. */
static int read_sheet(const char *text, sheet *table, ww_err *err)
{
    static const char separators[] = ",;\t";
    char chosen = 0;

    for (const char *separator = separators; *separator && !table->first; separator++) {
        ww_csv_parse(text, *separator, &table->rows, err);
        find_columns(table);
        if (table->first || (!chosen && table->rows.count && table->rows.at[0].cells.count > 1))
            chosen = *separator;
        ww_csv_rows_free(&table->rows);
    }
    if (ww_csv_parse(text, chosen ? chosen : ',', &table->rows, err))
        return -1;
    find_columns(table);
    if (table->first == table->rows.count)
        return WW_FAIL(err, "it lists no file");
    const ww_csv_row *top = &table->rows.at[0];
    bool half_a_header = !table->first && (ww_has_columns(&top->cells, headings[FILE_COLUMN]) ||
                                           ww_has_columns(&top->cells, headings[COMMIT]));
    if (!chosen || half_a_header)
        return WW_FAIL(err, "line %zu: expected the columns file and commit", top->line);
    return 0;
}

static const char *cell(const sheet *table, const ww_csv_row *row, column which)
{
    return ww_cell_of(&row->cells, table->cell[which]);
}

/* From the manifest's folder, unless the file is only found from the working directory. A path that
 * is not found as it stands may be Windows's. */
static char *locate(const char *manifest_path, const char *name)
{
    const char *slash = strrchr(manifest_path, '/');
    int folder_length = slash && *name != '/' ? (int)(slash + 1 - manifest_path) : 0;
    char *beside = ww_format("%.*s%s", folder_length, manifest_path, name);

    if (!access(beside, F_OK))
        return beside;
    if (!access(name, F_OK)) {
        free(beside);
        return ww_strdup(name);
    }
    for (char *at = strchr(beside + folder_length, '\\'); at; at = strchr(at, '\\'))
        *at = '/';
    return beside;
}

/* A cell holds any number of AXIS=VALUE, separated by semicolons. */
static int read_labels(const char *text, json_t *labels, ww_err *err)
{
    ww_strings each = {0};

    if (text)
        ww_split(text, ';', &each);
    int rc = ww_axes_parse("a label", &each, labels, err);
    ww_strings_free(&each);
    return rc;
}

static void list_unread(const sheet *table, ww_strings *unread)
{
    const ww_strings *header = &table->rows.at[table->first ? table->first - 1 : 0].cells;

    for (size_t i = 0; i < header->count; i++) {
        bool is_read = !*header->at[i];

        for (column which = 0; which < COLUMN_COUNT; which++)
            is_read |= table->cell[which] == (int)i;
        if (!is_read)
            *WW_PUSH(unread) = table->first ? ww_strdup(header->at[i]) : ww_format("%zu", i + 1);
    }
}

static int take_row(const char *path, const sheet *table, const ww_csv_row *row,
                    ww_manifest_row *taken, ww_err *err)
{
    const char *file = cell(table, row, FILE_COLUMN), *date = cell(table, row, DATE);
    const char *params = cell(table, row, POLICY_PARAMS);

    if (!file)
        return WW_FAIL(err, "line %zu: it names no file", row->line);
    *taken = (ww_manifest_row){
        locate(path, file),
        params ? locate(path, params) : NULL,
        ww_strdup(cell(table, row, COMMIT)),
        ww_strdup(cell(table, row, BRANCH)),
        ww_strdup(cell(table, row, DEVICE)),
        .labels = json_object(),
        .line = row->line,
    };
    if ((date && !(taken->date = ww_date_read(date, table->date_order, err))) ||
        read_labels(cell(table, row, LABEL), taken->labels, err))
        return WW_FAIL_IN(err, "line %zu", row->line);
    return 0;
}

static int parse(const char *path, ww_buf *text, ww_manifest *manifest, ww_err *err)
{
    sheet table = {0};

    if (ww_convert_to_utf8(text, err))
        return -1;
    if (strlen(text->data) != text->size)
        return WW_FAIL(err, "it is not text; save it as CSV in UTF-8");
    int rc = read_sheet(text->data, &table, err);
    if (!rc)
        list_unread(&table, &manifest->unread);
    for (size_t i = table.first; i < table.rows.count && !rc; i++)
        ww_date_order_learn(&table.date_order, cell(&table, &table.rows.at[i], DATE));
    for (size_t i = table.first; i < table.rows.count && !rc; i++)
        rc = take_row(path, &table, &table.rows.at[i], WW_PUSH(manifest), err);
    ww_csv_rows_free(&table.rows);
    return rc;
}

int ww_manifest_read(const char *path, ww_manifest *manifest, ww_err *err)
{
    ww_buf text = {0};
    int rc = ww_file_read(path, MAX_MANIFEST, &text, err);

    if (!rc && parse(path, &text, manifest, err))
        rc = WW_FAIL_IN(err, "manifest '%s'", path);
    ww_buf_free(&text);
    return rc;
}

void ww_manifest_free(ww_manifest *manifest)
{
    for (size_t i = 0; i < manifest->count; i++) {
        ww_manifest_row *row = &manifest->at[i];

        free(row->file);
        free(row->policy_params);
        free(row->commit);
        free(row->branch);
        free(row->device);
        free(row->date);
        json_decref(row->labels);
    }
    ww_strings_free(&manifest->unread);
    free(manifest->at);
    *manifest = (ww_manifest){0};
}
