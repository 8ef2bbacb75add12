/* Stored runs, read back as the documents that they came from. */
#ifndef WW_SERVER_STORE_EXPORT_H
#define WW_SERVER_STORE_EXPORT_H

#include "core/db/db.h"

/* A zeroed filter lets everything through. */
typedef struct {
    const char *benchmark; /* a pattern, as for GLOB */
    const char *policy;
    const char *axes; /* a JSON object of the values that the axes must have */
} ww_result_filter;

typedef enum {
    WW_WITH_SAMPLES,
    WW_WITH_SUMMARIES, /* as for a pruned run, and without ancestors, which is quicker */
    WW_RUN_DETAIL_COUNT,
} ww_run_detail;

extern const char *const ww_run_detail_names[WW_RUN_DETAIL_COUNT];

/* Fills the zeroed `run` from a row, with the results that pass the filter. The caller frees it
 * either way. */
int ww_db_load_run(ww_db *db, int64_t id, const ww_result_filter *filter, ww_run_detail detail,
                   ww_run *run, bool *excluded, ww_err *err);

/* Appends the names of the axes that those results of these runs have, in alphabetical order. */
int ww_db_axis_names(ww_db *db, const ww_ids *runs, const ww_result_filter *filter,
                     ww_strings *names, ww_err *err);

#endif
