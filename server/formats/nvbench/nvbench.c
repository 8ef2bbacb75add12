/* nvbench's JSON. A state becomes a result, and each card gets a run. */
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/json_fields.h"
#include "core/run/hash.h"
#include "server/formats/convert.h"
#include "server/formats/importer.h"
#include "server/formats/nvbench/layout.h"
#include "server/formats/nvbench/sidecar.h"
#include "server/formats/nvbench/summaries.h"

enum {
    HOST = -1,       /* in place of an index into "devices" */
    MAX_RUNS = 1024, /* cards times repeats */
};

typedef struct {
    const json_t *document, *devices, *benchmark;
    ww_result_file *file;
    json_t *repeats; /* how often each series has been listed for each card */
    json_t *run_of;  /* the index of the run for each card and repeat */
    ww_sidecars sidecars;
} conversion;

static bool recognizes(const json_t *document)
{
    return json_object_get(document, "benchmarks") && json_object_get(document, "devices");
}

/* Drivers differ in whether a model's name begins with "NVIDIA". This gives the present spelling,
 * so that a series continues after a driver upgrade. */
static char *model_name(const char *name)
{
    static const char *const without_maker[] = {"Quadro ", "Tesla "};
    static const char *const with_maker[] = {"GeForce ", "TITAN ", "A100-", "RTX A"};
    const char *model = ww_starts_with(name, "NVIDIA ") ? name + strlen("NVIDIA ") : name;

    for (size_t i = 0; i < WW_COUNT(without_maker); i++)
        if (ww_starts_with(model, without_maker[i]))
            return ww_strdup(model);
    for (size_t i = 0; i < WW_COUNT(with_maker); i++)
        if (ww_starts_with(model, with_maker[i]))
            return ww_format("NVIDIA %s", model);
    return ww_strdup(name);
}

/* The filters among the program's arguments, or NULL. */
static json_t *describe_selection(const json_t *argv)
{
    static const char *const filters[] = {"-b", "--benchmark", "-a", "--axis"};
    ww_buf text = {0};

    for (size_t i = 1; i < json_array_size(argv); i++) {
        const char *option = json_string_value(json_array_get(argv, i));
        const char *value = json_string_value(json_array_get(argv, i + 1));

        for (size_t f = 0; f < WW_COUNT(filters); f++)
            if (value && ww_same_text(option, filters[f]))
                ww_buf_printf(&text, "%s%s %s", text.size ? " " : "", option, value);
    }
    json_t *selection = text.size ? ww_json_text(text.data) : NULL;
    ww_buf_free(&text);
    return selection;
}

static void start_run(const conversion *job, int card, ww_run *run)
{
    const json_t *meta = json_object_get(job->document, "meta");
    const json_t *version = json_object_get(json_object_get(meta, "version"), "nvbench");
    const json_t *argv = json_object_get(meta, "argv");
    const json_t *device = json_array_get(job->devices, card == HOST ? 0 : (size_t)card);
    char *model = device ? model_name(ww_json_member(device, "name")) : NULL;

    run->device.kind = ww_strdup(card == HOST ? "cpu" : "gpu");
    run->device.name = card == HOST && model ? ww_format("host of %s", model)
                                             : ww_strdup(model ? model : "unknown CPU");
    run->environment = json_object();
    json_object_set_new(run->environment, "nvbench_version",
                        json_string(ww_json_member(version, "string")));
    /* Where nvbench is built inside a project, this is the project's commit. In the environment it
     * would get the blame for every change. */
    ww_note_source(run, "git_version", json_string(ww_json_member(version, "git_version")));
    if (card != HOST) {
        ww_copy_member(run->environment, device, "ptx_version");
        ww_copy_member(run->environment, device, "ecc_state");
        ww_note_source(run, "device_index", json_deep_copy(json_object_get(device, "id")));
    }
    ww_note_source(run, "program", json_deep_copy(json_array_get(argv, 0)));
    ww_note_source(run, "argv", json_deep_copy(argv));
    ww_note_source(run, "selection", describe_selection(argv));
    free(model);
}

/* A state that was measured again goes into a further run, as a rerun would. Takes the result. */
static void add_result(conversion *job, int card, ww_result *result)
{
    ww_runs *runs = &job->file->runs;
    char series[WW_HASH_TEXT_SIZE];

    ww_series_hash(result, series);
    char *key = ww_format("%d %s", card, series);
    json_int_t repeat = ww_json_int(job->repeats, key);
    char *run_key = ww_format("%d %lld", card, repeat);

    json_object_set_new(job->repeats, key, json_integer(repeat + 1));
    if (!json_object_get(job->run_of, run_key)) {
        json_object_set_new(job->run_of, run_key, json_integer((json_int_t)runs->count));
        start_run(job, card, WW_PUSH(runs));
    }
    ww_run *run = &runs->at[ww_json_int(job->run_of, run_key)];
    *WW_PUSH(&run->results) = *result;
    *result = (ww_result){0};
    free(run_key);
    free(key);
}

