#include "server/drive/program/program.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "core/base/hash.h"
#include "server/drive/program/identify.h"
#include "server/drive/program/profile.h"
#include "server/drive/program/signals.h"

enum {
    STATES_PER_EXECUTION = 200, /* keeps a command line far below the system's limit */
    PARTS_AFTER_CRASH = 8,
};

static int execute(const ww_execution *execution, ww_runs *runs, ww_err *err)
{
    return (execution->profiles ? ww_execute_profile : ww_execute)(execution, runs, err);
}

/* Undoes --label and --policy-axis, of which the program knows nothing. */
static json_t *as_the_program_names(const json_t *all_series, const ww_execution *execution)
{
    const ww_file_options *options = execution->setting->files;
    json_t *named = json_deep_copy(all_series), *labels = json_object(), *series, *value;
    const char *label;
    size_t i;

    if (execution->program->kind->select)
        ww_axes_parse("--label", &options->labels, labels, &(ww_err){0});
    json_array_foreach (named, i, series) {
        json_t *axes = json_object_get(series, "axes");

        json_object_foreach (labels, label, value)
            json_object_del(axes, label);
        if (options->policy_axis && !ww_json_is(series, "policy", WW_DEFAULT_POLICY))
            json_object_set(axes, options->policy_axis, json_object_get(series, "policy"));
    }
    json_decref(labels);
    return named;
}

/* The variable also reaches a harness that a script hides. Other programs ignore it. */
static int execute_only(ww_execution execution, const ww_program_selection *selection,
                        ww_runs *runs, ww_err *err)
{
    bool listed_only = selection->listed_policies_only && !execution.setting->files->policy_axis;
    json_t *report =
        json_pack("{sosb}", "changes", as_the_program_names(selection->series, &execution),
                  "listed_policies_only", listed_only);
    char *path = ww_format("%s.only", execution.stem), *text = ww_json_canonical(report);

    execution.only = path;
    int rc = ww_file_write(path, text, strlen(text), err) ? -1 : execute(&execution, runs, err);
    free(text);
    free(path);
    json_decref(report);
    return rc;
}

/* A shell line is not parsed, so a -b within it would be measured on top of the chosen states. */
static bool hides_a_choice(const ww_program *program)
{
    return strstr(program->command, " -b ") || strstr(program->command, " --benchmark ");
}

/* Those of the series, or all for NULL. The array is empty if the program cannot be narrowed. */
static json_t *find_states(const ww_execution *execution, const json_t *all_series)
{
    const ww_program_kind *kind = execution->program->kind;

    if (!kind->select || hides_a_choice(execution->program))
        return json_array();
    char *listing = ww_execute_query(execution, kind->list_option);
    json_t *series = all_series ? as_the_program_names(all_series, execution) : NULL;
    json_t *states = kind->find_states(listing, execution->arguments, series);

    json_decref(series);
    free(listing);
    return states;
}

/* In about that many executions, or in more if the states are many. One that fails does not stop
 * the others. */
static int execute_states(const ww_execution *whole, const json_t *states, size_t parts,
                          ww_runs *runs, ww_err *err)
{
    size_t count = json_array_size(states);
    size_t size = WW_MIN((count + parts - 1) / parts, STATES_PER_EXECUTION);
    int rc = 0;

    for (size_t first = 0; first < count && !ww_was_interrupted(); first += size) {
        char *stem = first ? ww_format("%s-%zu", whole->stem, first) : ww_strdup(whole->stem);
        json_t *batch = json_array();
        ww_execution part = *whole;
        ww_strings arguments = {0};

        for (size_t i = first; i < WW_MIN(first + size, count); i++)
            json_array_append(batch, json_array_get(states, i));
        whole->program->kind->select(whole->arguments, batch, &arguments);
        part.stem = stem;
        part.arguments = &arguments;
        rc |= execute(&part, runs, rc ? &(ww_err){0} : err);
        ww_strings_free(&arguments);
        json_decref(batch);
        free(stem);
    }
    return !rc && ww_was_interrupted() ? WW_FAIL(err, "it was interrupted") : rc;
}

