/* A CSV of the user's own. Its headings say what each column is: a fact such as the benchmark or
 * the commit, a metric with its unit, or else an axis. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "server/formats/collect.h"
#include "server/formats/sheet.h"

typedef enum {
    BENCHMARK,
    METRIC,
    VALUE,
    UNIT,
    BETTER,
    STDDEV,
    POLICY,
    DEVICE,
    COMMIT,
    BRANCH,
    DATE,
    FACT_COUNT
} fact;

static const char *const fact_headings[FACT_COUNT] = {
    "benchmark|name|kernel|test",
    "metric",
    "value",
    "unit|units",
    "better",
    "stddev|stdev|std",
    "policy|provider",
    "device|gpu",
    "commit|commit_sha|sha",
    "branch",
    "date|timestamp|started_at",
};

/* Headings, without their units, that would make a new series every night if they were axes. */
#define STATISTICS                                                                                 \
    "stddev|stdev|std|min|max|range|error|noise|iterations|samples|runs|run|repetition|note|"      \
    "notes|comment|comments|remark|remarks|extra"
#define TIMES "time|latency|duration|elapsed|runtime|median|mean|avg"
#define MEASURES TIMES "|value|memory|throughput|bandwidth"

/* Units at the end of a heading such as time_ms, in any case. */
static const char *const endings[][2] = {
    {"per_second", "1/s"}, {"per_sec", "1/s"},   {"per_s", "1/s"}, {"ns", "ns"},
    {"us", "us"},          {"ms", "ms"},         {"s", "s"},       {"sec", "s"},
    {"seconds", "s"},      {"bytes", "B"},       {"kb", "kB"},     {"mb", "MB"},
    {"gb", "GB"},          {"kib", "KiB"},       {"mib", "MiB"},   {"gib", "GiB"},
    {"gflops", "GFLOPS"},  {"tflops", "TFLOPS"},
};

typedef struct {
    enum {
        UNREAD,
        FACT,
        AXIS,
        MEASURE
    } role;
    char *name, *unit; /* the unit is NULL if the heading has none */
} column;

typedef struct {
    int facts[FACT_COUNT];
    column *columns;
    char *benchmark; /* where no column names it */
    ww_date_order date_order;
} layout;

static bool is_among(char *name, const char *names)
{
    return ww_find_column(&(ww_strings){&name, 1}, names) != WW_NO_COLUMN;
}

static void split_ending(column *found)
{
    size_t length = strlen(found->name);

    for (size_t i = 0; i < WW_COUNT(endings) && !found->unit; i++) {
        size_t stem = length - WW_MIN(length, strlen(endings[i][0]));
        bool stands_alone = !stem && ww_ends_with(endings[i][0], "flops");

        if (strcasecmp(found->name + stem, endings[i][0]) ||
            !(stands_alone || (stem > 1 && strchr("_ ", found->name[stem - 1]))))
            continue;
        found->unit = ww_strdup(endings[i][1]);
        if (stem)
            found->name[stem - 1] = '\0';
    }
}

/* A heading may be just a rate or a duration, such as "GB/s" or "ms". A lone "s" is more likely the
 * length of a sequence. */
static bool is_unit(const char *heading)
{
    return ww_unit_better(heading) == WW_BETTER_HIGHER ||
           (ww_unit_ns(heading) > 0 && strlen(heading) > 1);
}

/* A size in bytes is the problem's, so it is an axis although it has a unit. */
static column read_heading(const char *heading)
{
    column found = {AXIS};

    found.name = ww_split_heading(heading, &found.unit);
    split_ending(&found);
    if (!found.unit && is_unit(found.name))
        found.unit = ww_strdup(found.name);
    if (!*found.name || is_among(found.name, STATISTICS))
        found.role = UNREAD;
    else if (is_among(found.name, MEASURES) ||
             (found.unit && !is_among(found.name, "size|input|length")))
        found.role = MEASURE;
    return found;
}

static void free_column(column *one)
{
    free(one->name);
    free(one->unit);
}

/* A table with no benchmark and no such measure may be Triton's, whose headings name providers. */
static bool is_header(const ww_strings *cells)
{
    bool is_named = ww_find_column(cells, fact_headings[BENCHMARK]) != WW_NO_COLUMN, found = false;
    size_t named = 0;

    for (size_t i = 0; i < cells->count; i++) {
        column one = read_heading(cells->at[i]);

        found |= one.role == MEASURE &&
                 (is_named || is_among(one.name, MEASURES) || !strpbrk(cells->at[i], "(["));
        named += *cells->at[i] != '\0';
        free_column(&one);
    }
    return named > 1 && (found || is_named);
}

static bool is_duration(const column *one)
{
    return one->role == MEASURE &&
           (one->unit ? ww_unit_ns(one->unit) > 0 : is_among(one->name, TIMES));
}

static column *find_duration(column *columns, size_t count, const char *names)
{
    for (size_t i = 0; i < count; i++)
        if (is_duration(&columns[i]) && (!names || is_among(columns[i].name, names)))
            return &columns[i];
    return NULL;
}

/* The time is the duration that is called so, or else the first with a similar name, or else the
 * only one. Beside a column of values, which may be times too, it must be called so. */
static void choose_time(column *columns, size_t count)
{
    column *time = find_duration(columns, count, WW_TIME_METRIC);
    size_t durations = 0;
    bool has_values = false;

    for (size_t i = 0; i < count; i++) {
        durations += is_duration(&columns[i]);
        has_values |= is_among(columns[i].name, "value");
    }
    if (!time && !has_values)
        time = find_duration(columns, count, durations == 1 ? NULL : TIMES);
    if (time)
        ww_set_text(&time->name, WW_TIME_METRIC);
}

