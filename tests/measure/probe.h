/* A real `warpwatch serve` on loopback, and what requests cost it. Any failure ends the program. */
#ifndef WW_TESTS_MEASURE_PROBE_H
#define WW_TESTS_MEASURE_PROBE_H

#include <time.h>

#include "core/base/process.h"

extern const char *probe_program; /* warpwatch; set it first */

typedef struct {
    ww_process process;
    char url[64];
    clockid_t cpu; /* of all its threads */
} probe;

typedef struct {
    double cpu_ms, elapsed_ms;
    int count; /* of whatever the caller times */
} cost;

void probe_start(const char *db_path, probe *server);
void probe_stop(probe *server);

/* `call` follows /api/v1/, and a `body` makes it a POST. */
void probe_call(const probe *server, const char *call, const ww_buf *body);

/* Adds what the call takes to `total`. */
void probe_time(const probe *server, const char *call, const ww_buf *body, cost *total);

/* Resident, since it started. */
double probe_peak_megabytes(const probe *server);

double clock_ms(clockid_t clock);

/* Ends the program with the message, unless `rc` is 0. */
void require(int rc, const ww_err *err);

#endif
