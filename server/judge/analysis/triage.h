/* Records what people have decided about changes. */
#ifndef WW_SERVER_JUDGE_ANALYSIS_TRIAGE_H
#define WW_SERVER_JUDGE_ANALYSIS_TRIAGE_H

#include "server/store/changes.h"

/* Each hash or id may be cut short, and must name exactly one. NULL chooses nothing. */
typedef struct {
    ww_strings ids;
    const char *commit; /* the changes that came with it */
    const char *up_to;  /* those that came with it or before, and that the triage would change */
} ww_triage_choice;

/* Triages all that are chosen or, after an error, none. Returns the changes as they now stand. */
json_t *ww_triage_changes(ww_db *db, const ww_triage_choice *choice, const ww_triage *triage,
                          ww_err *err);

#endif