static void remark_on(const ww_sheet *sheet, const layout *table, unsigned role, const char *start)
{
    ww_buf names = {0};

    for (size_t i = 0; i < sheet->header->count; i++)
        if (table->columns[i].role == role && *sheet->header->at[i])
            ww_buf_printf(&names, "%s'%.80s'", names.size ? ", " : start, sheet->header->at[i]);
    if (names.size)
        *WW_PUSH(&sheet->file->remarks) = ww_buf_take(&names);
}

static int find_layout(ww_sheet *sheet, layout *table, ww_err *err)
{
    size_t count = sheet->header->count, measures = 0;

    table->columns = ww_alloc(count, sizeof *table->columns);
    for (size_t i = 0; i < count; i++)
        table->columns[i] = read_heading(sheet->header->at[i]);
    for (fact which = 0; which < FACT_COUNT; which++) {
        table->facts[which] = ww_find_column(sheet->header, fact_headings[which]);
        if (table->facts[which] != WW_NO_COLUMN && which != VALUE)
            table->columns[table->facts[which]].role = FACT;
    }
    for (size_t i = 0; i < count; i++)
        measures += table->columns[i].role == MEASURE;
    if (!measures)
        return WW_FAIL(err, "no column holds values; call one 'value', or give the heading of each "
                            "its unit, as in 'time (ms)' or 'memory [MiB]'");
    if (measures > 1)
        table->facts[STDDEV] = table->facts[BETTER] = WW_NO_COLUMN;
    choose_time(table->columns, count);
    if (table->facts[BENCHMARK] == WW_NO_COLUMN)
        table->benchmark = ww_name_benchmark(sheet->file, "benchmark");
    table->date_order = ww_sheet_date_order(sheet, table->facts[DATE]);
    remark_on(sheet, table, AXIS, "taking these columns as axes: ");
    remark_on(sheet, table, UNREAD, "these columns are not read: ");
    return 0;
}

static const char *fact_of(const ww_sheet *sheet, const layout *table, fact which)
{
    return ww_sheet_cell(sheet, table->facts[which]);
}

/* The rows of one commit, device and day make a run. */
static int choose_run(ww_sheet *sheet, const layout *table, ww_err *err)
{
    const char *written = fact_of(sheet, table, DATE);
    char *date = written ? ww_date_read(written, table->date_order, err) : NULL;

    if (written && !date)
        return -1;
    char *day = ww_format("%.10s", date ? date : "");
    ww_run *run = ww_collect_run(sheet->file, fact_of(sheet, table, COMMIT),
                                 fact_of(sheet, table, DEVICE), day);

    if (!run->results.count) {
        run->started_at = ww_strdup(date);
        run->commit.branch = ww_strdup(fact_of(sheet, table, BRANCH));
    }
    free(day);
    free(date);
    return 0;
}

static int read_measure(ww_sheet *sheet, const layout *table, int index, ww_err *err)
{
    const column *own = &table->columns[index];
    const char *better = fact_of(sheet, table, BETTER);
    bool is_value = is_among(own->name, "value");
    ww_collected measured = {is_value ? fact_of(sheet, table, METRIC) : own->name,
                             .unit = own->unit ? own->unit : fact_of(sheet, table, UNIT)};
    int direction = better ? ww_find_name("direction", better, ww_better_names, WW_BETTER_COUNT,
                                          sizeof *ww_better_names, err)
                           : WW_BETTER_BY_UNIT;

    if (direction < 0 || ww_sheet_number(sheet, index, &measured.value, err) ||
        ww_sheet_number(sheet, table->facts[STDDEV], &measured.stddev, err))
        return -1;
    /* An empty cell in a column of units means a plain number, such as a count. */
    if (!measured.unit && table->facts[UNIT] != WW_NO_COLUMN && !sheet->file->hints.unit)
        measured.unit = "";
    measured.better = (ww_better)direction;
    return ww_collect_value(sheet->file, measured, err);
}

static int read_row(ww_sheet *sheet, void *context, ww_err *err)
{
    const layout *table = context;
    const char *benchmark = table->benchmark ? table->benchmark : fact_of(sheet, table, BENCHMARK);

    if (!benchmark)
        return WW_FAIL(err, "it names no benchmark");
    if (choose_run(sheet, table, err))
        return -1;
    json_t *axes = json_object();

    for (int i = 0; i < (int)sheet->header->count; i++)
        if (table->columns[i].role == AXIS)
            json_object_set_new(axes, sheet->header->at[i], ww_sheet_axis(sheet, i));
    ww_collect_result(sheet->file, benchmark, axes, fact_of(sheet, table, POLICY));
    for (int i = 0; i < (int)sheet->header->count; i++)
        if (table->columns[i].role == MEASURE && read_measure(sheet, table, i, err))
            return -1;
    return 0;
}

static int read_sheet(ww_sheet *sheet, ww_err *err)
{
    layout table = {0};
    bool failed = find_layout(sheet, &table, err) || ww_sheet_each(sheet, read_row, &table, err);

    for (size_t i = 0; i < sheet->header->count; i++)
        free_column(&table.columns[i]);
    free(table.columns);
    free(table.benchmark);
    return failed ? -1 : 0;
}

const ww_importer ww_importer_plain_csv = {"csv", "a CSV with the columns name, value and unit",
                                           .is_header = is_header, read_sheet};
