#include "server/drive/tune/tuner.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/deadline.h"
#include "core/base/file.h"
#include "server/drive/program/child.h"
#include "server/drive/program/identify.h"
#include "server/drive/program/program.h"
#include "server/drive/program/signals.h"
#include "server/drive/variant/macros.h"

enum {
    /* A command hangs when it takes this many times as long as usual, and some seconds more. */
    PATIENCE = 10,
    RUN_GRACE_S = 5,
    BUILD_GRACE_S = 30,
    UNKNOWN_LIMIT_S = 1800, /* while nothing is usual yet */
    FAILURES_TO_SAY = 3,
};

static int fail(ww_tuner *t, size_t index, ww_variant_outcome outcome, const char *why, ww_err *err)
{
    if (ww_was_interrupted())
        return 0;
    if (t->failures_said++ < FAILURES_TO_SAY) {
        char *name = ww_macros_name(t->variants.at[index].macros, &t->plan->ranges);

        t->plan->setting.remarks.say("%s: %s: %s", name, ww_variant_outcome_names[outcome], why);
        free(name);
    }
    int rc = ww_variants_failed(&t->variants, index, outcome, why, err);
    ww_build_close(&t->variants.at[index].build);
    return rc;
}

int ww_tuner_start_build(ww_tuner *t, size_t index, ww_err *err)
{
    ww_variant *variant = &t->variants.at[index];

    if (ww_build_open(t->folder, t->file_name, variant->macros, &variant->build, err))
        return -1;
    return ww_build_start(&variant->build, t->plan->build, err);
}

/* A compiler cache may have the baseline, so only a variant's build shows what is usual. */
static double build_limit_s(const ww_tuner *t, size_t index)
{
    if (t->plan->build_timeout_s)
        return t->plan->build_timeout_s;
    if (index == WW_PRESENT || !t->longest_build_s)
        return UNKNOWN_LIMIT_S;
    return fmax(BUILD_GRACE_S + PATIENCE * t->longest_build_s,
                t->has_built_variant ? 0 : t->plan->budget_s);
}

static double check_limit_s(const ww_tuner *t)
{
    if (t->plan->build_timeout_s)
        return t->plan->build_timeout_s;
    return t->check_s ? BUILD_GRACE_S + PATIENCE * t->check_s : UNKNOWN_LIMIT_S;
}

static void note_build_time(ww_tuner *t, size_t index)
{
    double seconds = t->variants.at[index].build.seconds;

    t->build_s = t->has_built_variant ? t->build_s + (seconds - t->build_s) / 4 : seconds;
    t->longest_build_s = fmax(t->longest_build_s, seconds);
    t->has_built_variant |= index != WW_PRESENT;
}

int ww_tuner_poll_builds(ww_tuner *t, size_t *running, ww_err *err)
{
    *running = 0;
    for (size_t i = 0; i < t->variants.count; i++) {
        ww_build *build = &t->variants.at[i].build;

        if (t->variants.at[i].is_checked)
            continue; /* its command is the check */
        if (build->pid && ww_build_poll(build, build_limit_s(t, i)) && !build->failure)
            note_build_time(t, i);
        *running += build->pid != 0;
        if (build->failure && i == WW_PRESENT) {
            ww_build_show_output(build, "the build", &t->plan->setting.remarks);
            return WW_FAIL(err, "cannot build the baseline: %s", build->failure);
        }
        if (build->failure && t->variants.progress.prefix &&
            fail(t, i, WW_VARIANT_BUILD_FAILED, build->failure, err))
            return -1;
    }
    return 0;
}

bool ww_tuner_is_built(const ww_tuner *t, size_t index)
{
    const ww_build *build = &t->variants.at[index].build;

    return build->folder && !build->pid && !build->failure;
}

static void add_complaint(const char *stem, ww_err *err)
{
    char *out = ww_format("%s.stdout", stem), *errors = ww_format("%s.stderr", stem);
    char *line = ww_child_complaint(&(ww_child){.out_path = out, .err_path = errors});

    if (*line)
        ww_err_set(err, WW_ERR_FAILED, "%s: %s", err->message, line);
    free(line);
    free(errors);
    free(out);
}

