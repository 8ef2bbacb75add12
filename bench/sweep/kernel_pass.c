#include "bench/sweep/kernel_pass.h"

#include "bench/sweep/interrupt.h"
#include "core/base/alloc.h"
#include "core/run/kernels.h"

/* For --kernels only, where no round has told them. */
static void take_facts(const ww_result *recorded, ww_result *result)
{
    result->policy_params = json_incref(recorded->policy_params);
    result->code_hash = ww_strdup(recorded->code_hash);
    result->bytes = recorded->bytes;
    result->items = recorded->items;
    result->status = recorded->status;
    result->message = ww_strdup(recorded->message);
}

/* On a tally of its own, so that a fault under CUPTI costs no result its times. */
static int record_state(ww_session *session, ww_tally *tally, ww_err *err)
{
    ww_tally pass;

    ww_tally_start(tally->job, &session->target->info, &pass);
    for (size_t i = 0; i < pass.count; i++)
        pass.at[i].result.status = tally->at[i].result.status;
    int rc = ww_session_measure(session, &pass, 1, err);
    for (size_t i = 0; i < pass.count; i++) {
        ww_result *result = &tally->at[i].result, *recorded = &pass.at[i].result;

        result->kernels = json_incref(recorded->kernels);
        if (result->status == WW_STATUS_OK && session->settings->args->kernels == WW_KERNELS_ONLY)
            take_facts(recorded, result);
    }
    ww_tally_free(&pass);
    return rc;
}

void ww_record_kernels(const ww_session *timing, ww_tally *tallies, size_t count,
                       json_t *machine_code)
{
    ww_session session = {timing->settings, timing->target, timing->progress,
                          .machine_code = machine_code};
    ww_err err;

    if (!session.target->info.is_gpu || !count)
        return;
    int rc = ww_refuse_under_profiler(&err);
    for (size_t i = 0; i < count && !rc && !ww_interrupted(); i++)
        rc = record_state(&session, &tallies[i], &err);
    ww_session_rest(&session);
    if (rc)
        ww_progress_say(session.progress, "warning: the kernels are not recorded: %s", err.message);
}
