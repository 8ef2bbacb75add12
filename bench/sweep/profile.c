/* --profile: the worker's code in this very process, for a profiler or a debugger. */
#include "bench/sweep/progress.h"
#include "bench/sweep/sweep.h"
#include "bench/sweep/tally.h"
#include "bench/worker/round.h"
#include "bench/worker/worker.h"

static void record_event(void *tally, json_t *event)
{
    if (json_object_get(event, "results"))
        ww_tally_record(tally, event);
    json_decref(event);
}

static void say_outcomes(const ww_tally *tally, bool finished)
{
    ww_progress progress = {0};
    ww_buf state = {0};

    ww_job_show(tally->job, &state);
    for (size_t i = 0; i < tally->count; i++) {
        const ww_result *result = &tally->at[i].result;

        if (result->status != WW_STATUS_OK)
            ww_progress_say(&progress, "%s: %s under %s: %s", ww_status_names[result->status],
                            state.data, result->policy, result->message);
        else if (finished)
            ww_progress_say(&progress, "launched: %s under %s", state.data, result->policy);
    }
    ww_buf_free(&state);
}

static bool profile_job(ww_device *device, const ww_plan *plan, const ww_job *job)
{
    ww_tally tally;
    bool finished = true;

    ww_tally_start(job, &device->info, &tally);
    json_t *request = ww_tally_request(&tally, plan, 1);
    if (request) {
        json_object_set_new(request, "profile", json_true());
        finished = !ww_run_round(device, plan->benchmarks, request, &(ww_kept_states){0},
                                 (ww_listener){record_event, &tally});
    }
    say_outcomes(&tally, finished);
    json_decref(request);
    ww_tally_free(&tally);
    return finished;
}

int ww_profile(const ww_sweep_settings *settings, const ww_target *target, bool *failed,
               ww_err *err)
{
    const ww_plan *plan = settings->plan;
    ww_device *device = ww_worker_open_device(target->index, err);

    if (!device || ww_device_renew_stream(device, err)) {
        ww_device_close(device);
        return -1;
    }
    ww_device_set_selector(device, ww_select_tuned, plan->tunings);
    for (size_t i = 0; i < plan->jobs.count && !*failed; i++)
        if (ww_target_takes(settings->targets, target, &plan->jobs.at[i]))
            *failed = !profile_job(device, plan, &plan->jobs.at[i]);
    ww_device_close(device);
    return 0;
}
