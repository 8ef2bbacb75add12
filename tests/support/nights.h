/* Made-up runs for the tests of the analysis. Members that are left out get plain values. */
#ifndef WW_TESTS_SUPPORT_NIGHTS_H
#define WW_TESTS_SUPPORT_NIGHTS_H

#include "core/base/random.h"
#include "core/db/db.h"

typedef struct {
    double us;             /* the time */
    const char *benchmark; /* "scan" */
    const char *policy;    /* "default" */
    const char *size;      /* the value of its one axis */
    const char *params;    /* JSON with ' for " */
    const char *code;
    ww_status status;
    const char *message;
    ww_role role;
    enum {
        WITH_SAMPLES, /* spread by about half a percent */
        WITH_DEVIATION,
        WITH_MEAN_ONLY,
    } detail;
    const char *kernels; /* JSON with ' for " */
    int64_t items;
} made_result;

typedef struct {
    int day;               /* from 2026-01-01 on; it dates the commit and the run */
    int hour;              /* tells reruns apart */
    const char *sha;       /* "cDAY", whose parent is then the day before's */
    const char *ancestors; /* "c2,c1" */
    const char *branch;    /* "main"; "" for none */
    const char *subject, *pull_request;
    bool dirty;
    const char *device; /* "H100" */
    const char *card, *driver, *toolkit;
    int shard, shards;
    const char *suite;
    bool unfinished;
    const char *program; /* its source.program */
    const char *label;   /* the value of the label Cuda, which all its results get */
    const char *selection;
    bool rerun;
} made_run;

void add_made_run(ww_runs *runs, const made_run *made, const made_result *results, size_t count);

/* For a run and its results: RUN_OF((.day = 3), {100}, {200, "sort"}) */
#define MEMBERS(...) __VA_ARGS__
#define RUN_OF(run, ...)                                                                           \
    &(made_run){MEMBERS run}, (made_result[]){__VA_ARGS__},                                        \
        sizeof((made_result[]){__VA_ARGS__}) / sizeof(made_result)

/* Into WW_DEFAULT_DB, or into a file. store_runs frees the runs. */
void store_runs(ww_runs *runs);
void store_run(const made_run *run, const made_result *results, size_t count);
void write_run(const char *path, const made_run *run, const made_result *results, size_t count);
#define STORE(...) store_run(RUN_OF(__VA_ARGS__))

/* Stores `result` for each of the days first..last, a tenth of a percent up and down. */
void store_days(int first, int last, made_result result);

double normal_noise(ww_random *random);

/* Student's t with three degrees of freedom. */
double heavy_noise(ww_random *random);

#endif
