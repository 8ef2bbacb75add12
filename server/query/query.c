#include "server/query/query.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "core/json.h"
#include "core/process.h"
#include "server/analysis/analyse.h"
#include "server/query/worker.h"

/* Without them, memory would be limited for each query but not for many. */
static sem_t turns;

static void make_turns(void)
{
    sem_init(&turns, 0, WW_QUERIES_AT_ONCE);
}

static bool wait_for_turn(double seconds)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct timespec deadline;

    pthread_once(&once, make_turns);
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += (time_t)ceil(seconds);
    return !TEMP_FAILURE_RETRY(sem_timedwait(&turns, &deadline));
}

static int run_worker(const ww_query *query, ww_process *worker, ww_err *err)
{
    char *milliseconds = ww_format("%.0f", ceil(query->seconds * 1000));
    char *rows = ww_format("%d", query->rows), *megabytes = ww_format("%d", query->megabytes);
    int rc = ww_process_run((const char *[]){query->program, WW_QUERY_WORKER, query->db_path,
                                             query->sql, milliseconds, rows, megabytes, NULL},
                            worker, err);

    free(milliseconds);
    free(rows);
    free(megabytes);
    return rc;
}

static int read_outcome(const ww_query *query, const ww_process *worker, json_t **answer,
                        ww_err *err)
{
    switch (worker->status) {
    case WW_WORKER_ANSWERED:
        *answer = ww_json_parse(worker->out.data, worker->out.size, err);
        return *answer ? 0 : WW_FAIL_IN(err, "cannot read the query's answer");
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

static int run_in_turn(const ww_query *query, json_t **answer, ww_err *err)
{
    ww_process worker = {0};

    if (!wait_for_turn(query->seconds)) {
        ww_err_set(err, WW_ERR_FAILED, "%d other queries are running; try again",
                   WW_QUERIES_AT_ONCE);
        return WW_QUERY_BUSY;
    }
    int rc = run_worker(query, &worker, err) ? -1 : read_outcome(query, &worker, answer, err);
    ww_process_free(&worker);
    sem_post(&turns);
    return rc;
}

int ww_query_run(const ww_query *query, json_t **answer, ww_err *err)
{
    const ww_query complete = {
        query->db_path,
        query->sql,
        query->seconds > 0 ? query->seconds : WW_QUERY_SECONDS,
        query->rows ? query->rows : WW_QUERY_ROWS,
        query->megabytes ? query->megabytes : WW_QUERY_MEGABYTES,
        query->program ? query->program : "/proc/self/exe",
    };

    *answer = NULL;
    if (strlen(query->sql) > WW_QUERY_MOST_SQL) {
        ww_err_set(err, WW_ERR_FAILED, "the query is longer than %d bytes", WW_QUERY_MOST_SQL);
        return WW_QUERY_REFUSED;
    }
    /* It stays open meanwhile: a reader that is killed cannot clear away SQLite's side files. */
    ww_db *db = ww_db_open(query->db_path, WW_DB_EXISTING, err);
    int rc = !db || ww_analyse(db, err) ? -1 : run_in_turn(&complete, answer, err);
    ww_db_close(db);
    return rc;
}
