/* Builds one project with 50 nights and with 500, which makes 100,000 and 1,000,000 results, and
 * compares what each costs a real server. The two take turns, so that a busy machine slows both. */
#include <pthread.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/table.h"
#include "core/run/document.h"
#include "server/client/http.h"
#include "server/judge/analysis/analyse.h"
#include "server/query/query.h"
#include "server/store/backup.h"
#include "server/store/prune.h"
#include "server/store/setting_edit.h"
#include "tests/measure/fleet.h"
#include "tests/measure/probe.h"

enum {
    SMALL,
    LARGE,
    SIZES
};

enum {
    /* A night costs most just before the analysis settles a window, so these span a whole cycle. */
    TIMED_NIGHTS = 25,
    ROUNDS = 5, /* the small project times one night in each, since it is still growing fast */
    CALLS = 100,
    BROWSERS = 6,
    MOST_RATIO = 2,
    MOST_MEGABYTES = 100,
    MOST_BYTES = 1000,
};

static const int all_nights[SIZES] = {50, 500}, timed_nights[SIZES] = {ROUNDS, TIMED_NIGHTS};
static const char *const paths[SIZES] = {"100k.db", "1m.db"};

#define ONE_CHART                                                                                  \
    "device=NVIDIA+H200&benchmark=rle_encode&axes="                                                \
    "%7B%22T%22:%22I32%22,%22Elements%22:%2216777216%22,%22MaxSegSize%22:%2216%22%7D"

/* What the overview asks for, and then what one chart adds. */
static const char *const calls[] = {
    "server",
    "project",
    "devices",
    "change-groups?state=open&direction=slower",
    "benchmarks?device=NVIDIA+H200",
    "states?device=NVIDIA+H200&benchmark=rle_encode",
    ("trend?" ONE_CHART),
};

static const char *const queries[] = {"latest", "results WHERE axes LIKE '%\"I8\"%'", "results"};

typedef struct {
    probe servers[SIZES];
    ww_table table;
    bool missed;
} comparison;

/* A target is a ratio or a bound; 0 is none. */
static void add_row(comparison *all, const char *what, const double figures[SIZES],
                    double most_ratio, double most)
{
    double ratio = figures[LARGE] / figures[SMALL];
    bool missed = (most_ratio && ratio > most_ratio) || (most && figures[LARGE] >= most);

    ww_table_cell(&all->table, "%s", what);
    for (int size = 0; size < SIZES; size++)
        ww_table_cell(&all->table, "%.*f", figures[size] < 100 ? 1 : 0, figures[size]);
    ww_table_cell(&all->table, "%.2f", ratio);
    ww_table_cell(&all->table, "%s", missed ? "MISSED" : most_ratio || most ? "met" : "");
    all->missed |= missed;
}

static void add_costs(comparison *all, const char *what, const cost costs[SIZES])
{
    char *name = ww_format("%s, ms of CPU", what);
    double cpu[SIZES], elapsed[SIZES];

    for (int size = 0; size < SIZES; size++) {
        cpu[size] = costs[size].cpu_ms / costs[size].count;
        elapsed[size] = costs[size].elapsed_ms / costs[size].count;
    }
    add_row(all, name, cpu, MOST_RATIO, 0);
    add_row(all, "  ms elapsed", elapsed, 0, 0);
    free(name);
}

/* Up to the nights that are timed. */
static void build(int size)
{
    ww_err err;
    ww_db *db = ww_db_open(paths[size], WW_DB_CREATE, &err);

    require(!db, &err);
    fprintf(stderr, "building %s\n", paths[size]);
    for (int night = 0; night < all_nights[size] - timed_nights[size]; night++) {
        ww_runs runs = {0};

        make_fleet_night(night, &runs);
        require(ww_db_add_runs(db, &runs, NULL, &err), &err);
        ww_runs_free(&runs);
    }
    require(ww_analyse(db, &err), &err);
    ww_db_close(db);
}

