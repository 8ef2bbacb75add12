/* The sentences with which a report begins and ends. */
#ifndef WW_SERVER_JUDGE_REPORTS_HEADLINE_H
#define WW_SERVER_JUDGE_REPORTS_HEADLINE_H

#include "core/base/json.h"

/* What a report judged, and against what. */
void ww_word_subject(const json_t *report, ww_buf *out);

/* The outcome, and how many series met which fate. */
void ww_word_outcome(const json_t *report, ww_buf *out);

/* Whether the report is of two files, between which lies no known range of commits. */
bool ww_compares_files(const json_t *report);

/* Likewise of two commands, by `ab`. */
bool ww_compares_commands(const json_t *report);

#endif
