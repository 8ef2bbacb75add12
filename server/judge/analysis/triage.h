/* Records what people have decided about changes. */
#ifndef WW_SERVER_JUDGE_ANALYSIS_TRIAGE_H
#define WW_SERVER_JUDGE_ANALYSIS_TRIAGE_H

#include "server/store/changes.h"

/* Triages the changes whose ids begin with one of `ids`, and all that came with the commit whose
 * hash begins with `commit` unless that is NULL. Each prefix must name exactly one; otherwise
 * nothing is recorded. Returns the changes as they now stand. */
json_t *ww_triage_changes(ww_db *db, const ww_strings *ids, const char *commit,
                          const ww_triage *triage, ww_err *err);

#endif
