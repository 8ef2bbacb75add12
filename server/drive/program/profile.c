#include "server/drive/program/profile.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/run/hash.h"
#include "core/run/kernels.h"
#include "server/formats/convert.h"

#define LIBRARY "warpwatch-inject.so"

/* In an installation, or else in a build folder. */
static char *find_library(ww_err *err)
{
    static const char *const places[] = {WW_BIN_TO_LIB, "../lib", "."};
    char *program = realpath("/proc/self/exe", NULL), *found = NULL;
    const char *folder = program ? dirname(program) : ".";

    for (size_t i = 0; i < WW_COUNT(places) && !found; i++) {
        char *path = ww_format("%s/%s/" LIBRARY, folder, places[i]);

        found = realpath(path, NULL);
        free(path);
    }
    if (!found)
        ww_err_set(err, WW_ERR_FAILED, LIBRARY " is not in '%s/" WW_BIN_TO_LIB "'", folder);
    free(program);
    return found;
}

/* What the library wrote. */
typedef struct {
    json_t *process; /* its first line */
    json_t *ranges, *machine_code;
} recording;

static int read_recording(const char *path, recording *read, ww_err *err)
{
    FILE *file = fopen(path, "re");

    if (!file)
        return WW_FAIL(err, "it did not load " LIBRARY);
    for (json_t *line; (line = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL)); json_decref(line)) {
        if (json_object_update(read->machine_code, json_object_get(line, "machine_code")))
            json_object_update(read->process, line);
        else
            json_array_append(read->ranges, line);
    }
    fclose(file);
    const char *error = ww_json_member(read->process, "error");
    return error ? WW_FAIL(err, "%s", error) : 0;
}

static json_t *index_of_card(const ww_run *run)
{
    return json_object_get(ww_run_source(run), "device_index");
}

static json_t *ranges_on_card(const recording *read, const ww_run *run)
{
    json_t *ranges = json_array(), *range;
    size_t i;

    json_array_foreach (read->ranges, i, range)
        if (json_equal(json_object_get(json_object_get(range, "device"), "index"),
                       index_of_card(run)))
            json_array_append(ranges, range);
    return ranges;
}

static void take_environment(const recording *read, const json_t *range, ww_run *run)
{
    if (!run->device.uuid)
        run->device.uuid = ww_strdup(ww_json_member(json_object_get(range, "device"), "uuid"));
    if (!run->device.driver)
        run->device.driver = ww_strdup(ww_json_member(read->process, "driver"));
    ww_copy_member(run->environment, read->process, "compiler");
    ww_copy_member(run->environment, range, "toolkit");
}

/* The program runs the states of a card in the order in which its file lists them. */
static int assign_ranges(const recording *read, ww_run *run, ww_err *err)
{
    json_t *ranges = ranges_on_card(read, run);
    size_t count = json_array_size(ranges), states = 0, next = 0;

    for (size_t i = 0; i < run->results.count; i++)
        states += run->results.at[i].status == WW_STATUS_OK;
    for (ww_result *result = run->results.at; next < count && count == states; result++)
        if (result->status == WW_STATUS_OK)
            result->kernels =
                json_incref(json_object_get(json_array_get(ranges, next++), "kernels"));
    if (count)
        take_environment(read, json_array_get(ranges, count - 1), run);
    ww_run_take_machine_code(run, read->machine_code);
    json_decref(ranges);
    if (count == states || !index_of_card(run))
        return 0;
    return WW_FAIL(
        err, "it called cuProfilerStop %zu times for %zu states, so they cannot be told apart",
        count, states);
}

static int run_recorded(ww_execution execution, const char *library, ww_runs *runs, ww_err *err)
{
    char *path = ww_format("%s.launches", execution.stem);
    recording read = {json_object(), json_array(), json_object()};
    ww_strings arguments = {0}, variables = {0};

    *WW_PUSH(&variables) = ww_format("CUDA_INJECTION64_PATH=%s", library);
    *WW_PUSH(&variables) = ww_format("WARPWATCH_LAUNCHES=%s", path);
    execution.program->kind->profile(execution.arguments, &arguments);
    execution.arguments = &arguments;
    execution.variables = &variables;
    unlink(path);
    int rc = ww_execute(&execution, runs, err) || read_recording(path, &read, err) ? -1 : 0;
    for (ww_run *run = runs->at; run < runs->at + runs->count; run++) {
        rc = rc ? rc : assign_ranges(&read, run, err);
        for (size_t i = 0; i < run->results.count; i++)
            ww_result_leave_untimed(&run->results.at[i]);
    }
    json_decref(read.process);
    json_decref(read.ranges);
    json_decref(read.machine_code);
    ww_strings_free(&variables);
    ww_strings_free(&arguments);
    free(path);
    return rc;
}

int ww_execute_profile(const ww_execution *execution, ww_runs *runs, ww_err *err)
{
    ww_runs profiled = {0};

    if (ww_refuse_under_profiler(err))
        return -1;
    char *library = find_library(err);
    int rc = library ? run_recorded(*execution, library, &profiled, err) : -1;
    ww_runs_move(&profiled, runs);
    free(library);
    return rc;
}

static void attach_run(const ww_run *profiled, ww_run *run, json_t *kernels, json_t *machine_code)
{
    char key[WW_HASH_TEXT_SIZE];

    for (size_t i = 0; i < profiled->results.count; i++) {
        ww_series_hash(&profiled->results.at[i], key);
        json_object_set(kernels, key, profiled->results.at[i].kernels);
    }
    json_object_update(machine_code, profiled->machine_code);
    json_object_update_missing(run->environment, profiled->environment);
    if (!run->device.uuid)
        run->device.uuid = ww_strdup(profiled->device.uuid);
    if (!run->device.driver)
        run->device.driver = ww_strdup(profiled->device.driver);
}

static bool on_same_card(const ww_run *a, const ww_run *b)
{
    if (a->device.uuid && b->device.uuid)
        return ww_same_text(a->device.uuid, b->device.uuid);
    return json_equal(index_of_card(a), index_of_card(b));
}

void ww_attach_kernels(const ww_runs *profiled, ww_run *run)
{
    json_t *kernels = json_object(), *machine_code = json_object();
    char key[WW_HASH_TEXT_SIZE];

    json_object_update(machine_code, run->machine_code);
    for (size_t i = 0; i < profiled->count; i++)
        if (on_same_card(&profiled->at[i], run))
            attach_run(&profiled->at[i], run, kernels, machine_code);
    for (ww_result *result = run->results.at; result < run->results.at + run->results.count;
         result++) {
        ww_series_hash(result, key);
        if (!result->kernels && result->status != WW_STATUS_SKIPPED)
            result->kernels = json_incref(json_object_get(kernels, key));
    }
    ww_run_take_machine_code(run, machine_code);
    json_decref(machine_code);
    json_decref(kernels);
}