/* Each GPU pushes its run, and then a request has the night analysed. */
static void time_night(const probe *server, int night, cost *total)
{
    ww_runs runs = {0};

    make_fleet_night(night, &runs);
    for (size_t i = 0; i < runs.count; i++) {
        ww_buf document = {0};

        ww_runs_print(&(ww_runs){&runs.at[i], 1}, &document);
        probe_time(server, "runs", &document, total);
        ww_buf_free(&document);
    }
    probe_time(server, "changes?limit=1", NULL, total);
    total->count++;
    ww_runs_free(&runs);
}

static void start_servers(comparison *all)
{
    for (int size = 0; size < SIZES; size++)
        probe_start(paths[size], &all->servers[size]);
}

static void stop_servers(comparison *all, const char *what)
{
    add_row(all, what,
            (double[]){probe_peak_megabytes(&all->servers[SMALL]),
                       probe_peak_megabytes(&all->servers[LARGE])},
            0, MOST_MEGABYTES);
    for (int size = 0; size < SIZES; size++)
        probe_stop(&all->servers[size]);
}

static void time_nights(comparison *all)
{
    cost costs[SIZES] = {0};

    for (int round = 0; round < ROUNDS; round++)
        for (int size = 0; size < SIZES; size++)
            for (int i = 0; i < timed_nights[size] / ROUNDS; i++)
                time_night(&all->servers[size],
                           all_nights[size] - timed_nights[size] + costs[size].count, &costs[size]);
    add_costs(all, "storing and analysing a night", costs);
}

static void time_call(comparison *all, const char *call)
{
    char *name = ww_format("GET %.*s", (int)strcspn(call, "?"), call);
    cost costs[SIZES] = {0};

    for (int i = 0; i < CALLS; i++) {
        for (int size = 0; size < SIZES; size++) {
            probe_time(&all->servers[size], call, NULL, &costs[size]);
            costs[size].count++;
        }
    }
    add_costs(all, name, costs);
    free(name);
}

/* The overview, and the whole history of each state of one GPU. */
static void *browse(void *server)
{
    ww_runs runs = {0};

    make_fleet_night(0, &runs);
    for (const ww_result *result = runs.at->results.at;
         result < runs.at->results.at + runs.at->results.count; result++) {
        if (strcmp(result->policy, WW_DEFAULT_POLICY) != 0)
            continue;
        char *axes = ww_json_canonical(result->axes);
        ww_buf trend = {0};

        ww_buf_puts(&trend, "trend?limit=500");
        ww_url_add_parameter(&trend, "device", runs.at->device.name);
        ww_url_add_parameter(&trend, "benchmark", result->benchmark);
        ww_url_add_parameter(&trend, "axes", axes);
        probe_call(server, trend.data, NULL);
        probe_call(server, calls[(size_t)(result - runs.at->results.at) % WW_COUNT(calls)], NULL);
        ww_buf_free(&trend);
        free(axes);
    }
    ww_runs_free(&runs);
    return NULL;
}

static void browse_together(probe *server)
{
    pthread_t browsers[BROWSERS];

    for (int i = 0; i < BROWSERS; i++)
        if (pthread_create(&browsers[i], NULL, browse, server))
            abort();
    for (int i = 0; i < BROWSERS; i++)
        pthread_join(browsers[i], NULL);
}

static double bytes_a_result(const char *path, int size)
{
    struct stat file;

    if (stat(path, &file))
        abort();
    return (double)file.st_size / all_nights[size] / FLEET_RESULTS_A_NIGHT;
}

/* As after a new floor. */
static double time_whole_analysis(const char *path)
{
    double start = clock_ms(CLOCK_PROCESS_CPUTIME_ID);
    ww_err err;
    ww_db *db = ww_db_open(path, WW_DB_EXISTING, &err);
    json_t *edit = json_pack("{sssf}", "name", "floor", "value", 0.02);

    require(!db || ww_db_edit_setting(db, edit, &err) || ww_analyse(db, &err), &err);
    json_decref(edit);
    ww_db_close(db);
    return clock_ms(CLOCK_PROCESS_CPUTIME_ID) - start;
}

