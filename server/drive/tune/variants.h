/* The variants of a search, and what is known of each. Everything that is learnt is an event, which
 * goes to the progress (progress.h) and changes the variants just as another job's event does. */
#ifndef WW_SERVER_DRIVE_TUNE_VARIANTS_H
#define WW_SERVER_DRIVE_TUNE_VARIANTS_H

#include "core/tune/search.h"
#include "server/drive/tune/progress.h"
#include "server/drive/tune/space.h"
#include "server/drive/variant/build.h"

typedef enum {
    WW_VARIANT_UNTRIED,
    WW_VARIANT_TIMED,
    WW_VARIANT_DUPLICATE,
    WW_VARIANT_BUILD_FAILED, /* this and the rest are failures */
    WW_VARIANT_SKIPPED,
    WW_VARIANT_WRONG,
    WW_VARIANT_CRASHED,
    WW_VARIANT_TIMEOUT,
    WW_VARIANT_CHECK_FAILED,
    WW_VARIANT_OUTCOMES,
} ww_variant_outcome;

extern const char *const ww_variant_outcome_names[WW_VARIANT_OUTCOMES];

typedef struct {
    json_t *macros; /* NULL for the baseline */
    ww_variant_outcome outcome;
    char *message;   /* of a failure */
    size_t original; /* of a duplicate */
    bool is_own;     /* this job has tried it */
    bool is_checked;
    ww_build build; /* open while it may be needed */
} ww_variant;

/* It must not be moved. `at` and the search's candidates have the same indexes. The timings there
 * are relative to the baseline of the job that took them, so that jobs on different cards can be
 * compared. */
typedef struct {
    ww_space space;
    ww_search search;
    ww_variant *at;
    size_t count;
    json_t *by_code; /* the index of the first that had each fingerprint */
    ww_tune_progress progress;
    const char *check; /* a failure of any other check does not count */
} ww_variants;

/* Begins with the baseline alone, at WW_PRESENT. */
void ww_variants_start(ww_variants *variants, const ww_ranges *ranges, ww_shard shard,
                       uint64_t seed);

/* Once the baseline has shown how many there are. */
void ww_variants_set_states(ww_variants *variants, size_t count);

/* Sets `index` to that of the variant, which is added unless it is there. */
int ww_variants_add(ww_variants *variants, const json_t *macros, size_t *index, ww_err *err);

/* Adds one that is new, near the best or else anywhere. False if there is none left. */
bool ww_variants_propose(ww_variants *variants, bool anywhere);

/* Each records an event. `codes` is an array of fingerprints, or NULL. */
int ww_variants_timed(ww_variants *variants, size_t index, const double *differences, json_t *codes,
                      ww_err *err);
int ww_variants_duplicate(ww_variants *variants, size_t index, size_t original, ww_err *err);
int ww_variants_failed(ww_variants *variants, size_t index, ww_variant_outcome outcome,
                       const char *message, ww_err *err);

/* Applies what other jobs have recorded. */
void ww_variants_catch_up(ww_variants *variants);

/* How many besides the baseline have an outcome from `first` to `last`. */
size_t ww_variants_count(const ww_variants *variants, ww_variant_outcome first,
                         ww_variant_outcome last);

/* How many besides the baseline have any outcome. */
size_t ww_variants_tried(const ww_variants *variants);

/* The caller closes the progress. */
void ww_variants_free(ww_variants *variants);

#endif
