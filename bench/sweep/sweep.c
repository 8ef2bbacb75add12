#include "bench/sweep/sweep.h"

#include <stdlib.h>

#include "bench/sweep/interrupt.h"
#include "bench/sweep/progress.h"
#include "bench/sweep/tally.h"
#include "bench/sweep/worker_process.h"
#include "core/alloc.h"
#include "kernels/runtime/nvml.h"
#include "kernels/runtime/tunings.h"

enum {
    PATIENCE_OUTSIDE_LAUNCHES = 10, /* times --kill-after */
    GRACE_S = 1,                    /* for the flushes and the quick launches of a turn */
};

typedef struct {
    const ww_sweep_settings *settings;
    const ww_target *target;
    ww_run *run;
    struct {
        ww_tally *at;
        size_t count;
    } tallies;
    ww_worker worker;
    ww_progress progress;
    bool warned_of_company;
} sweep;

/* One request, as far as the worker has got with it. */
typedef struct {
    ww_tally *tally;
    json_t *busy; /* its latest such event */
    bool is_done, has_faulted;
} exchange;

static json_int_t launches_of(const exchange *x)
{
    return json_integer_value(json_object_get(x->busy, "launches"));
}

static double patience_s(const sweep *s, const exchange *x)
{
    double steps = launches_of(x) ? (double)launches_of(x) : PATIENCE_OUTSIDE_LAUNCHES;

    return steps * s->settings->args->kill_after_s + x->tally->job->method.throttle_delay_s +
           GRACE_S;
}

static void announce_failure(sweep *s, const ww_tally *tally, const json_t *ids)
{
    const ww_result *first = &tally->at[json_integer_value(json_array_get(ids, 0))].result;
    ww_buf subject = {0};

    if (!json_array_size(ids))
        return;
    ww_job_show(tally->job, &subject);
    for (size_t i = 0; i < json_array_size(ids); i++)
        ww_buf_printf(&subject, "%s%s", i ? " and " : " under ",
                      tally->at[json_integer_value(json_array_get(ids, i))].result.policy);
    ww_progress_say(&s->progress, "%s: %s: %s", ww_status_names[first->status], subject.data,
                    first->message);
    ww_buf_free(&subject);
}

static int take_event(sweep *s, exchange *x, json_t *event, ww_err *err)
{
    if (json_object_get(event, "error"))
        return WW_FAIL(err, "%s", json_string_value(json_object_get(event, "error")));
    if (json_object_get(event, "busy")) {
        json_decref(x->busy);
        x->busy = json_incref(event);
    } else if (json_object_get(event, "done")) {
        json_object_update(s->run->environment, json_object_get(event, "environment"));
        x->is_done = x->tally->is_checked = true;
    } else {
        ww_tally_record(x->tally, event);
        x->has_faulted = json_integer_value(json_object_get(event, "status")) > WW_STATUS_SKIPPED;
        if (x->has_faulted)
            announce_failure(s, x->tally, json_object_get(event, "results"));
    }
    return 0;
}

/* The worker has died or hung. */
static int blame(sweep *s, const exchange *x, bool hung, bool was_fresh, ww_err *err)
{
    const json_t *ids = json_object_get(x->busy, "busy");
    ww_buf what = {0};
    int rc = 0;

    ww_buf_puts(&what, "the worker ");
    ww_worker_end(&s->worker, 0, hung ? NULL : &what);
    if (hung)
        ww_buf_printf(&what, "outlasted %s--kill-after (%g s)", launches_of(x) ? "" : "ten times ",
                      s->settings->args->kill_after_s);
    if (x->busy) {
        ww_buf_printf(&what, " while %s", json_string_value(json_object_get(x->busy, "doing")));
        ww_tally_fail(x->tally, ids, hung ? WW_STATUS_TIMEOUT : WW_STATUS_CRASHED, what.data);
        announce_failure(s, x->tally, ids);
    } else if (was_fresh) {
        rc = WW_FAIL(err, "%s before it began to measure", what.data);
    }
    ww_buf_free(&what);
    return rc;
}

