/* The verdicts of `check` and `compare`, as JSON (docs/reference/commands.md). Whatever shows a
 * report works from that JSON alone. Each function brings the analysis up to date, and returns NULL
 * on failure.
 */
#ifndef WW_SERVER_JUDGE_REPORTS_REPORT_H
#define WW_SERVER_JUDGE_REPORTS_REPORT_H

#include "server/store/changes.h"
#include "server/store/scratch.h"

/* A commit as a user named it. */
typedef struct {
    const char *name; /* a hash or a unique prefix of one; NULL for none */
    const char *sha;  /* what git makes of the name, if anything */
} ww_revision;

/* A report fails on what is confirmed, for the worse and open. These widen or narrow that. */
typedef struct {
    bool provisional, outpaced;
    bool open;     /* a branch also fails on what is open on main */
    bool only_new; /* main does not fail on what earlier commits raised */
} ww_fail_on;

/* Adds a list such as "provisional,outpaced". */
int ww_parse_fail_on(const char *list, ww_fail_on *fail_on, ww_err *err);

/* That list, for the caller to free; NULL if it is empty. */
char *ww_format_fail_on(const ww_fail_on *fail_on);

typedef struct {
    ww_revision commit;  /* by default that of the run stored last */
    const ww_runs *runs; /* judged instead of a stored commit, and not stored */
    ww_revision base;    /* by default the merge base, or for main the history before it */
    ww_fail_on fail_on;
    ww_scratch_limits limits; /* on judging `runs` */
    const char *checked_out;  /* the user's HEAD, which helps to choose the default; or NULL */
    /* Instead of `commit` or `runs`: the ids of one job's stored runs. The verdict then answers
     * only for the devices and labels that they measured. */
    ww_strings run_ids;
    const char *pull_request; /* instead of any of those: judges its run that was stored last */
    bool partial; /* missing shards are no error, but the report's "problems", and it cannot pass */
} ww_check_request;

json_t *ww_check(ww_db *db, const ww_check_request *request, ww_err *err);

typedef struct {
    ww_fail_on fail_on;
    double floor;      /* a fraction that replaces the project's floors; NAN keeps them */
    bool nearest_base; /* a series that main's base commit lacks uses its last result before it */
} ww_compare_options;

json_t *ww_compare_commits(ww_db *db, const ww_revision *base, const ww_revision *commit,
                           const ww_compare_options *options, ww_err *err);

/* Needs no database. It rewrites the runs' ids and ancestry, and the name of a lone device. */
json_t *ww_compare_runs(ww_runs *base, ww_runs *runs, const ww_compare_options *options,
                        ww_err *err);

/* An array of main's changes, or of those at `commit` if it has a name; it must then be a measured
 * commit of main. `enough_data` becomes whether main has two measured commits. */
json_t *ww_list_changes(ww_db *db, const ww_revision *commit, const ww_change_filter *filter,
                        bool *enough_data, ww_err *err);

/* An array of the flaky series. */
json_t *ww_list_flaky(ww_db *db, ww_err *err);

/* Values of the "reason" of a series that was not judged. The last two are followed by a size. */
#define WW_NO_BASE "not enough data: no earlier time to compare with"
#define WW_NOISE_UNKNOWN "not enough data: its noise is unknown"
#define WW_TOO_NOISY "not enough data: too noisy to tell"

/* Ends the reason of a series that keeps its report from passing. */
#define WW_TOO_SLOW_TO_PASS ", and too slow to pass; measure again"

/* The values of a report's "outcome". */
#define WW_OUTCOME_PASS "pass"
#define WW_OUTCOME_REGRESSION "regression"
#define WW_OUTCOME_NOTHING "nothing_to_compare"

#endif
