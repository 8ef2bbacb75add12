/* What Google Benchmark says of the machine and the moment. */
#ifndef WW_SERVER_FORMATS_GBENCH_CONTEXT_H
#define WW_SERVER_FORMATS_GBENCH_CONTEXT_H

#include "core/run/run.h"

/* Gives the run its device and environment, and its start if the date can be read. */
void ww_gbench_read_context(const json_t *context, ww_run *run);

#endif
