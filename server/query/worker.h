/* The process that runs one query:
 *
 *     warpwatch --query-worker DATABASE SQL MILLISECONDS ROWS MEGABYTES
 *
 * It prints the answer on standard output, or else the cause on standard error. SIGALRM ends it
 * when its time is up. */
#ifndef WW_SERVER_QUERY_WORKER_H
#define WW_SERVER_QUERY_WORKER_H

#define WW_QUERY_WORKER "--query-worker"

enum {
    WW_WORKER_ANSWERED,
    WW_WORKER_FAILED = 2,
    WW_WORKER_REFUSED,
    WW_WORKER_OUT_OF_MEMORY,
};

/* argv[0] is WW_QUERY_WORKER. Returns one of the exit codes above. */
int ww_query_worker(int argc, char **argv);

#endif
