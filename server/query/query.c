#include "server/query/query.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/json.h"
#include "core/base/process.h"
#include "server/judge/analysis/analyse.h"
#include "server/query/worker.h"

/* Its messages are short, so it cannot be waiting for those to be read meanwhile. */
static int pass_on(int fd, ww_spool *answer, ww_err *err)
{
    char piece[1 << 14];
    ssize_t got;

    while ((got = TEMP_FAILURE_RETRY(read(fd, piece, sizeof piece))) > 0)
        if (ww_spool_add(answer, piece, (size_t)got, err))
            return -1;
    return got ? WW_FAIL(err, "cannot read the query's answer: %s", strerror(errno)) : 0;
}

static int run_worker(const ww_query *query, ww_process *worker, ww_spool *answer, ww_err *err)
{
    char *milliseconds = ww_format("%.0f", ceil(query->seconds * 1000));
    char *rows = ww_format("%d", query->rows), *megabytes = ww_format("%d", query->megabytes);
    int rc = ww_process_start((const char *[]){query->program, WW_QUERY_WORKER, query->db_path,
                                               query->sql, milliseconds, rows, megabytes, NULL},
                              worker, err);

    free(milliseconds);
    free(rows);
    free(megabytes);
    if (rc)
        return -1;
    rc = pass_on(worker->out_fd, answer, err);
    if (rc)
        kill(worker->pid, SIGKILL);
    return ww_process_finish(worker, err) ? -1 : rc;
}

static int read_outcome(const ww_query *query, const ww_process *worker, ww_err *err)
{
    switch (worker->status) {
    case WW_WORKER_ANSWERED:
        return 0;
    case WW_WORKER_FAILED:
    case WW_WORKER_REFUSED:
        ww_err_set(err, WW_ERR_FAILED, "%s", ww_buf_text(&worker->err));
        return worker->status == WW_WORKER_REFUSED ? WW_QUERY_REFUSED : -1;
    case WW_WORKER_OUT_OF_MEMORY:
        ww_err_set(err, WW_ERR_FAILED, "the query was stopped at its memory limit of %d MB",
                   query->megabytes);
        return WW_QUERY_REFUSED;
    case 128 + SIGALRM:
        ww_err_set(err, WW_ERR_FAILED, "the query was stopped at its time limit of %g s",
                   query->seconds);
        return WW_QUERY_REFUSED;
    default:
        return WW_FAIL(err, "the process that ran the query ended with status %d", worker->status);
    }
}

int ww_query_spool(const ww_query *query, ww_spool *answer, ww_err *err)
{
    const ww_query complete = {
        query->db_path,
        query->sql,
        query->seconds > 0 ? query->seconds : WW_QUERY_SECONDS,
        query->rows ? query->rows : WW_QUERY_ROWS,
        query->megabytes ? query->megabytes : WW_QUERY_MEGABYTES,
        query->program ? query->program : "/proc/self/exe",
    };
    ww_process worker = {0};

    if (strlen(query->sql) > WW_QUERY_MOST_SQL) {
        ww_err_set(err, WW_ERR_FAILED, "the query is longer than %d bytes", WW_QUERY_MOST_SQL);
        return WW_QUERY_REFUSED;
    }
    /* It stays open meanwhile: a reader that is killed cannot clear away SQLite's side files. */
    ww_db *db = ww_db_open(query->db_path, WW_DB_EXISTING, err);
    bool failed = !db || ww_analyse(db, err) || run_worker(&complete, &worker, answer, err);
    int rc = failed ? -1 : read_outcome(&complete, &worker, err);
    ww_process_free(&worker);
    ww_db_close(db);
    return rc;
}

int ww_query_run(const ww_query *query, json_t **answer, ww_err *err)
{
    ww_spool spool = {0};
    ww_buf text = {0};
    int rc = ww_query_spool(query, &spool, err);

    *answer = NULL;
    if (!rc)
        rc = ww_spool_read(&spool, &text, err);
    if (!rc && !(*answer = ww_json_parse(text.data, text.size, err)))
        rc = WW_FAIL_IN(err, "cannot read the query's answer");
    ww_buf_free(&text);
    ww_spool_free(&spool);
    return rc;
}
