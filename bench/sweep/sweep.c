#include "bench/sweep/sweep.h"

#include <stdlib.h>

#include "bench/sweep/interrupt.h"
#include "bench/sweep/kernel_pass.h"
#include "core/base/alloc.h"
#include "core/run/kernels.h"
#include "kernels/runtime/cuda/nvml.h"
#include "kernels/runtime/policy/tunings.h"

typedef struct {
    const ww_sweep_settings *settings;
    const ww_target *target;
    ww_run *run;
    struct {
        ww_tally *at;
        size_t count;
    } tallies;
    ww_session session;
    ww_progress progress;
    bool warned_of_other_process;
} sweep;

/* Between rounds no worker runs, so every process on the card is someone else's. */
static void look_for_other_processes(sweep *s)
{
    const ww_device_info *device = &s->target->info;
    unsigned count =
        device->is_gpu && !s->warned_of_other_process ? ww_nvml_process_count(device->uuid) : 0;

    if (count) {
        ww_progress_say(&s->progress,
                        "warning: %u other process%s using GPU %d, which disturbs the timings",
                        count, count == 1 ? " is" : "es are", s->target->index);
        s->warned_of_other_process = true;
    }
}

static int measure_round(sweep *s, int round, ww_err *err)
{
    int rc = 0;

    look_for_other_processes(s);
    for (size_t i = 0; i < s->tallies.count && !rc && !ww_interrupted(); i++) {
        ww_progress_show(&s->progress, round, i, s->tallies.at[i].job);
        rc = ww_session_measure(&s->session, &s->tallies.at[i], s->settings->args->rounds, err);
    }
    ww_session_rest(&s->session);
    return rc;
}

/* Otherwise a misspelt model would pass for a measurement of the user's tunings. */
static void warn_of_idle_tunings(sweep *s)
{
    const ww_tunings *tunings = s->settings->plan->tunings;

    for (size_t i = 0; tunings && i < tunings->count; i++)
        if (ww_tuning_suits_device(&tunings->at[i], &s->target->info))
            return;
    if (tunings)
        ww_progress_say(&s->progress,
                        "warning: no row of --tunings is for '%s', so it gets the shipped ones",
                        s->target->info.name);
}

static void warn_of_policies_that_never_ran(sweep *s)
{
    json_t *reasons = json_object(), *reason; /* null once the policy has run */
    const char *policy;

    for (size_t i = 0; i < s->tallies.count; i++) {
        for (size_t j = 0; j < s->tallies.at[i].count; j++) {
            const ww_entry *entry = &s->tallies.at[i].at[j];
            bool skipped = entry->result.status == WW_STATUS_SKIPPED;

            if (entry->spec->asked_for &&
                (!skipped || !json_object_get(reasons, entry->spec->name)))
                json_object_set_new(reasons, entry->spec->name,
                                    ww_json_text(skipped ? entry->result.message : NULL));
        }
    }
    json_object_foreach (reasons, policy, reason)
        if (json_is_string(reason))
            ww_progress_say(&s->progress, "warning: '%s' was skipped in every state: %s", policy,
                            json_string_value(reason));
    json_decref(reasons);
}

static void warn_of_throttling(sweep *s)
{
    size_t samples = 0, results = 0;

    for (size_t i = 0; i < s->run->results.count; i++) {
        samples += (size_t)s->run->results.at[i].throttled_samples;
        results += s->run->results.at[i].throttled_samples > 0;
    }
    if (samples)
        ww_progress_say(
            &s->progress,
            "warning: the GPU was throttled during %zu samples of %zu results; they were "
            "set aside wherever a result has others",
            samples, results);
}

static void finish_state(ww_tally *tally, bool was_timed, ww_run *run)
{
    for (size_t i = 0; i < tally->count && !was_timed; i++)
        ww_result_leave_untimed(&tally->at[i].result);
    ww_tally_finish(tally, run);
}

int ww_sweep(const ww_sweep_settings *settings, const ww_target *target, ww_run *run, ww_err *err)
{
    sweep s = {settings, target, run};
    bool times = settings->args->kernels != WW_KERNELS_ONLY;
    json_t *machine_code = json_object();
    int rc = 0;

    s.session = (ww_session){settings, target, &s.progress, run->environment};
    for (size_t i = 0; i < settings->plan->jobs.count; i++)
        if (ww_target_takes(settings->targets, target, &settings->plan->jobs.at[i]))
            ww_tally_start(&settings->plan->jobs.at[i], &target->info, WW_PUSH(&s.tallies));
    s.progress = (ww_progress){settings->args->quiet, settings->args->rounds, s.tallies.count};
    if (!s.progress.quiet && s.tallies.count)
        ww_progress_say(&s.progress, "Measuring %zu state%s on %s", s.tallies.count,
                        ww_plural(s.tallies.count), target->info.name);
    warn_of_idle_tunings(&s);
    for (int round = 0; times && round < settings->args->rounds && !rc && !ww_interrupted();
         round++)
        rc = measure_round(&s, round, err);
    if (!rc && settings->args->kernels != WW_KERNELS_OFF)
        ww_record_kernels(&s.session, s.tallies.at, s.tallies.count, machine_code);
    ww_progress_end(&s.progress);
    warn_of_policies_that_never_ran(&s);
    for (size_t i = 0; i < s.tallies.count; i++)
        finish_state(&s.tallies.at[i], times, run);
    ww_run_take_machine_code(run, machine_code);
    json_decref(machine_code);
    warn_of_throttling(&s);
    free(s.tallies.at);
    return rc;
}
