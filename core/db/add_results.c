#include "core/db/add_results.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/db/kernels.h"
#include "core/db/series.h"
#include "core/db/sql_json.h"

enum {
    /* How far back to look for equal policy parameters. A run lists the policies of a state
     * together, and the same parameters recur in the next state. */
    RECENT_RESULTS = 16
};

/* The rows that a result refers to. */
typedef struct {
    int64_t state, params, kernels;
} result_ids;

typedef struct {
    const ww_result *results;
    result_ids *ids; /* of each result */
    int64_t run, device;
    const char *program;
} run_rows;

/* The name that the results of the benchmark ?1 go under, when the program ?2 measures them. */
#define SHOWN_NAME                                                                                 \
    "coalesce((SELECT benchmark FROM program_benchmark WHERE plain_name = ?1 AND program = ?2),"   \
    " ?1)"

static int insert_state(ww_db *db, const char *program, const ww_result *result, const char *axes,
                        int64_t *id, ww_err *err)
{
    ww_buf as_listed = {0};

    ww_json_print(result->axes, JSON_COMPACT, &as_listed);
    int rc = ww_sql_int(db,
                        "INSERT INTO state (benchmark, plain_name, axes, axis_order)"
                        " SELECT " SHOWN_NAME
                        ", ?1, ?3, json_group_array(key) FROM json_each(?4) RETURNING id",
                        WW_ARGS(ww_arg_text(result->benchmark), ww_arg_text(program),
                                ww_arg_text(axes), ww_arg_text(as_listed.data)),
                        id, err);
    ww_buf_free(&as_listed);
    return rc;
}

int ww_db_intern_state(ww_db *db, const char *program, const ww_result *result, int64_t *id,
                       ww_err *err)
{
    char *axes = ww_json_canonical(result->axes);
    int rc = ww_sql_int(
        db,
        "SELECT id FROM state WHERE benchmark = " SHOWN_NAME " AND axes = ?3 AND plain_name = ?1",
        WW_ARGS(ww_arg_text(result->benchmark), ww_arg_text(program), ww_arg_text(axes)), id, err);

    if (!rc && !*id)
        rc = insert_state(db, program, result, axes, id, err);
    free(axes);
    return rc;
}

int ww_db_intern_device(ww_db *db, const char *name, int64_t *id, ww_err *err)
{
    return ww_sql_intern(db, "SELECT id FROM device WHERE name = ?",
                         "INSERT INTO device (name) VALUES (?)", WW_ARGS(ww_arg_text(name)), id,
                         err);
}

/* Reuses the ids of recent results with an equal state or equal parameters. Comparing JSON is far
 * quicker than printing it for a lookup. */
static result_ids recall_ids(const run_rows *rows, size_t position)
{
    const ww_result *result = &rows->results[position];
    result_ids ids = {0};

    if (position && !strcmp(result[-1].benchmark, result->benchmark) &&
        json_equal(result[-1].axes, result->axes))
        ids.state = rows->ids[position - 1].state;
    for (size_t back = 1; back <= WW_MIN(position, RECENT_RESULTS) && !ids.params; back++)
        if (json_equal(rows->results[position - back].policy_params, result->policy_params))
            ids.params = rows->ids[position - back].params;
    return ids;
}

static int intern_ids(ww_db *db, const run_rows *rows, size_t position, ww_err *err)
{
    const ww_result *result = &rows->results[position];
    result_ids *ids = &rows->ids[position];

    *ids = recall_ids(rows, position);
    if ((!ids->state && ww_db_intern_state(db, rows->program, result, &ids->state, err)) ||
        (!ids->params && ww_sql_intern_json(db, "SELECT id FROM policy_params WHERE json = ?",
                                            "INSERT INTO policy_params (json) VALUES (?)",
                                            result->policy_params, &ids->params, err)) ||
        ww_db_intern_kernels(db, result->kernels, &ids->kernels, err))
        return -1;
    return 0;
}

static char *rounds_text(const ww_result *result)
{
    size_t round = 0, in_round = 0;
    ww_buf text = {0};

    ww_buf_puts(&text, "[[");
    for (size_t i = 0; i < result->samples_ns.count; i++, in_round++) {
        if (round < result->round_sizes.count && in_round == result->round_sizes.at[round]) {
            ww_buf_puts(&text, "],[");
            round++;
            in_round = 0;
        }
        ww_buf_add(&text, ",", in_round ? 1 : 0);
        ww_json_print_number(result->samples_ns.at[i], &text);
    }
    ww_buf_puts(&text, "]]");
    return ww_buf_take(&text);
}