/* A benchmark without a GPU lists no devices, and its states' "device" is garbage. */
static int find_card(const conversion *job, const json_t *state, bool timed_on_host, int *card,
                     ww_err *err)
{
    const json_t *listed = json_object_get(job->benchmark, "devices"), *device;
    const json_t *id = json_object_get(state, "device");
    size_t i;

    *card = HOST;
    if (listed ? !json_array_size(listed) : timed_on_host)
        return 0;
    json_array_foreach (job->devices, i, device)
        if (json_equal(json_object_get(device, "id"), id))
            *card = (int)i;
    if (*card != HOST)
        return 0;
    ww_field_mismatch("the id of an entry of \"devices\"", id ? id : json_null(), err);
    return ww_field_error_in_key("device", err);
}

/* A floating-point value gets the same text, whichever layout it came in. */
static int read_axis(const char *name, const json_t *axis, void *axes, ww_err *err)
{
    const json_t *value = json_object_get(axis, "value");
    char *text = ww_json_scalar_text(value);
    ww_buf spelling = {0};
    double real;

    if (!text) {
        ww_field_mismatch("a string or a number", value ? value : json_null(), err);
        return ww_field_error_in_key("value", err);
    }
    if (ww_json_is(axis, "type", "float64") && ww_parse_real(text, &real))
        ww_json_print_number(real, &spelling);
    else
        ww_buf_puts(&spelling, text);
    bool repeated = json_object_get(axes, name);
    json_object_set_new(axes, name, json_string(ww_buf_text(&spelling)));
    ww_buf_free(&spelling);
    free(text);
    return repeated ? WW_FAIL(err, ": a second axis is named '%.80s'", name) : 0;
}

/* nvbench also calls a state skipped if it threw an exception. */
static void take_skip(const json_t *state, ww_result *result)
{
    const char *reason = ww_json_member(state, "skip_reason");

    if (reason && ww_starts_with(reason, "Unexpected error"))
        ww_result_failed(result, reason);
    else
        ww_result_untimed(result, WW_STATUS_SKIPPED, reason);
}

static int convert_state(conversion *job, const json_t *state, ww_result *result, ww_err *err)
{
    ww_nvbench_timing timing = {0};
    int card;

    if (ww_nvbench_each(state, "axis_values", read_axis, result->axes, err))
        return -1;
    if (ww_json_flag(state, "is_skipped"))
        take_skip(state, result);
    else if (ww_nvbench_read_summaries(state, result, &timing, err))
        return -1;
    if (find_card(job, state, timing.on_host, &card, err))
        return -1;
    if (ww_result_check(result, err))
        return ww_field_error_here(err);
    if (timing.sidecar && result->status == WW_STATUS_OK)
        ww_sidecars_read(&job->sidecars, timing.sidecar, result);
    add_result(job, card, result);
    if (job->file->runs.count > MAX_RUNS)
        return WW_FAIL(err, ": with its repeats the file is past the limit of %d runs", MAX_RUNS);
    return 0;
}

static int read_state(const char *name, const json_t *state, void *context, ww_err *err)
{
    conversion *job = context;
    ww_result result = ww_result_named(ww_json_member(job->benchmark, "name"));
    int rc = convert_state(job, state, &result, err);

    (void)name;
    ww_result_free(&result);
    return rc;
}

static int require_name(const char *name, const json_t *entry, void *context, ww_err *err)
{
    const char *own = ww_json_member(entry, "name");

    (void)name, (void)context;
    return own && *own ? 0 : WW_FAIL(err, ".name: it is missing");
}

static int read_benchmark(const char *name, const json_t *benchmark, void *context, ww_err *err)
{
    conversion *job = context;

    job->benchmark = benchmark;
    if (require_name(name, benchmark, NULL, err))
        return -1;
    if (!json_object_get(benchmark, "states"))
        return WW_FAIL(err, ".states: it is missing");
    return ww_nvbench_each(benchmark, "states", read_state, job, err);
}

static int parse(const json_t *document, ww_result_file *file, ww_err *err)
{
    conversion job = {document, json_object_get(document, "devices"), .file = file,
                      .sidecars = {file->path}};

    if (json_array_size(job.devices) > MAX_RUNS)
        return WW_FAIL(err, "devices: there are more than the limit of %d", MAX_RUNS);
    job.repeats = json_object();
    job.run_of = json_object();
    bool failed = ww_nvbench_each(document, "devices", require_name, NULL, err) ||
                  ww_nvbench_each(document, "benchmarks", read_benchmark, &job, err);
    ww_sidecars_finish(&job.sidecars, &file->warnings);
    json_decref(job.repeats);
    json_decref(job.run_of);
    return failed ? ww_field_error_at_root(err) : 0;
}

const ww_importer ww_importer_nvbench = {
    "nvbench",
    "nvbench JSON",
    recognizes,
    parse,
};
