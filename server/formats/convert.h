/* What the importers of other programs' files have in common. */
#ifndef WW_SERVER_FORMATS_CONVERT_H
#define WW_SERVER_FORMATS_CONVERT_H

#include "core/run/metric.h"

/* An ok result under the default policy, with no axes and no time yet. */
ww_result ww_result_named(const char *benchmark);

/* Gives a result that has no time its status and the reason. */
void ww_result_untimed(ww_result *result, ww_status status, const char *reason);

/* As `crashed`, unless the message says that memory ran out. A state that is too large for the GPU
 * is `skipped`, as in the harness. */
void ww_result_failed(ww_result *result, const char *message);

/* Adds a program's own counter as a metric that is not judged. Takes `values`, which is a number or
 * an array of samples. */
void ww_add_counter(ww_result *result, const char *name, json_t *values, const char *unit);

/* For each result of the run, whether another has the same state and policy. The caller frees it.
 */
bool *ww_find_shared_series(const ww_run *run);

/* Sets a key of the run's "source", and takes the value. NULL sets nothing. */
void ww_note_source(ww_run *run, const char *key, json_t *value);

/* Keeps a figure among the result's further keys, if it is finite. */
void ww_note_figure(ww_result *result, const char *key, double value);

/* Adds the members of a JSON object, given as text or NULL, to `axes`. */
int ww_add_axes_in_json(const char *text, json_t *axes, ww_err *err);

/* Sets `key` of `to` to the same key of `from`, if that has one. */
void ww_copy_member(json_t *to, const json_t *from, const char *key);

/* Moves `text` past its first line, and returns that line for the caller to free. */
char *ww_take_line(const char **text);

/* The pieces between any number of the `separators`. */
ww_strings ww_split_words(const char *line, const char *separators);

/* The length of the NaN or infinity, in any writer's spelling, that begins `text`; else 0. */
size_t ww_non_finite_length(const char *text);

/* Reads a number, also from a string. It is NAN if it is absent, null or not finite. An error is a
 * reader's (core/base/json_fields.h). */
int ww_read_figure(const json_t *value, double *figure, ww_err *err);

/* Likewise reads a key that is not worth refusing a file for. Anything unreadable is NAN. */
double ww_member_figure(const json_t *object, const char *key);

/* Multiplies by a power of ten as on paper: 1.1 µs is 1100 ns, not 1100.0000000000002. */
double ww_shift_decimal(double value, int places);

/* The nearest whole number; 0, for "not given", where that is no positive count. */
int64_t ww_count_near(double value);

#endif
