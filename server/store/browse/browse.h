/* What the dashboard reads, as the JSON that the OpenAPI file describes. Call these functions
 * within a transaction that has nothing left to analyse. Each returns NULL on failure. A device or
 * a state that does not exist has empty lists. */
#ifndef WW_SERVER_STORE_BROWSE_BROWSE_H
#define WW_SERVER_STORE_BROWSE_BROWSE_H

#include "server/store/changes.h"
#include "server/store/lists.h"

/* A state on a device. */
typedef struct {
    const char *device, *benchmark;
    const char *axes;   /* canonical JSON */
    const char *metric; /* NULL, or one that the state lacks, means its main metric */
} ww_state_key;

/* browse/catalog.c: what there is to look at. A search is words, all of which must occur. */

/* {devices, policies, axes, has_history, forge} */
json_t *ww_db_describe_project(ww_db *db, ww_err *err);

/* An array of those with results, each with its last run and the numbers of its open changes. */
json_t *ww_db_list_devices(ww_db *db, ww_err *err);

/* {states, more}, in the order in which they were first stored, which is their suite's own. NULL
 * stands for any device or benchmark. */
json_t *ww_db_list_states(ww_db *db, const char *device, const char *benchmark, const char *search,
                          ww_page page, ww_err *err);

/* {benchmarks, more} */
json_t *ww_db_list_benchmarks(ww_db *db, const char *device, ww_page page, ww_err *err);

/* browse/groups.c */

typedef struct {
    const char *device, *search;
    const char *kind, *state, *direction, *confidence, *cause;
    int64_t commit; /* 0 for any */
    bool newest_first;
    int members; /* how many of a group's changes are listed, the worst first */
    ww_page page;
} ww_group_query;

/* {groups, more}: the changes that pass the filter, by commit and cause. */
json_t *ww_db_list_change_groups(ww_db *db, const ww_group_query *query, ww_err *err);

/* browse/trend.c */

/* Commits are ids, 0 for none; one that is not on main counts as none. */
typedef struct {
    ww_state_key state;
    int most_commits; /* the newest of the range are kept */
    int64_t from, to;
    int64_t around;     /* ends the range half of most_commits later */
    const char *branch; /* one of the answer's `branches`, to lay over main */
} ww_trend_query;

/* Every policy of one state on one device, in one metric. */
json_t *ww_db_describe_trend(ww_db *db, const ww_trend_query *query, ww_err *err);

/* browse/policies.c */

/* {run, states, policy_params, more} and the metric: every policy of the states that have the
 * values of `key->axes`. A commit of 0 is the newest of main that has the benchmark, or else that
 * of its newest run; a state that this one lacks then comes from a recent older run. */
json_t *ww_db_describe_policies(ww_db *db, const ww_state_key *key, int64_t commit, ww_page page,
                                ww_err *err);

/* browse/commits.c */

/* Fills the empty list `commits` with those that `name` can mean. A whole hash means that commit,
 * and the main branch's name its newest measured one. Any other name means the newest measured
 * commit of each branch or pull request so called ("21", "#21" or "pull request 21"), and each
 * commit whose hash begins with it. */
int ww_db_match_commits(ww_db *db, const char *name, ww_ids *commits, ww_err *err);

/* {commits, more}: the measured ones, newest first. Unless `name` is NULL, only those that it can
 * mean. */
json_t *ww_db_list_commits(ww_db *db, const char *name, const char *search, ww_page page,
                           ww_err *err);

/* Its runs, failed results and notes, and the measured commits of main around it. Those were
 * measured on `device` or, for NULL, on any device that measured this commit. */
json_t *ww_db_describe_commit(ww_db *db, int64_t commit, const char *device, ww_err *err);

/* browse/results.c */

/* A row of the table result. A run of 0 means that there is none. */
typedef struct {
    int64_t series, run;
} ww_result_key;

/* The result in the run with this uid or, for NULL, in the commit's newest run, which is one of
 * main or at least a clean one if possible. */
int ww_db_find_result(ww_db *db, const ww_state_key *state, const char *policy, int64_t commit,
                      const char *run_uid, ww_result_key *found, ww_err *err);

/* Likewise, at the newest commit of main up to `commit` that measured the series. */
int ww_db_find_nearest_result(ww_db *db, const ww_state_key *state, const char *policy,
                              int64_t commit, ww_result_key *found, ww_err *err);

/* The results that a change compares. For an outpaced default, `before` is the better policy's. */
int ww_db_find_sides(ww_db *db, const char *change_id, ww_result_key *before, ww_result_key *after,
                     ww_err *err);

/* The keys of ww_db_describe_result, with its run, its statistics and its sorted samples, which are
 * thinned evenly to at most `most_samples`. JSON null for a run of 0. */
json_t *ww_db_describe_in_full(ww_db *db, ww_result_key result, size_t most_samples, ww_err *err);

#endif
