/* Finds where the time of one series moved. These are plain functions over arrays: they know
 * nothing of commits' names or of the store. docs/detection.md explains the method. */
#ifndef WW_SERVER_JUDGE_DETECT_DETECT_H
#define WW_SERVER_JUDGE_DETECT_DETECT_H

#include <stdbool.h>
#include <stddef.h>

/* What is known about the code and parameters behind a result, compared with the result before. */
typedef enum {
    WW_CODE_UNKNOWN,
    WW_CODE_SAME,
    WW_CODE_CHANGED,
} ww_code_evidence;

/* One result. Points come in the order of their commits, and the reruns of a commit lie together.
 * Deviations are fractions of the time, and NAN where they are unknown. */
typedef struct {
    size_t commit;         /* equal for reruns */
    double level;          /* the natural logarithm of the time; higher is worse */
    double spread;         /* the deviation of its samples */
    double round_error;    /* the standard error of the level, by its rounds */
    double fastest;        /* the level of its fastest sample, or NAN */
    double sampling_error; /* the standard error of the level, by its samples or its rounds */
    int card;              /* equal for the results of one card */
    ww_code_evidence code;
    bool same_kernels; /* all that it launches is known, and is as at the point before */
    /* It repeats the commit of the point before, but on another day or under another driver or
     * toolkit, so a step may lie between the two. */
    bool new_conditions;
    /* How many of the results that were measured with it jumped at this commit, and of how
     * many. Both are 0 where that is unknown. */
    int jumps_in_run, run_size;
} ww_point;

typedef struct {
    double floor;        /* the smallest change worth reporting, as a fraction */
    size_t series_count; /* how many series are watched, each with its chance of a false alarm */
    bool may_be_exact;   /* equal values mean no noise; a timer's may merely be too coarse */
} ww_sensitivity;

typedef struct {
    size_t previous; /* the last point without it */
    size_t first;    /* the first point with all of it: previous + 1, unless it came gradually */
    double before, after; /* levels */
    double noise;         /* the deviation of one run's level */
    bool confirmed;
} ww_step;

/* How often a series jumped far beyond its noise and came back, with no new code to explain it. */
typedef struct {
    size_t excursions;
    double largest; /* a difference of levels */
    bool flaky;
} ww_flakiness;

typedef struct {
    ww_step *at;
    size_t count;
    ww_flakiness flakiness;
} ww_steps;

/* The steps in order; the caller frees `at`. The work grows with the square of `count` or faster,
 * so long histories are examined in windows. */
ww_steps ww_find_steps(const ww_point *points, size_t count, const ww_sensitivity *sensitivity);

/* False where neither samples nor history show the noise, so that only a vast step is found. */
bool ww_noise_is_known(const ww_point *points, size_t count);

enum {
    /* This many runs settle a difference: if their evidence does not confirm it, it is dropped. */
    WW_DECIDING_RUNS = 6,
    /* A step of a flaky series, or on an unsteady machine, can stay provisional for this many. */
    WW_LONGEST_TRIAL = 24,
    WW_FLAKY_EXCURSIONS = 3,
};

/* The least noise to assume, however well the times agree. */
double ww_timer_noise(double floor);

/* Nobody would call this fraction "no change", however noisy the series. */
#define WW_LARGE_DIFFERENCE 0.05

typedef enum {
    WW_VERDICT_UNKNOWN, /* the noise is unknown, or hides a large difference */
    WW_VERDICT_SAME,
    WW_VERDICT_PROVISIONAL,
    WW_VERDICT_CONFIRMED,
} ww_verdict;

typedef struct {
    ww_verdict verdict;
    double before, after, noise; /* as in a step */
} ww_difference;

/* Compares the level at which points[0..split) end with the level at which the rest end, as for a
 * branch that leaves a history. Neither part is empty. */
ww_difference ww_compare_ends(const ww_point *points, size_t split, size_t count,
                              const ww_sensitivity *sensitivity);

/* A stretch of points over which a rival was faster. */
typedef struct {
    size_t first, end;
    double lead; /* the difference of the levels, in the newest part of the stretch */
    bool confirmed;
} ww_lead;

typedef struct {
    ww_lead *at;
    size_t count;
} ww_leads;

/* `rivals[i]` was measured beside `points[i]`. The caller frees `at`. */
ww_leads ww_find_leads(const ww_point *points, const ww_point *rivals, size_t count,
                       const ww_sensitivity *sensitivity);

/* Whether a series that took `step` is back where it was once it stands at `level`. */
bool ww_step_is_undone(const ww_step *step, double level, double floor);

#endif
