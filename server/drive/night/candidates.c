#include "server/drive/night/candidates.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/process.h"
#include "core/run/kernels.h"
#include "server/drive/program/folder.h"
#include "server/drive/program/signals.h"
#include "server/drive/variant/macros.h"

enum {
    DEFAULT = 0
};

static bool builds_default(const ww_program *program)
{
    return ww_program_has_placeholder(program, WW_PROGRAM_PLACEHOLDER);
}

static ww_named_variant *find_or_add(ww_candidates *candidates, const char *name)
{
    for (size_t i = 0; i < candidates->count; i++)
        if (!strcmp(candidates->at[i].name, name))
            return &candidates->at[i];
    ww_named_variant *variant = WW_PUSH(candidates);

    variant->name = ww_strdup(name);
    return variant;
}

/* A colon after the first `=` is part of a value. */
static int add(ww_candidates *candidates, const char *text, const ww_ranges *ranges, ww_err *err)
{
    size_t length = strcspn(text, ":=");
    bool is_named = text[length] == ':';
    char *name = is_named ? ww_trimmed(text, length) : ww_strdup(text);
    ww_named_variant *variant = find_or_add(candidates, name);

    free(name);
    if (variant->macros)
        return WW_FAIL(err, "another has that name");
    if (!(variant->macros = ww_macros_parse(is_named ? text + length + 1 : text, ranges, err)))
        return -1;
    return ww_check_macro_value(variant->name, err) ? WW_FAIL_IN(err, "its name") : 0;
}

static int check_program(ww_candidates *candidates, ww_program *program, ww_err *err)
{
    ww_program stand_in = {WW_PROGRAM_PLACEHOLDER};

    if (!builds_default(program) && !ww_command_is_file(program->command))
        return WW_FAIL(err, "with --build, PROGRAM must be a file, or a command with {program}");
    if (!builds_default(program) && candidates->at[DEFAULT].macros)
        return WW_FAIL(err, "the variant 'default' is built, so give {program} as the PROGRAM");
    candidates->file_name = ww_name_built_program(candidates->build);
    if (builds_default(program))
        program->name = candidates->file_name;
    return ww_check_build_commands(candidates->build, &stand_in, err);
}

int ww_candidates_plan(ww_candidates *candidates, const ww_strings *texts, const ww_ranges *ranges,
                       ww_program *programs, size_t program_count, ww_err *err)
{
    if (!candidates->build)
        return texts->count
                   ? WW_FAIL(err, "--variant needs --build, such as 'nvcc -include {header} "
                                  "bench.cu -o {program}'")
                   : 0;
    if (program_count != 1)
        return WW_FAIL(err,
                       "--build makes variants of one PROGRAM, so give each a 'run' of its own");
    find_or_add(candidates, WW_DEFAULT_POLICY);
    for (size_t i = 0; i < texts->count; i++)
        if (add(candidates, texts->at[i], ranges, err))
            return WW_FAIL_IN(err, "bad --variant '%.200s'", texts->at[i]);
    return check_program(candidates, programs, err);
}

static size_t count_running(ww_candidates *candidates)
{
    size_t running = 0;

    for (size_t i = 0; i < candidates->count; i++)
        running += !ww_build_poll(&candidates->at[i].build, candidates->build_timeout_s);
    return running;
}

static int build_from(ww_candidates *candidates, size_t next, ww_err *err)
{
    for (size_t running; (running = count_running(candidates)) || next < candidates->count;) {
        if (ww_was_interrupted())
            return WW_FAIL(err, "it was interrupted");
        if (next == candidates->count || running >= (size_t)ww_usable_cpus()) {
            ww_signals_wait();
            continue;
        }
        ww_named_variant *variant = &candidates->at[next++];
        if (ww_build_open(candidates->folder, candidates->file_name, variant->macros,
                          &variant->build, err) ||
            ww_build_start(&variant->build, candidates->build, err))
            return -1;
    }
    return 0;
}

int ww_candidates_build(ww_candidates *candidates, ww_program_setting *setting, ww_program *program,
                        ww_err *err)
{
    if (!candidates->count || candidates->folder)
        return 0;
    const ww_build *base = &candidates->at[DEFAULT].build;
    size_t first = builds_default(program) ? DEFAULT : DEFAULT + 1;

    setting->remarks.say("building %zu variant%s of %s", candidates->count - first,
                         ww_plural(candidates->count - first), program->name);
    if (!(candidates->folder = ww_work_folder_open(NULL, err)) ||
        build_from(candidates, first, err))
        return -1;
    for (size_t i = first; i < candidates->count; i++)
        if (candidates->at[i].build.failure)
            ww_build_show_output(&candidates->at[i].build, "the build", &setting->remarks);
    *program = ww_build_program(base, program);
    return base->failure ? WW_FAIL(err, "cannot build the default: %s", base->failure) : 0;
}