static int start_worker(sweep *s, ww_err *err)
{
    const ww_tunings *tunings = s->settings->plan->tunings;

    if (ww_worker_start(s->settings->argv, s->target->index, &s->worker, err))
        return -1;
    ww_channel_send(&s->worker.channel,
                    json_pack("{sO*}", "tunings", tunings ? tunings->documents : NULL));
    return 0;
}

/* Takes the request's reference. Unless it ends as done, the worker is gone afterwards. */
static int converse(sweep *s, json_t *request, exchange *x, ww_err *err)
{
    bool is_fresh = !s->worker.pid;
    int rc = is_fresh ? start_worker(s, err) : 0;

    if (rc) {
        json_decref(request);
        return -1;
    }
    ww_channel_send(&s->worker.channel, request);
    while (!rc && !x->is_done && !x->has_faulted) {
        json_t *event = NULL;
        ww_reception reception = ww_worker_receive(&s->worker, patience_s(s, x), &event);

        if (ww_interrupted())
            x->has_faulted = true;
        else if (reception != WW_RECEIVED)
            return blame(s, x, reception == WW_TIMED_OUT, is_fresh, err);
        else
            rc = take_event(s, x, event, err);
        json_decref(event);
    }
    if (!x->is_done)
        ww_worker_end(&s->worker, 0, NULL);
    return rc;
}

/* Each attempt that fails takes at least one policy out, so this ends. */
static int measure_state(sweep *s, ww_tally *tally, ww_err *err)
{
    for (bool is_done = false; !is_done && !ww_interrupted();) {
        json_t *request = ww_tally_request(tally, s->settings->plan, s->settings->args->rounds);
        exchange x = {tally};

        if (!request)
            break;
        int rc = converse(s, request, &x, err);
        json_decref(x.busy);
        if (rc)
            return -1;
        is_done = x.is_done;
    }
    return 0;
}

/* Between rounds no worker runs, so every process on the card is someone else's. */
static void look_for_company(sweep *s)
{
    const ww_device_info *device = &s->target->info;
    unsigned count =
        device->is_gpu && !s->warned_of_company ? ww_nvml_process_count(device->uuid) : 0;

    if (count) {
        ww_progress_say(&s->progress,
                        "warning: %u other process%s using GPU %d, which disturbs the timings",
                        count, count == 1 ? " is" : "es are", s->target->index);
        s->warned_of_company = true;
    }
}

static int measure_round(sweep *s, int round, ww_err *err)
{
    int rc = 0;

    look_for_company(s);
    for (size_t i = 0; i < s->tallies.count && !rc && !ww_interrupted(); i++) {
        ww_progress_show(&s->progress, round, i, s->tallies.at[i].job);
        rc = measure_state(s, &s->tallies.at[i], err);
    }
    ww_worker_end(&s->worker, s->settings->args->kill_after_s + GRACE_S, NULL);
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

int ww_sweep(const ww_sweep_settings *settings, const ww_target *target, ww_run *run, ww_err *err)
{
    sweep s = {settings, target, run};
    int rc = 0;

    for (size_t i = 0; i < settings->plan->jobs.count; i++)
        if (ww_target_takes(settings->targets, target, &settings->plan->jobs.at[i]))
            ww_tally_start(&settings->plan->jobs.at[i], &target->info, WW_PUSH(&s.tallies));
    s.progress = (ww_progress){settings->args->quiet, settings->args->rounds, s.tallies.count};
    if (!s.progress.quiet && s.tallies.count)
        ww_progress_say(&s.progress, "Measuring %zu state%s on %s", s.tallies.count,
                        s.tallies.count == 1 ? "" : "s", target->info.name);
    warn_of_idle_tunings(&s);
    for (int round = 0; round < settings->args->rounds && !rc && !ww_interrupted(); round++)
        rc = measure_round(&s, round, err);
    ww_progress_end(&s.progress);
    warn_of_policies_that_never_ran(&s);
    for (size_t i = 0; i < s.tallies.count; i++)
        ww_tally_finish(&s.tallies.at[i], run);
    warn_of_throttling(&s);
    free(s.tallies.at);
    return rc;
}
