/* Runs to and from JSON, in the format "warpwatch-run/1" (docs/reference/run-document.md). */
#ifndef WW_CORE_RUN_DOCUMENT_H
#define WW_CORE_RUN_DOCUMENT_H

#include "core/run/run.h"

#define WW_RUN_FORMAT "warpwatch-run/1"

/* Appends the one run, or the array of runs, in `document`. An error names the place, such as
 * "results[3].samples_ns[0]". The caller frees `runs` either way. */
int ww_runs_from_json(const json_t *document, ww_runs *runs, ww_err *err);

/* Likewise, but a run may lack its commit, its start and its device, for the caller to add. */
int ww_draft_runs_from_json(const json_t *document, ww_runs *runs, ww_err *err);

json_t *ww_run_to_json(const ww_run *run);
json_t *ww_result_to_json(const ww_result *result);

/* Appends one run, with no line break after it. */
void ww_run_print(const ww_run *run, ww_buf *out);

/* Appends the text of a file: one run by itself, any other number as an array. */
void ww_runs_print(const ww_runs *runs, ww_buf *out);

#endif
