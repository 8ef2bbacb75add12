/* What nvbench's summaries say of one state. */
#ifndef WW_SERVER_FORMATS_NVBENCH_SUMMARIES_H
#define WW_SERVER_FORMATS_NVBENCH_SUMMARIES_H

#include "core/run/run.h"

typedef struct {
    bool on_host;          /* it was timed without a GPU */
    const json_t *sidecar; /* the summary that points to its samples, if any */
} ww_nvbench_timing;

/* Gives the result its times and sizes, or the reason why it has no time. An error is a reader's
 * (core/base/json_fields.h). */
int ww_nvbench_read_summaries(const json_t *state, ww_result *result, ww_nvbench_timing *timing,
                              ww_err *err);

#endif