static void set_params(ww_result *result, json_t *macros)
{
    json_decref(result->policy_params);
    result->policy_params = json_incref(macros);
}

/* A program on several cards has a run for each. */
static ww_run *run_beside(const ww_runs *runs, const ww_run *own)
{
    ww_run *found = NULL;

    for (ww_run *run = runs->at; run < runs->at + runs->count; run++)
        if (ww_same_text(run->device.name, own->device.name) &&
            (!found || (own->device.uuid && ww_same_text(run->device.uuid, own->device.uuid))))
            found = run;
    return found;
}

static bool has_state(const ww_run *run, const ww_result *result, const char *policy)
{
    for (const ww_result *other = run->results.at; other < run->results.at + run->results.count;
         other++)
        if (!strcmp(other->policy, policy) && !strcmp(other->benchmark, result->benchmark) &&
            json_equal(other->axes, result->axes))
            return true;
    return false;
}

/* What the variant's program calls `default` is the variant. The default's program has measured the
 * other policies already. */
static void move_results(const ww_named_variant *variant, ww_run *from, ww_run *to)
{
    json_t *machine_code = json_object();

    for (ww_result *result = from->results.at; result < from->results.at + from->results.count;
         result++) {
        if (strcmp(result->policy, WW_DEFAULT_POLICY) || has_state(to, result, variant->name))
            continue;
        ww_set_text(&result->policy, variant->name);
        result->role = WW_ROLE_CANDIDATE;
        set_params(result, variant->macros);
        *WW_PUSH(&to->results) = *result;
        *result = (ww_result){0};
    }
    json_object_update(machine_code, to->machine_code);
    json_object_update(machine_code, from->machine_code);
    ww_run_take_machine_code(to, machine_code);
    json_decref(machine_code);
}

static int measure(const ww_named_variant *variant, ww_program_setting *setting,
                   const ww_program *program, const ww_program_selection *selection,
                   const char *stem, ww_runs *runs, ww_err *err)
{
    ww_program built = ww_build_program(&variant->build, program);
    ww_runs measured = {0};

    if (!builds_default(program))
        built.command = WW_PROGRAM_PLACEHOLDER;
    int rc = ww_program_measure(setting, &built, selection, stem, &measured, err);

    for (size_t i = 0; i < measured.count; i++) {
        ww_run *beside = run_beside(runs, &measured.at[i]);

        if (beside)
            move_results(variant, &measured.at[i], beside);
        else if (!rc)
            rc =
                WW_FAIL(err, "it ran on '%s', and the default did not", measured.at[i].device.name);
    }
    ww_runs_free(&measured);
    return rc;
}

void ww_candidates_measure(const ww_candidates *candidates, ww_program_setting *setting,
                           const ww_program *program, const ww_program_selection *selection,
                           const char *stem, ww_runs *runs, ww_strings *problems)
{
    json_t *of_default = candidates->count ? candidates->at[DEFAULT].macros : NULL;
    ww_err err;

    for (ww_run *run = runs->at; of_default && run < runs->at + runs->count; run++)
        for (size_t i = 0; i < run->results.count; i++)
            if (!strcmp(run->results.at[i].policy, WW_DEFAULT_POLICY))
                set_params(&run->results.at[i], of_default);
    for (size_t i = DEFAULT + 1; i < candidates->count && !ww_was_interrupted(); i++) {
        const ww_named_variant *variant = &candidates->at[i];
        char *own_stem = ww_format("%s-variant-%zu", stem, i);

        if (variant->build.failure)
            *WW_PUSH(problems) = ww_format("cannot build the variant '%s': %s", variant->name,
                                           variant->build.failure);
        else if (measure(variant, setting, program, selection, own_stem, runs, &err))
            *WW_PUSH(problems) =
                ww_format("the variant '%s' failed: %s", variant->name, err.message);
        free(own_stem);
    }
}

void ww_candidates_ask_as_default(const ww_candidates *candidates, json_t *all_series)
{
    json_t *series;
    size_t s;

    json_array_foreach (all_series, s, series)
        for (size_t i = 0; i < candidates->count; i++)
            if (ww_json_is(series, "policy", candidates->at[i].name))
                json_object_set_new(series, "policy", json_string(WW_DEFAULT_POLICY));
}

void ww_candidates_free(ww_candidates *candidates)
{
    for (size_t i = 0; i < candidates->count; i++) {
        ww_build_close(&candidates->at[i].build);
        json_decref(candidates->at[i].macros);
        free(candidates->at[i].name);
    }
    free(candidates->at);
    free(candidates->file_name);
    ww_work_folder_close(candidates->folder);
    *candidates = (ww_candidates){0};
}
