/* Keeps the stored changes in step with the stored results. */
#ifndef WW_SERVER_JUDGE_ANALYSIS_ANALYSE_H
#define WW_SERVER_JUDGE_ANALYSIS_ANALYSE_H

#include "core/db/db.h"

/* Works off the queue, all or nothing; call it before reading changes or the main trend. With
 * nothing pending it costs one query and writes nothing. */
int ww_analyse(ww_db *db, ww_err *err);

/* Begins a transaction that reads the database with nothing pending. */
int ww_begin_analysed_read(ww_db *db, ww_err *err);

/* Ends that transaction and passes on what was read, which is NULL after a failure. */
json_t *ww_end_read(ww_db *db, json_t *read, ww_err *err);

/* The number of series that the detector reckons with. It is rounded up, since every series must be
 * judged again when it changes. */
int64_t ww_series_bound(int64_t series_count);

#endif