/* A crash costs the states after it, and with nvbench, which writes its file at its end, also those
 * before it. In parts, it costs only the part that has it. */
static void retry_in_parts(ww_execution execution, json_t *share, ww_runs *runs)
{
    json_t *states = share ? json_incref(share) : find_states(&execution, NULL);
    char *stem = ww_format("%s-again", execution.stem);

    execution.stem = stem;
    if (json_array_size(states) > 1) {
        execution.setting->remarks.say("%s crashed; measuring its states again in parts",
                                       execution.program->name);
        execute_states(&execution, states, PARTS_AFTER_CRASH, runs, &(ww_err){0});
    }
    free(stem);
    json_decref(states);
}

/* These states, or the whole program for NULL. */
static int execute_share(const ww_execution *execution, json_t *share, ww_runs *runs, ww_err *err)
{
    execution->program->has_crashed = false;
    int rc = share ? execute_states(execution, share, 1, runs, err) : execute(execution, runs, err);

    if (execution->program->has_crashed && execution->setting->retries_in_parts &&
        !execution->profiles)
        retry_in_parts(*execution, share, runs);
    return rc;
}

static int measure_series(const ww_execution *execution, const ww_program_selection *selection,
                          ww_runs *runs, ww_err *err)
{
    json_t *states = find_states(execution, selection->series);
    int rc = json_array_size(states) ? execute_states(execution, states, 1, runs, err)
                                     : execute_only(*execution, selection, runs, err);

    json_decref(states);
    return rc;
}

/* The shards take the states in turn, and each round starts one shard further on. Sizes are often
 * the last axis, and one shard would otherwise get all the largest. */
static json_t *share_of(const json_t *states, const ww_program_selection *selection)
{
    size_t count = (size_t)selection->shard.count, i;
    json_t *share = json_array(), *state;

    json_array_foreach (states, i, state)
        if ((i + i / count + selection->position) % count == (size_t)selection->shard.index)
            json_array_append(share, state);
    return share;
}

/* Equal for the shards that divide the same states. */
static char *name_suite(const ww_execution *execution)
{
    const ww_strings *lists[] = {execution->arguments, &execution->setting->files->labels};
    char hex[WW_HASH_TEXT_SIZE];
    ww_hash hash = {0};

    for (size_t l = 0; l < WW_COUNT(lists); l++)
        for (size_t i = 0; i < lists[l]->count; i++)
            ww_hash_add_text(&hash, lists[l]->at[i]);
    ww_hash_text(&hash, hex);
    return ww_format("%.100s-%.8s", execution->program->name, hex);
}

/* A program that cannot be divided among all the shards goes whole to one, as the shard 0/1. */
static int measure_shard(const ww_execution *execution, const ww_program_selection *selection,
                         ww_runs *runs, ww_err *err)
{
    json_t *states = find_states(execution, NULL);
    json_t *share = share_of(states, selection);
    ww_shard shard = selection->shard;
    size_t first = runs->count;
    int rc = 0;

    if (json_array_size(states) >= (size_t)shard.count) {
        rc = execute_share(execution, share, runs, err);
    } else if (selection->position % (size_t)shard.count == (size_t)shard.index) {
        rc = execute_share(execution, NULL, runs, err);
        shard = (ww_shard){0, 1};
    }
    for (ww_run *run = runs->at + first; run < runs->at + runs->count; run++)
        if (!run->shard.count)
            run->shard = (ww_shard){shard.index, shard.count, name_suite(execution)};
    json_decref(share);
    json_decref(states);
    return rc;
}

/* The harness would otherwise take its shard from a Slurm array, also for a rerun. */
static void add_harness_options(const ww_program_setting *setting,
                                const ww_program_selection *selection, ww_strings *arguments)
{
    const ww_shard *shard = &selection->shard;

    for (size_t i = 0; i < setting->files->labels.count; i++)
        *WW_PUSH(arguments) = ww_format("--label=%s", setting->files->labels.at[i]);
    *WW_PUSH(arguments) = shard->count ? ww_format("--shard=%d/%d", shard->index, shard->count)
                                       : ww_strdup("--shard=none");
}