typedef int measuring(ww_program_setting *, ww_program *, const ww_program_selection *,
                      const char *, ww_runs *, ww_err *);

/* Its files go afterwards, so that the next run's results cannot be an earlier one's. */
static ww_variant_outcome execute(ww_tuner *t, size_t index, ww_program_setting *setting,
                                  measuring *measure, ww_runs *runs, ww_err *err)
{
    ww_program program = ww_build_program(&t->variants.at[index].build, &t->plan->program);
    char *folder = ww_format("%s/run", t->folder), *stem = ww_format("%s/results", folder);
    double began_s = ww_monotonic_seconds();
    bool failed = ww_make_parents(stem, err) ||
                  measure(setting, &program, &(ww_program_selection){.without_kernels = true}, stem,
                          runs, err);
    bool hung = setting->timeout_s && ww_monotonic_seconds() - began_s >= setting->timeout_s;

    t->plan->program.kind = program.kind;
    if (hung)
        ww_err_set(err, WW_ERR_FAILED, "it was still running after %d s; --timeout allows more",
                   setting->timeout_s);
    else if (failed && setting == &t->quiet)
        add_complaint(stem, err);
    ww_remove_tree(folder);
    free(stem);
    free(folder);
    return hung ? WW_VARIANT_TIMEOUT : failed ? WW_VARIANT_CRASHED : WW_VARIANT_TIMED;
}

/* Equal files do not mean equal behaviour if the program reads the header when it runs. */
static bool fingerprint_files(const ww_tuner *t, size_t index, char hex[WW_HASH_TEXT_SIZE])
{
    return !ww_program_has_placeholder(&t->plan->program, WW_HEADER_PLACEHOLDER) &&
           ww_build_fingerprint(&t->variants.at[index].build, hex);
}

/* Also sets `hex` to "" unless the kernels are known. */
static ww_variant_outcome fingerprint_kernels(ww_tuner *t, size_t index,
                                              ww_program_setting *setting,
                                              char hex[WW_HASH_TEXT_SIZE], ww_err *why)
{
    ww_runs runs = {0};
    ww_variant_outcome outcome = execute(t, index, setting, ww_program_kernels, &runs, why);

    if (!ww_tune_states_fingerprint(&t->states, &runs, hex))
        *hex = '\0';
    ww_runs_free(&runs);
    return outcome;
}

/* Timings stay valid for as long as the baseline has the same device, states, directions and
 * kernels. */
static int join_progress(ww_tuner *t, const char *kernels, ww_err *err)
{
    ww_hash baseline = {0};

    ww_hash_add_text(&baseline, t->states.device ? t->states.device : "");
    ww_hash_add_text(&baseline, kernels);
    for (size_t i = 0; i < t->states.count; i++) {
        ww_hash_add_text(&baseline, t->states.at[i].key);
        ww_hash_add_text(&baseline, ww_better_names[t->states.at[i].better]);
    }
    return ww_tune_progress_join(&t->variants.progress, &baseline, err);
}

int ww_tuner_survey(ww_tuner *t, ww_err *err)
{
    ww_program program = ww_build_program(&t->variants.at[WW_PRESENT].build, &t->plan->program);
    char files[WW_HASH_TEXT_SIZE], kernels[WW_HASH_TEXT_SIZE];
    ww_runs runs = {0};

    ww_program_identify(&t->plan->setting, &program);
    t->plan->program.kind = program.kind;
    double began_s = ww_monotonic_seconds();
    bool failed = execute(t, WW_PRESENT, &t->plan->setting, ww_program_measure, &runs, err) !=
                      WW_VARIANT_TIMED ||
                  ww_tune_states_find(&runs, &t->states, err);

    ww_runs_free(&runs);
    if (failed)
        return WW_FAIL_IN(err, "cannot measure the baseline");
    t->run_s = ww_monotonic_seconds() - began_s;
    if (!t->quiet.timeout_s)
        t->quiet.timeout_s = (int)ceil(RUN_GRACE_S + PATIENCE * t->run_s);
    ww_variants_set_states(&t->variants, t->states.count);
    fingerprint_kernels(t, WW_PRESENT, &t->plan->setting, kernels, err);
    t->records_kernels = *kernels;
    if (*kernels)
        json_object_set_new(t->variants.by_code, kernels, json_integer(WW_PRESENT));
    if (fingerprint_files(t, WW_PRESENT, files))
        json_object_set_new(t->variants.by_code, files, json_integer(WW_PRESENT));
    return join_progress(t, kernels, err);
}