static int insert_samples(ww_db *db, int64_t run_id, int64_t position, const ww_result *result,
                          ww_err *err)
{
    if (!result->samples_ns.count)
        return 0;
    char *rounds = rounds_text(result);
    int rc =
        ww_sql_run(db, "INSERT INTO sample_set (run_id, position, rounds) VALUES (?, ?, ?)",
                   WW_ARGS(ww_arg_int(run_id), ww_arg_int(position), ww_arg_text(rounds)), err);
    free(rounds);
    return rc;
}

/* Only the row of the main metric has the columns from `position` on. */
static int insert_row(ww_db *db, const run_rows *rows, size_t position, int64_t series,
                      const ww_metric *metric, bool is_main, ww_err *err)
{
    const ww_result *result = &rows->results[position], *own = is_main ? result : &(ww_result){0};
    const ww_summary *summary = &metric->summary;
    char *extra = ww_json_canonical(own->extra);
    ww_buf metrics = {0};

    if (own->metrics) /* their order decides which is the main one, so they are not sorted */
        ww_json_print_readable(own->metrics, &metrics);
    int rc = ww_sql_run(
        db,
        "INSERT INTO result (series_id, run_id, status, message, role, policy_params_id, code_hash,"
        " sm_clock_mhz, sample_count, mean, median, min, stddev, q1, q3, level, spread,"
        " round_error,"
        " position, bytes, items, stop_reason, throttled_samples, extra, metrics, kernel_list_id)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
        " ?, ?, ?, ?, ?, ?, ?, ?)",
        WW_ARGS(
            ww_arg_int(series), ww_arg_int(rows->run), ww_arg_text(ww_status_names[result->status]),
            ww_arg_text(result->message), ww_arg_text(ww_role_names[result->role]),
            ww_arg_nonzero(rows->ids[position].params), ww_arg_text(result->code_hash),
            ww_arg_real(result->sm_clock_mhz), ww_arg_nonzero((int64_t)summary->sample_count),
            ww_arg_real(summary->mean), ww_arg_real(summary->median), ww_arg_real(summary->min),
            ww_arg_real(summary->stddev), ww_arg_real(summary->q1), ww_arg_real(summary->q3),
            ww_arg_real(metric->level.value), ww_arg_real(metric->level.spread),
            ww_arg_real(metric->level.round_error),
            is_main ? ww_arg_int((int64_t)position) : ww_arg_nonzero(0), ww_arg_nonzero(own->bytes),
            ww_arg_nonzero(own->items), ww_arg_text(own->stop_reason),
            ww_arg_nonzero(own->throttled_samples), ww_arg_text(extra), ww_arg_text(metrics.data),
            ww_arg_nonzero(rows->ids[position].kernels)),
        err);
    ww_buf_free(&metrics);
    free(extra);
    return rc;
}

static int insert_result(ww_db *db, const run_rows *rows, size_t position, ww_err *err)
{
    const ww_result *result = &rows->results[position];
    ww_series_key key = {rows->device, rows->ids[position].state, result->policy, rows->run};
    ww_metric nothing = {.summary = ww_summarize(NULL, 0), .level = {NAN, NAN, NAN}};
    ww_metrics metrics = ww_result_metrics(result);
    bool failed = false;
    int64_t series;

    if (!metrics.count)
        failed = ww_db_intern_main_series(db, &key, &series, err) ||
                 insert_row(db, rows, position, series, &nothing, true, err);
    for (size_t i = 0; i < metrics.count && !failed; i++)
        failed = ww_db_intern_series(db, &key, &metrics.at[i], !i, &series, err) ||
                 insert_row(db, rows, position, series, &metrics.at[i], !i, err);
    free(metrics.at);
    if (failed)
        return err->kind == WW_ERR_CONFLICT ? WW_FAIL_IN(err, "'%.200s'", result->benchmark) : -1;
    return insert_samples(db, rows->run, (int64_t)position, result, err);
}

int ww_db_add_results(ww_db *db, const ww_run *run, int64_t run_id, int64_t device_id, ww_err *err)
{
    run_rows rows = {run->results.at, ww_alloc(run->results.count, sizeof *rows.ids), run_id,
                     device_id, ww_run_program(run)};
    int rc = 0;

    for (size_t i = 0; i < run->results.count && !rc; i++)
        if (intern_ids(db, &rows, i, err) || insert_result(db, &rows, i, err))
            rc = -1;
    free(rows.ids);
    return rc;
}
