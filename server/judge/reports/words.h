/* The phrases that every form of a report shares. They take the JSON of series and changes. */
#ifndef WW_SERVER_JUDGE_REPORTS_WORDS_H
#define WW_SERVER_JUDGE_REPORTS_WORDS_H

#include "core/base/json.h"

/* Appends a phrase about a series or a change. */
typedef void ww_word_function(const json_t *entry, ww_buf *out);

/* The first digits of a hash; any other name stays whole. */
void ww_word_hash(const char *sha, ww_buf *out);

/* "Elements=65536 T=I32" */
void ww_word_axes(const json_t *series, ww_buf *out);

/* The name of its metric, or nothing for the time. */
void ww_word_metric(const json_t *series, ww_buf *out);

/* The value under `key` in the entry's unit, such as "59.10 µs"; nothing if it is null. */
void ww_word_quantity(const json_t *entry, const char *key, ww_buf *out);

/* Its metric, benchmark and axes: "peak_memory of decode Batch=8". */
void ww_word_measured(const json_t *series, ww_buf *out);

/* All that names a series, in one line that the caller frees. */
char *ww_series_name(const json_t *series);

/* "+12.3%", "from 0", or the status of a failure. */
void ww_word_size(const json_t *change, ww_buf *out);

/* What lies behind a change: the better policy, a failure's message, and what differs. */
void ww_word_detail(const json_t *change, ww_buf *out);

/* "9f2c1ab0 (or another of the 12 commits after 77ab0123)" */
void ww_word_range(const json_t *change, ww_buf *out);

/* The magnitude of its fraction. A change that has none, as from 0, is larger than any that has. */
double ww_change_size(const json_t *change);

/* Such a change fails no report. */
bool ww_is_peer_or_ceiling(const json_t *change);

/* Whether a change in a report was raised by an earlier commit. */
bool ww_is_older_change(const json_t *change);

#endif