static ww_variant_outcome time_once(ww_tuner *t, size_t index, double *levels, ww_err *why)
{
    static const ww_variant_outcome outcomes[WW_STATUS_COUNT] = {
        [WW_STATUS_OK] = WW_VARIANT_TIMED,
        [WW_STATUS_SKIPPED] = WW_VARIANT_SKIPPED,
        [WW_STATUS_WRONG] = WW_VARIANT_WRONG,
        [WW_STATUS_CRASHED] = WW_VARIANT_CRASHED,
        [WW_STATUS_TIMEOUT] = WW_VARIANT_TIMEOUT};
    ww_runs runs = {0};
    ww_variant_outcome outcome = execute(t, index, &t->quiet, ww_program_measure, &runs, why);

    if (outcome == WW_VARIANT_TIMED)
        outcome = outcomes[ww_tune_states_read(&t->states, &runs, levels, why)];
    ww_runs_free(&runs);
    return outcome;
}

int ww_tuner_time(ww_tuner *t, size_t index, double *levels, ww_err *err)
{
    double began_s = ww_monotonic_seconds();
    ww_err why;
    ww_variant_outcome outcome = time_once(t, index, levels, &why);

    if (outcome == WW_VARIANT_TIMED && index == WW_PRESENT)
        t->run_s = ww_monotonic_seconds() - began_s;
    if (outcome == WW_VARIANT_TIMED || ww_was_interrupted())
        return 0;
    if (index != WW_PRESENT)
        return fail(t, index, outcome, why.message, err);
    if (time_once(t, index, levels, err) != WW_VARIANT_TIMED)
        return WW_FAIL_IN(err, "the baseline no longer runs");
    return 0;
}

static const json_t *look_up(const ww_tuner *t, const char *code, json_t *codes)
{
    json_array_append_new(codes, json_string(code));
    return json_object_get(t->variants.by_code, code);
}

int ww_tuner_find_original(ww_tuner *t, size_t index, json_t *codes, ww_err *err)
{
    char code[WW_HASH_TEXT_SIZE];
    ww_err why;

    if (t->plan->time_duplicates)
        return 0;
    const json_t *original = fingerprint_files(t, index, code) ? look_up(t, code, codes) : NULL;

    if (!original && t->records_kernels) {
        if (fingerprint_kernels(t, index, &t->quiet, code, &why) == WW_VARIANT_TIMEOUT)
            return fail(t, index, WW_VARIANT_TIMEOUT, why.message, err);
        original = *code ? look_up(t, code, codes) : NULL;
    }
    return original ? ww_variants_duplicate(&t->variants, index,
                                            (size_t)json_integer_value(original), err)
                    : 0;
}

bool ww_tuner_needs_check(const ww_tuner *t, size_t index)
{
    return t->plan->check && index != WW_PRESENT && !t->variants.at[index].is_checked;
}

/* The builds are looked after meanwhile, which may move the variants. */
int ww_tuner_check(ww_tuner *t, size_t index, ww_err *err)
{
    if (ww_build_start_check(&t->variants.at[index].build, t->plan->check, err))
        return -1;
    t->variants.at[index].is_checked = true;
    while (!ww_build_poll(&t->variants.at[index].build, check_limit_s(t)) &&
           !ww_was_interrupted()) {
        ww_signals_wait();
        if (t->quiet.meanwhile)
            t->quiet.meanwhile(t->quiet.context);
    }
    const ww_build *build = &t->variants.at[index].build;

    if (build->failure)
        return fail(t, index, WW_VARIANT_CHECK_FAILED, build->failure, err);
    t->check_s = fmax(t->check_s, build->seconds);
    return 0;
}
