/* A worker, as the harness sees it: the same program, started again. */
#ifndef WW_BENCH_SWEEP_WORKER_PROCESS_H
#define WW_BENCH_SWEEP_WORKER_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

#include "bench/common/channel.h"
#include "bench/sweep/progress.h"

typedef struct {
    char **argv;
    const char *path; /* NULL looks argv[0] up in $PATH */
} ww_worker_command;

/* A zeroed one is not running. */
typedef struct {
    pid_t pid;
    ww_channel channel; /* its wake_fd is the worker's output, if that is passed on */
    ww_progress *progress;
} ww_worker;

/* What it prints goes to standard error: through `progress` where that has a line to clear. */
int ww_worker_start(ww_worker_command command, int device_index, bool records,
                    ww_progress *progress, ww_worker *worker, ww_err *err);

/* Lets it finish for up to `patience_s`, then kills it, and waits. Appends to `how`, unless that is
 * NULL, how it ended. Does nothing if it is not running. */
void ww_worker_end(ww_worker *worker, double patience_s, ww_buf *how);

/* The next message. It is WW_INTERRUPTED only when the user wants to stop. */
ww_reception ww_worker_receive(ww_worker *worker, double timeout_s, json_t **message);

#endif
