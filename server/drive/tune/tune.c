#include "server/drive/tune/tune.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/base/deadline.h"
#include "core/base/file.h"
#include "server/drive/program/folder.h"
#include "server/drive/program/signals.h"
#include "server/drive/tune/confirm.h"
#include "server/drive/tune/explore.h"
#include "server/drive/tune/report.h"
#include "server/drive/variant/macros.h"

enum {
    MAX_SOURCE_BYTES = 16 << 20
};

static void say_nothing(const char *format, ...)
{
    (void)format;
}

static int check_commands(const ww_tune_plan *plan, ww_err *err)
{
    if (!plan->ranges.count)
        return WW_FAIL(err, "nothing to tune; give --range MACRO=START:END:STEP or --ranges FILE");
    if (plan->build)
        return ww_check_build_commands(plan->build, &plan->program, err);
    if (ww_program_has_placeholder(&plan->program, WW_PROGRAM_PLACEHOLDER) ||
        !ww_program_has_placeholder(&plan->program, WW_HEADER_PLACEHOLDER))
        return WW_FAIL(err,
                       "give --build, such as 'nvcc -include {header} bench.cu -o {program}', or "
                       "a --run that reads {header} itself");
    return 0;
}

/* The values of the ranges are left out, so that a search can go on with wider or narrower ones. */
static ww_hash identify_search(const ww_tune_plan *plan)
{
    ww_strings sources = {0};
    ww_hash hash = {0};

    ww_hash_add_text(&hash, plan->build ? plan->build : "");
    ww_hash_add_text(&hash, plan->program.command);
    for (size_t i = 0; i < plan->program.arguments.count; i++)
        ww_hash_add_text(&hash, plan->program.arguments.at[i]);
    for (size_t i = 0; i < plan->ranges.count; i++)
        ww_hash_add_text(&hash, plan->ranges.at[i].macro);
    ww_hash_add_text(&hash, plan->time_duplicates ? "all" : "distinct");
    ww_strings_extend(&sources, &plan->range_files);
    ww_list_sources(plan->build, &sources);
    ww_list_sources(plan->program.command, &sources);
    for (size_t i = 0; i < sources.count; i++) {
        ww_buf text = {0};

        ww_file_read(sources.at[i], MAX_SOURCE_BYTES, &text, &(ww_err){0});
        ww_hash_add_text(&hash, ww_buf_text(&text));
        ww_buf_free(&text);
    }
    ww_strings_free(&sources);
    return hash;
}

static int add_starts(ww_tuner *t, ww_err *err)
{
    for (size_t i = 0, index; i < t->plan->starts.count; i++) {
        json_t *macros = ww_macros_parse(t->plan->starts.at[i], &t->plan->ranges, err);
        bool failed = !macros || ww_variants_add(&t->variants, macros, &index, err);

        json_decref(macros);
        if (failed)
            return WW_FAIL_IN(err, "bad --start '%.200s'", t->plan->starts.at[i]);
    }
    return 0;
}

/* Jobs that share a search without shards must not all draw the same variants. */
static uint64_t choose_seed(const ww_tune_plan *plan)
{
    uint64_t seed = (uint64_t)plan->seed;

    return seed || !getentropy(&seed, sizeof seed) ? seed : (uint64_t)getpid();
}

static json_t *tune(ww_tuner *t, ww_err *err)
{
    const ww_tune_plan *plan = t->plan;
    ww_hash search = identify_search(plan);
    ww_final final = {0};
    bool exhausted;

    if (add_starts(t, err) || !(t->folder = ww_work_folder_open(NULL, err)) ||
        ww_tune_progress_open(plan->progress ? plan->progress : WW_TUNE_PROGRESS, &search,
                              &t->variants.progress, err) ||
        ww_tune_explore(t, &exhausted, err))
        return NULL;
    double search_s = ww_monotonic_seconds() - t->began_s;
    json_t *report = ww_was_interrupted() || ww_tune_confirm(t, &final, err) || ww_was_interrupted()
                         ? NULL
                         : ww_tune_report(t, &final, search_s, exhausted);

    ww_final_free(&final);
    return report;
}

json_t *ww_tune_program(ww_tune_plan *plan, ww_err *err)
{
    if (check_commands(plan, err))
        return NULL;
    ww_tuner t = {plan, .variants.check = plan->check,
                  .file_name = ww_name_built_program(plan->build), .quiet = plan->setting,
                  .began_s = ww_monotonic_seconds()};

    t.quiet.remarks = (ww_remarks){say_nothing, json_object()};
    ww_variants_start(&t.variants, &plan->ranges, plan->shard, choose_seed(plan));
    ww_signals_hold();
    json_t *report = tune(&t, err);

    if (ww_was_interrupted())
        plan->setting.remarks.say("interrupted; the same command goes on from here");
    ww_tune_progress_close(&t.variants.progress,
                           !report || ww_was_interrupted() || plan->progress || plan->shard.count);
    ww_variants_free(&t.variants);
    ww_tune_states_free(&t.states);
    ww_work_folder_close(t.folder);
    json_decref(t.quiet.remarks.said);
    free(t.file_name);
    ww_signals_release();
    return report;
}
