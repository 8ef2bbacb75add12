/* warpwatch's own CSV: that of a harness's --csv, and of `export` with --csv, --samples or
 * --metrics. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "server/formats/collect.h"
#include "server/formats/convert.h"
#include "server/formats/sheet.h"

static bool is_header(const ww_strings *cells)
{
    return ww_has_columns(cells, "device,benchmark,policy,status,mean_ns|time_ns") ||
           ww_has_columns(cells, "run_id,axes,metric,value");
}

/* Without the apostrophe that keeps a spreadsheet from running the text as a formula. */
static const char *text_of(const ww_sheet *sheet, const char *names)
{
    const char *text = ww_sheet_text(sheet, names);

    return text && *text == '\'' && text[1] && strchr("=+-@", text[1]) ? text + 1 : text;
}

/* Leaves `object` alone if the cell is empty. */
static int read_object(const ww_sheet *sheet, const char *name, json_t **object, ww_err *err)
{
    const char *text = text_of(sheet, name);

    if (!text)
        return 0;
    *object = json_loads(text, 0, NULL);
    return json_is_object(*object)
               ? 0
               : WW_FAIL(err, "'%.80s' in the column '%s' is not a JSON object", text, name);
}

static int read_moment(const ww_sheet *sheet, const char *name, char **moment, ww_err *err)
{
    int column = ww_find_column(sheet->header, name);
    const char *text = ww_sheet_cell(sheet, column);

    if (text && !(*moment = ww_date_read(text, (ww_date_order){0}, err)))
        *moment = ww_date_read(text, ww_sheet_date_order(sheet, column), err);
    return text && !*moment ? -1 : 0;
}

/* An exported run keeps its id, so the database that it came from knows it. */
static int choose_run(ww_sheet *sheet, ww_err *err)
{
    const char *id = text_of(sheet, "run_id");
    ww_run *run = ww_collect_run(sheet->file, text_of(sheet, "commit_sha|commit"),
                                 text_of(sheet, "device"), id);

    if (run->results.count)
        return 0;
    run->id = ww_strdup(id);
    run->commit.branch = ww_strdup(text_of(sheet, "branch"));
    run->commit.subject = ww_strdup(text_of(sheet, "commit_subject"));
    run->commit.pull_request = ww_strdup(text_of(sheet, "pull_request"));
    run->commit.dirty = ww_same_text(text_of(sheet, "dirty"), "1");
    run->device.uuid = ww_strdup(text_of(sheet, "card"));
    run->device.driver = ww_strdup(text_of(sheet, "driver"));
    if (read_object(sheet, "environment", &run->environment, err) ||
        read_moment(sheet, "started_at", &run->started_at, err))
        return -1;
    return read_moment(sheet, "commit_time", &run->commit.time, err);
}

/* A harness has a column for each axis, between the benchmark and the policy. */
static int read_axes(const ww_sheet *sheet, json_t *axes, ww_err *err)
{
    if (ww_has_columns(sheet->header, "run_id,axes"))
        return ww_add_axes_in_json(text_of(sheet, "axes"), axes, err);
    for (int column = ww_find_column(sheet->header, "benchmark") + 1;
         column < ww_find_column(sheet->header, "policy"); column++)
        json_object_set_new(axes, sheet->header->at[column],
                            json_string(ww_sheet_cell(sheet, column)));
    return 0;
}

static int read_figures(const ww_sheet *sheet, ww_result *result, ww_err *err)
{
    ww_summary *summary = &result->summary;
    double count, bytes, items, clock, sample;
    const struct {
        const char *name;
        double *value;
    } figures[] = {
        {"sample_count", &count},
        {"mean_ns", &summary->mean},
        {"median_ns", &summary->median},
        {"min_ns", &summary->min},
        {"stddev_ns", &summary->stddev},
        {"q1_ns", &summary->q1},
        {"q3_ns", &summary->q3},
        {"bytes", &bytes},
        {"items", &items},
        {"sm_clock_mhz", &clock},
        {"time_ns", &sample},
    };

    for (size_t i = 0; i < WW_COUNT(figures); i++)
        if (ww_sheet_number(sheet, ww_find_column(sheet->header, figures[i].name), figures[i].value,
                            err))
            return -1;
    summary->sample_count = (size_t)ww_count_near(count);
    result->bytes = ww_count_near(bytes);
    result->items = ww_count_near(items);
    result->sm_clock_mhz = clock > 0 ? clock : 0;
    ww_collect_fact(sheet->file, ww_sheet_text(sheet, "mean_ns"));
    return ww_collect_value(sheet->file, (ww_collected){WW_TIME_METRIC, sample, WW_TIME_UNIT}, err);
}

static int read_metric(const ww_sheet *sheet, int better, ww_err *err)
{
    const char *unit = text_of(sheet, "unit");
    ww_collected metric = {text_of(sheet, "metric"), .unit = unit ? unit : "", (ww_better)better};

    if (better < 0 ||
        ww_sheet_number(sheet, ww_find_column(sheet->header, "value"), &metric.value, err) ||
        ww_sheet_number(sheet, ww_find_column(sheet->header, "stddev"), &metric.stddev, err))
        return -1;
    return ww_collect_value(sheet->file, metric, err);
}

static int read_choice(const ww_sheet *sheet, const char *name, const char *const *names,
                       size_t count, ww_err *err)
{
    return text_of(sheet, name)
               ? ww_find_name(name, text_of(sheet, name), names, count, sizeof *names, err)
               : 0;
}

static int describe_result(const ww_sheet *sheet, ww_result *result, ww_err *err)
{
    int status = read_choice(sheet, "status", ww_status_names, WW_STATUS_COUNT, err);
    int role = status < 0 ? -1 : read_choice(sheet, "role", ww_role_names, WW_ROLE_COUNT, err);

    if (role < 0)
        return -1;
    result->status = (ww_status)status;
    result->role = (ww_role)role;
    result->message = ww_strdup(text_of(sheet, "message"));
    result->code_hash = ww_strdup(text_of(sheet, "code_hash"));
    return read_object(sheet, "policy_params", &result->policy_params, err);
}

static int read_row(ww_sheet *sheet, void *context, ww_err *err)
{
    const ww_runs *runs = &sheet->file->runs;

    (void)context;
    if (!text_of(sheet, "benchmark"))
        return WW_FAIL(err, "it names no benchmark");
    if (choose_run(sheet, err))
        return -1;
    size_t known = runs->at[sheet->file->cursor.run].results.count;
    json_t *axes = json_object();
    int rc = read_axes(sheet, axes, err);
    ww_result *result =
        ww_collect_result(sheet->file, text_of(sheet, "benchmark"), axes, text_of(sheet, "policy"));
    bool is_new = sheet->file->cursor.result == known;

    if (rc || (is_new && describe_result(sheet, result, err)))
        return -1;
    if (ww_has_columns(sheet->header, "run_id,metric"))
        return read_metric(
            sheet, read_choice(sheet, "better", ww_better_names, WW_BETTER_COUNT, err), err);
    if (!is_new && !ww_sheet_text(sheet, "time_ns"))
        return WW_FAIL(err, "it repeats an earlier row of '%.200s'", result->benchmark);
    if (is_new && read_object(sheet, "metrics", &result->metrics, err))
        return -1;
    return read_figures(sheet, result, err);
}

static int read_sheet(ww_sheet *sheet, ww_err *err)
{
    return ww_sheet_each(sheet, read_row, NULL, err);
}

const ww_importer ww_importer_own_csv = {"warpwatch-csv", "warpwatch's CSV", .is_header = is_header,
                                         read_sheet};