static double children_cpu_ms(void)
{
    struct rusage used;

    getrusage(RUSAGE_CHILDREN, &used);
    return 1e3 * (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           1e-3 * (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec);
}

static void time_query(comparison *all, const char *rows)
{
    char *sql = ww_format("SELECT avg(median_ns) FROM %s", rows);
    char *name = ww_format("query of %s, ms of CPU", rows);
    double cpu[SIZES];
    ww_err err;

    for (int size = 0; size < SIZES; size++) {
        ww_query query = {paths[size], sql, .seconds = 600, .program = probe_program};
        double start = children_cpu_ms();
        json_t *answer;

        require(ww_query_run(&query, &answer, &err), &err);
        cpu[size] = children_cpu_ms() - start;
        json_decref(answer);
    }
    add_row(all, name, cpu, 0, 0);
    free(name);
    free(sql);
}

/* Prunes a copy, so that the databases stay for other measurements. */
static void measure_upkeep(comparison *all)
{
    double whole[SIZES], bare[SIZES], backup[SIZES], prune[SIZES], analysis[SIZES];
    ww_pruned pruned;
    ww_err err;

    for (int size = 0; size < SIZES; size++) {
        double start = clock_ms(CLOCK_MONOTONIC);
        ww_db *db = ww_db_open(paths[size], WW_DB_EXISTING, &err);

        require(!db || ww_db_back_up(db, "copy.db", false, &err), &err);
        ww_db_close(db);
        backup[size] = clock_ms(CLOCK_MONOTONIC) - start;
        db = ww_db_open("copy.db", WW_DB_EXISTING, &err);
        require(!db || ww_db_prune(db, "9999-01-01", false, &pruned, &err), &err);
        ww_db_close(db);
        prune[size] = clock_ms(CLOCK_MONOTONIC) - start - backup[size];
        analysis[size] = time_whole_analysis("copy.db");
        whole[size] = bytes_a_result(paths[size], size);
        bare[size] = bytes_a_result("copy.db", size);
        remove("copy.db");
        remove("copy.db-lock");
    }
    add_row(all, "bytes on disk for a result", whole, 0, MOST_BYTES);
    add_row(all, "  once pruned", bare, 0, 0);
    add_row(all, "backup, ms elapsed", backup, 0, 0);
    add_row(all, "pruning every run, ms elapsed", prune, 0, 0);
    add_row(all, "analysing everything again, ms of CPU", analysis, 0, 0);
}

int main(int argc, char **argv)
{
    static const char *const headings[] = {"", "100,000", "1,000,000", "ratio", "target"};
    comparison all = {0};
    ww_buf text = {0};

    probe_program = argc == 3 ? realpath(argv[1], NULL) : NULL;
    if (!probe_program || mkdir(argv[2], 0777) || chdir(argv[2])) {
        fputs("usage: measure.scale WARPWATCH NEW_FOLDER\n", stderr);
        return 2;
    }
    for (size_t i = 0; i < WW_COUNT(headings); i++)
        ww_table_column(&all.table, headings[i], i ? WW_ALIGN_RIGHT : WW_ALIGN_LEFT);
    build(SMALL);
    build(LARGE);
    start_servers(&all);
    time_nights(&all);
    stop_servers(&all, "peak MB of the server meanwhile");
    start_servers(&all);
    for (size_t i = 0; i < WW_COUNT(calls); i++)
        time_call(&all, calls[i]);
    browse_together(&all.servers[SMALL]);
    browse_together(&all.servers[LARGE]);
    stop_servers(&all, "peak MB of the server while browsing");
    for (size_t i = 0; i < WW_COUNT(queries); i++)
        time_query(&all, queries[i]);
    measure_upkeep(&all);
    ww_table_print(&all.table, &text);
    fputs(text.data, stdout);
    ww_buf_free(&text);
    ww_table_free(&all.table);
    return all.missed;
}
