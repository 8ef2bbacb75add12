/* A report in the making, for the files of this folder and for server/drive/ab. */
#ifndef WW_SERVER_JUDGE_REPORTS_BUILDER_H
#define WW_SERVER_JUDGE_REPORTS_BUILDER_H

#include "server/judge/analysis/examine.h"
#include "server/judge/reports/report.h"

#define WW_SAME "same"

typedef struct {
    ww_db *db;
    ww_history history;
    size_t series_bound;
    ww_fail_on fail_on;
    bool lacks_history;  /* nothing earlier was measured on the devices that are judged */
    bool undecided;      /* something may hide a regression, so the report does not pass */
    json_t *acceptances; /* the lines of a judged branch, or NULL */
    json_t *report;
} ww_builder;

/* What is judged, and against what. Along main only the first two count. */
typedef struct {
    ww_ids runs, base_runs;
    int64_t main_until;    /* main up to this position shows the noise and the base's level */
    ww_ids branch_runs;    /* of the commits between the base and `runs`, oldest first */
    bool base_runs_only;   /* a series that they lack is unpaired, whatever main has before them */
    bool at_merge_base;    /* the runs hold main's code up to `main_until`, measured or not */
    bool answers_for_base; /* they stem from the base, so what differs is their own doing */
    bool whole_suites;     /* what the base measured and they skip or lack is a change */
    bool trusts_main;      /* both sides are main's, so its confirmed steps between them count */
    double floor;          /* NAN keeps the project's */
} ww_sides;

/* builder.c */

/* Call it within a transaction. End it with ww_builder_finish either way. */
int ww_builder_start(ww_builder *builder, ww_db *db, const ww_fail_on *fail_on, ww_err *err);

/* Returns the report, with its outcome, if `rc` is 0. */
json_t *ww_builder_finish(ww_builder *builder, int rc);

/* Names what is judged, by one of its runs. */
void ww_report_subject(ww_builder *builder, int64_t run);

/* Likewise what it is judged against, where the user chose that. */
void ww_report_given_base(ww_builder *builder, int64_t run);

/* Whether a result of this role can fail a report. */
bool ww_role_can_fail(ww_role role);

/* Appends a copy of `names` to one of the report's lists, and returns it. */
json_t *ww_report_entry(ww_builder *builder, const char *list, json_t *names);

/* Each takes `names`, which describes the series, and leaves it as it is. */
int ww_report_change(ww_builder *builder, const ww_trend *trend, json_t *names,
                     const ww_change *change, ww_err *err);
/* As ww_report_change, for one that an earlier commit raised. */
int ww_report_older_change(ww_builder *builder, const ww_trend *trend, json_t *names,
                           const ww_change *change, ww_err *err);
void ww_report_judged(ww_builder *builder, json_t *names, const char *verdict, double before,
                      double after);
void ww_report_not_judged(ww_builder *builder, json_t *names, const char *reason);

/* For a difference `step` that ww_examine_ends could neither show nor rule out, with the same
 * `first` and `split`. A slowdown that is unclear only because the samples spread is either real
 * or badly measured, so the report does not pass. */
int ww_report_unclear(ww_builder *builder, const ww_trend *trend, size_t first, size_t split,
                      json_t *names, const ww_change *step, ww_err *err);

/* Adds main's regressions that are open and not listed yet. */
int ww_report_open_regressions(ww_builder *builder, ww_err *err);

/* What a change makes of its series: slower, faster or failed. */
const char *ww_verdict_of(const ww_change *change);

/* untimed.c */

/* For a series whose trend has no ok result in the judged runs: says whether it failed, was skipped
 * or was left out. */
int ww_report_untimed(ww_builder *builder, const ww_trend *trend, json_t *names,
                      const ww_sides *sides, ww_err *err);

/* choose.c */

/* The commit that a user means. Only with `measured` must it have a run. */
int ww_choose_commit(const ww_history *history, const ww_revision *revision, bool measured,
                     int64_t *commit, ww_err *err);

/* The commit's newest run that is not excluded, preferably a clean one; 0 if it has none. */
int64_t ww_choose_newest_run(const ww_history *history, int64_t commit);

/* The run to judge when the user names none: the one stored last. Main's commits arrive in any
 * order, so for one of those it is a run of the commit `checked_out` (a hash, or NULL) if main has
 * one, and else of the last commit of main on that device. Clocks can be wrong, so no date counts.
 */
int64_t ww_choose_default_run(const ww_history *history, const char *checked_out);

/* The pull request's run that was stored last. */
int ww_choose_pull_request(const ww_history *history, const char *name, int64_t *run, ww_err *err);

/* Appends `run` with its shards and reruns, on every device. */
void ww_choose_runs_like(const ww_history *history, int64_t run, ww_ids *runs);

/* Appends, for each device and set of labels of `runs`, main's runs at the last measured position
 * up to `last`. */
void ww_choose_main_runs(const ww_history *history, const ww_ids *runs, int64_t last,
                         ww_ids *chosen);

/* Appends the series that have a result in either list of runs, in the order of their names. */
int ww_choose_series(ww_db *db, const ww_ids *runs, const ww_ids *more_runs, ww_ids *series,
                     ww_err *err);

/* shards.c */

/* Fails, naming the shards that are missing, unless those among a commit's `runs` add up. */
int ww_require_all_shards(const ww_builder *builder, const ww_ids *runs, ww_err *err);

/* along_main.c */

/* Lists what the commit of the runs, which is main's, raises or confirms, and the regressions that
 * are still open in what their programs measure. */
int ww_judge_along_main(ww_builder *builder, const ww_sides *sides, ww_err *err);

/* hindsight.c: `base` is the merge base's position, and `on_main` the series' stored changes. */

/* Takes main's last commits up to `base` out of the trend if they look like a step there, but main
 * has since shown them to be a spike. */
void ww_drop_spike_at_base(ww_trend *trend, int64_t base, const ww_changes *on_main);

/* Whether main made a like change between its measurements on either side of `base`, and so perhaps
 * before the branch left it. */
bool ww_may_be_inherited(const ww_trend *trend, int64_t base, const ww_changes *on_main,
                         const ww_change *change);

/* software.c */

/* What main shows about the driver and toolkit under which a branch was measured. */
typedef enum {
    WW_SOFTWARE_AS_AT_BASE, /* or another toolkit alone, which the branch may have brought */
    WW_SOFTWARE_ALLOWED_FOR,
    WW_SOFTWARE_UNTRIED, /* another driver, whose effect main does not show */
} ww_software;

/* If main has been measured under the software of the trend's newest result, scales the other
 * results by the steps that this software caused on main. `base` is the index of the base's ok
 * commit, `fork` where the branch left main, and `on_main` the series' stored changes. */
ww_software ww_allow_for_software(ww_trend *trend, size_t base, int64_t fork,
                                  const ww_changes *on_main);

/* summary.c */

/* Adds "benchmarks", "largest_changes", "added" and "removed" to the report. Each list has the runs
 * of its nearest commit first, and a series counts with the first commit that has it. */
int ww_report_summary(ww_builder *builder, const ww_ids *before, const ww_ids *after, ww_err *err);

/* against_base.c */

int ww_judge_against_base(ww_builder *builder, const ww_sides *sides, ww_err *err);
void ww_sides_free(ww_sides *sides);

#endif
