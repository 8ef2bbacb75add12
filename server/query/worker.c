#include "server/query/worker.h"

#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <unistd.h>

#include "core/base/file.h"
#include "server/store/select.h"

/* Dispositions and the mask are inherited, so SIGALRM may have come ignored or blocked. */
static void die_after(int64_t milliseconds)
{
    struct itimerval timer = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000}};
    sigset_t alarm;

    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    signal(SIGALRM, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &alarm, NULL);
    setitimer(ITIMER_REAL, &timer, NULL);
}

static int answer_query(int argc, char **argv, ww_buf *answer, ww_err *err)
{
    int64_t milliseconds, rows, megabytes;

    if (argc != 6 || !ww_parse_int(argv[3], &milliseconds) || !ww_parse_int(argv[4], &rows) ||
        !ww_parse_int(argv[5], &megabytes))
        return WW_FAIL(err, "%s is for warpwatch's own use", WW_QUERY_WORKER);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    die_after(milliseconds);
    ww_db *db = ww_db_open(argv[1], WW_DB_READ_ONLY, err);
    if (!db)
        return -1;
    sqlite3_hard_heap_limit64(megabytes << 20);
    sqlite3_soft_heap_limit64((megabytes << 20) / 2); /* from here on the cache gives way */
    ww_answer_limits limits = {(size_t)rows, (size_t)(megabytes << 20) / 4};
    int rc = ww_db_select(db, argv[2], &limits, answer, err);
    ww_db_close(db);
    die_after(0); /* the query is done, and a slow reader is not its fault */
    return rc;
}

int ww_query_worker(int argc, char **argv)
{
    ww_buf answer = {0};
    ww_err err;
    int rc = answer_query(argc, argv, &answer, &err);

    if (!rc)
        rc = ww_write_all(STDOUT_FILENO, answer.data, answer.size, &err);
    ww_buf_free(&answer);
    if (!rc)
        return WW_WORKER_ANSWERED;
    fputs(err.message, stderr);
    if (rc == WW_SELECT_OUT_OF_MEMORY)
        return WW_WORKER_OUT_OF_MEMORY;
    return rc == WW_SELECT_REFUSED ? WW_WORKER_REFUSED : WW_WORKER_FAILED;
}
