/* Stored changes and their triage. They are current after ww_analyse (server/analysis/). */
#ifndef WW_SERVER_STORE_CHANGES_H
#define WW_SERVER_STORE_CHANGES_H

#include "core/db/db.h"

typedef enum {
    WW_CHANGE_STEP,
    WW_CHANGE_FAILURE,
    WW_CHANGE_OUTPACED,
    WW_CHANGE_MISSING,
    WW_CHANGE_KIND_COUNT,
} ww_change_kind;

extern const char *const ww_change_kind_names[WW_CHANGE_KIND_COUNT];

typedef enum {
    WW_CAUSE_NOT_FOUND_YET,
    WW_CAUSE_POLICY,
    WW_CAUSE_CODE,
    WW_CAUSE_WORK,
    WW_CAUSE_ENVIRONMENT,
    WW_CAUSE_UNKNOWN,
    WW_CAUSE_COUNT,
} ww_cause;

extern const char *const ww_cause_names[WW_CAUSE_COUNT];

enum {
    WW_CHANGE_ID_SIZE = 17
};

/* As in the table change. An id of 0 means none, and a figure of NAN unknown. */
typedef struct {
    char id[WW_CHANGE_ID_SIZE];
    ww_change_kind kind;
    bool worse, confirmed, gradual, new_card, withdrawn, tail;
    int64_t previous_run, run, fixed_run, rival;
    double before, after, noise;
    ww_status status; /* of a failure */
    ww_cause cause;
    /* Whether it is acknowledged or ignored, and its values and run at that moment. */
    bool triaged;
    double seen_before, seen_after;
    int64_t seen_run;
} ww_change;

typedef struct {
    ww_change *at;
    size_t count;
} ww_changes;

/* Appends all of a series' changes, the withdrawn ones too. */
int ww_db_load_changes(ww_db *db, int64_t series, ww_changes *changes, ww_err *err);

/* `cause` is {cause, policy_diff, kernel_diff, work_diff, environment_diff}. */
int ww_db_save_change(ww_db *db, int64_t series, const ww_change *change, const json_t *cause,
                      ww_err *err);

typedef struct {
    int64_t series, run;
} ww_open_regression;

typedef struct {
    ww_open_regression *at;
    size_t count;
} ww_open_regressions;

/* Appends the changes for the worse that are neither fixed nor triaged, in the order of their
 * series. */
int ww_db_find_open_regressions(ww_db *db, ww_open_regressions *found, ww_err *err);

/* A zeroed filter lets everything through. */
typedef struct {
    const char *id;                 /* a prefix */
    const char *commit;             /* a prefix of the hash */
    const char *benchmark, *metric; /* GLOB patterns */
    const char *device;             /* a part of the name, in any case */
    const char *policy, *kind, *state, *direction, *confidence;
    struct {
        const char *device, *benchmark, *axes; /* the axes as canonical JSON */
    } exactly;
    int64_t series;
    int64_t up_to; /* a commit of main: only the changes that came with it or before */
    int64_t limit, offset;
} ww_change_filter;

/* A misspelt value must not pass for one that matches nothing. Listing checks this too. */
int ww_change_filter_check(const ww_change_filter *filter, ww_err *err);

/* An array of objects with the keys of `changes --json`, newest commit first. */
json_t *ww_db_list_changes(ww_db *db, const ww_change_filter *filter, ww_err *err);

/* NULL keeps the note or link that is there, and "" removes it. */
typedef struct {
    const char *state; /* open, acknowledged or ignored; NULL keeps the state */
    const char *note, *link;
    ww_strings replaces; /* unless it is empty, the only notes and links that may be replaced */
} ww_triage;

int ww_triage_check(const ww_triage *triage, ww_err *err);

int ww_db_triage(ww_db *db, const char *change_id, const ww_triage *triage, ww_err *err);

/* {state, note, link, triaged_by} */
json_t *ww_db_describe_triage(ww_db *db, const char *change_id, ww_err *err);

#endif