/* `harness_kernels` is the value of the harness's --kernels, or NULL to leave that to the user. */
static int execute_selection(ww_execution execution, const ww_program_selection *selection,
                             const char *harness_kernels, ww_runs *runs, ww_err *err)
{
    const ww_program *program = execution.program;
    ww_strings arguments = {0}, variables = {0};
    int rc;

    ww_strings_extend(&arguments, &program->arguments);
    if (program->kind == &ww_kind_harness)
        add_harness_options(execution.setting, selection, &arguments);
    if (harness_kernels)
        *WW_PUSH(&variables) = ww_format("WARPWATCH_KERNELS=%s", harness_kernels);
    execution.arguments = &arguments;
    execution.variables = &variables;
    if (selection->series)
        rc = measure_series(&execution, selection, runs, err);
    else if (selection->shard.count && program->kind != &ww_kind_harness)
        rc = measure_shard(&execution, selection, runs, err);
    else
        rc = execute_share(&execution, NULL, runs, err);
    ww_strings_free(&variables);
    ww_strings_free(&arguments);
    return rc;
}

/* Returns whether it got all that the program can tell. Otherwise a remark says why not. */
static bool record_kernels(ww_program_setting *setting, ww_program *program,
                           const ww_program_selection *selection, const char *stem, ww_runs *runs)
{
    char *own_stem = ww_format("%s-kernels", stem);
    ww_err err;
    int rc = 0;

    ww_program_identify(setting, program);
    ww_execution execution = {setting, program, own_stem, .profiles = program->kind->profile};
    if (execution.profiles && hides_a_choice(program))
        rc = WW_FAIL(&err, "-b is part of its command; give that after '--'");
    else if (execution.profiles || program->kind == &ww_kind_harness)
        rc = execute_selection(execution, selection, "only", runs, &err);
    free(own_stem);
    if (rc && !ww_was_interrupted())
        ww_remark(&setting->remarks, "warning: kernels are not recorded: %s", err.message);
    return !rc;
}

/* A part of the states would be taken for all that there are, so it gives all or none. */
int ww_program_kernels(ww_program_setting *setting, ww_program *program,
                       const ww_program_selection *selection, const char *stem, ww_runs *runs,
                       ww_err *err)
{
    ww_runs recorded = {0};

    if (record_kernels(setting, program, selection, stem, &recorded))
        ww_runs_move(&recorded, runs);
    ww_runs_free(&recorded);
    return ww_was_interrupted() ? WW_FAIL(err, "it was interrupted") : 0;
}

/* Records the kernels in a second pass, except for the harness, which records them itself. A pass
 * that fails may still tell the card and the driver. */
static int add_kernels(const ww_execution *timed, const ww_program_selection *selection,
                       ww_runs *runs, ww_err *err)
{
    const ww_program_kind *kind = timed->program->kind;
    ww_runs profiled = {0};

    if (!runs->count || !kind || !kind->profile || selection->without_kernels)
        return 0;
    record_kernels(timed->setting, timed->program, selection, timed->stem, &profiled);
    for (size_t i = 0; i < runs->count; i++)
        ww_attach_kernels(&profiled, &runs->at[i]);
    ww_runs_free(&profiled);
    return ww_was_interrupted() ? WW_FAIL(err, "it was interrupted") : 0;
}

int ww_program_measure(ww_program_setting *setting, ww_program *program,
                       const ww_program_selection *selection, const char *stem, ww_runs *runs,
                       ww_err *err)
{
    ww_execution execution = {setting, program, stem};
    ww_runs measured = {0};

    if (selection->series || selection->shard.count)
        ww_program_identify(setting, program);
    bool failed = execute_selection(execution, selection, selection->without_kernels ? "off" : NULL,
                                    &measured, err) ||
                  add_kernels(&execution, selection, &measured, err);
    /* A program that writes run documents has no filter options, so --help need not be run. */
    if (!program->kind && measured.count && !ww_run_is_converted(&measured.at[0]))
        program->kind = &ww_kind_other;
    ww_runs_move(&measured, runs);
    return failed ? -1 : 0;
}
