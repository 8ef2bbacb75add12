/* A run in memory: what the harness produces, importers fill and the store keeps. It mirrors the
 * run document (docs/reference/run-document.md). A run owns every string and JSON value in it.
 * NULL, and 0 for a number, mean "not given" unless a comment says otherwise. */
#ifndef WW_CORE_RUN_RUN_H
#define WW_CORE_RUN_RUN_H

#include <jansson.h>

#include <warpwatch/role.h>

#include "core/base/text.h"
#include "core/run/stats.h"

#define WW_DEFAULT_POLICY "default"
#define WW_UNKNOWN_COMMIT "unknown"

/* From a femtosecond to thirty years: sums of squares and ratios of such times stay finite. */
#define WW_MIN_TIME_NS 1e-6
#define WW_MAX_TIME_NS 1e18

enum {
    WW_MAX_ANCESTORS = 1000,
    WW_MAX_AXES = 64,
    WW_MAX_NAME = 4096, /* bytes in a name, an axis value or a hash */
};

typedef enum {
    WW_STATUS_OK,
    WW_STATUS_SKIPPED,
    WW_STATUS_WRONG,
    WW_STATUS_CRASHED,
    WW_STATUS_TIMEOUT,
    WW_STATUS_COUNT,
} ww_status;

extern const char *const ww_status_names[WW_STATUS_COUNT];
extern const char *const ww_role_names[WW_ROLE_COUNT];

typedef struct {
    char *benchmark;
    json_t *axes; /* an object of strings; never NULL */
    char *policy;
    json_t *policy_params;
    ww_role role;
    char *code_hash;
    json_t *kernels; /* what it launched, as in the document; see core/run/kernels.h */
    ww_status status;
    char *message;
    int64_t bytes; /* read plus written by one launch */
    int64_t items; /* handled by one launch */
    double sm_clock_mhz;
    char *stop_reason;
    int64_t throttled_samples;
    struct {
        double *at;
        size_t count;
    } samples_ns;
    struct {
        size_t *at;
        size_t count;
    } round_sizes;      /* they add up to the number of samples; none means one round */
    ww_summary summary; /* of the time, in ns; only for an ok result without samples */
    json_t *metrics;    /* those besides the time, as in the document; see core/run/metric.h */
    json_t *extra;      /* keys that this version does not know */
} ww_result;

typedef struct {
    char *sha;
    char *branch;
    char *time; /* as ww_run.started_at */
    char *subject;
    ww_strings ancestors; /* the first-parent chain, nearest first; for a pull request that was
                           * built as a merge, that of the merge */
    bool dirty;
    char *pull_request; /* its number or name; such a run is never main's */
    char *default_branch;
    ww_strings base_commits; /* the merge base with the target branch, and then its ancestors */
    char *repository, *root; /* its name, and the first commit of its history */
    json_t *accepts;         /* as core/run/accept.h describes, or NULL */
} ww_commit;

/* A run's part of a suite. The count is 0 for a run that is no shard. */
typedef struct {
    int index, count;
    char *suite;     /* equal for shards that were cut from the same states */
    bool unfinished; /* it ended early, so it does not stand for its part */
} ww_shard;

typedef struct {
    char *id;
    char *started_at; /* UTC, as 2026-03-01T02:00:00Z */
    ww_commit commit;
    struct {
        char *name, *kind, *uuid, *driver;
    } device;
    json_t *environment;
    ww_shard shard;
    struct {
        ww_result *at;
        size_t count;
    } results;
    json_t *machine_code; /* of their kernels, by code_hash; the run is the same without it */
    json_t *extra;        /* keys that this version does not know */
    json_t *decisions;    /* what an export says beyond the measurement; no part of its identity */
} ww_run;

typedef struct {
    ww_run *at;
    size_t count;
} ww_runs;

bool ww_runs_have_decisions(const ww_runs *runs);

/* Gives a run that begins now a random id and its start time. */
void ww_run_start(ww_run *run);

/* Checks a run from any source against the rules of the run document: required names, limits,
 * positive times, and one result for each series. An error names the place in the document. */
int ww_run_check(const ww_run *run, ww_err *err);

/* The checks of ww_run_check that concern a single result. */
int ww_result_check(const ww_result *result, ww_err *err);

/* Sets the device's name, which may be NULL. No-break spaces become plain ones and spaces at the
 * ends are dropped, so that a name copied from a web page or a spreadsheet is the same device. */
void ww_run_name_device(ww_run *run, const char *name);

/* Adds each AXIS=VALUE of an option, such as "--label", to the object `axes`. */
int ww_axes_parse(const char *option, const ww_strings *texts, json_t *axes, ww_err *err);

/* Appends the labels to the name of the shard's suite, so that shards with different labels are not
 * added up. */
void ww_shard_add_labels(ww_shard *shard, const json_t *labels);

/* Whether the run was converted from another program's file. Its start time and the details of its
 * commit are then the importer's guesses, so only its id identifies it. */
bool ww_run_is_converted(const ww_run *run);

/* The name of the program that measured the run: `source.name`, or else the file name in
 * `source.program`. NULL if it has neither. The run owns the text. */
const char *ww_run_program(const ww_run *run);

/* Removes the program's name, so that the run pairs with that of a program with another name. */
void ww_run_forget_program(ww_run *run);

/* A path without its folders, which Windows separates by backslashes. */
const char *ww_program_file_name(const char *path);

/* Whether the name is all 40 or 64 digits of a hash, as git prints it. */
bool ww_is_full_hash(const char *name);

/* Whether the name may abbreviate a hash: it has at least seven hexadecimal digits, in any case. A
 * shorter name may well be a tag. */
bool ww_is_short_hash(const char *name);

/* Whether `name` is such an abbreviation of `sha`, which may be NULL. */
bool ww_abbreviates(const char *name, const char *sha);

/* Refuses what is left of a hash that a spreadsheet took for a number, such as "1.23E+06". */
int ww_check_commit_name(const char *name, ww_err *err);

ww_commit ww_commit_copy(const ww_commit *commit);

/* The statistics of the samples of the time, or else the summary that the source gave. All are
 * unknown unless the status is ok. */
ww_summary ww_result_summary(const ww_result *result);

/* Appends the runs of `from`, which is left empty. */
void ww_runs_move(ww_runs *from, ww_runs *to);

/* Each of these accepts a zeroed value, and leaves its argument zeroed. */
void ww_result_free(ww_result *result);
void ww_commit_free(ww_commit *commit);
void ww_run_free(ww_run *run);
void ww_runs_free(ww_runs *runs);

/* The run's "source" object, which says how it was made; NULL if it has none. */
static inline json_t *ww_run_source(const ww_run *run)
{
    return json_object_get(run->extra, "source");
}

#endif
