#include "bench/sweep/session.h"

#include "bench/sweep/interrupt.h"
#include "kernels/runtime/policy/tunings.h"

enum {
    PATIENCE_OUTSIDE_LAUNCHES = 10, /* times --kill-after */
    GRACE_S = 1,                    /* for the flushes and quick launches of a burst */
};

/* The progress of one request. */
typedef struct {
    ww_tally *tally;
    json_t *busy; /* its latest such event */
    bool is_done, has_faulted;
} exchange;

static json_int_t launches_of(const exchange *x)
{
    return json_integer_value(json_object_get(x->busy, "launches"));
}

static bool is_impatient(const ww_session *s, const exchange *x)
{
    return launches_of(x) && s->hung_after_s && s->hung_after_s < s->settings->args->kill_after_s;
}

static double patience_s(const ww_session *s, const exchange *x)
{
    double steps = launches_of(x) ? (double)launches_of(x) : PATIENCE_OUTSIDE_LAUNCHES;
    double step_s = is_impatient(s, x) ? s->hung_after_s : s->settings->args->kill_after_s;

    return steps * step_s + x->tally->job->method.throttle_delay_s + GRACE_S;
}

static void announce_failure(ww_session *s, const ww_tally *tally, const json_t *ids)
{
    const ww_result *first = &ww_tally_entry(tally, ids, 0)->result;
    ww_buf subject = {0};

    if (!json_array_size(ids))
        return;
    ww_job_show(tally->job, &subject);
    for (size_t i = 0; i < json_array_size(ids); i++)
        ww_buf_printf(&subject, "%s%s", i ? " and " : " under ",
                      ww_tally_entry(tally, ids, i)->result.policy);
    ww_progress_say(s->progress, "%s: %s: %s",
                    s->machine_code ? "warning: the kernels are not recorded"
                                    : ww_status_names[first->status],
                    subject.data, first->message);
    ww_buf_free(&subject);
}

static int take_event(ww_session *s, exchange *x, json_t *event, ww_err *err)
{
    if (json_object_get(event, "error"))
        return WW_FAIL(err, "%s", ww_json_member(event, "error"));
    if (json_object_get(event, "busy")) {
        json_decref(x->busy);
        x->busy = json_incref(event);
    } else if (json_object_get(event, "done")) {
        json_object_update(s->environment, json_object_get(event, "environment"));
        json_object_update(s->machine_code, json_object_get(event, "machine_code"));
        ww_tally_conclude(x->tally, event);
        x->is_done = true;
    } else {
        ww_tally_record(x->tally, event);
        x->has_faulted = json_integer_value(json_object_get(event, "status")) > WW_STATUS_SKIPPED;
        if (x->has_faulted)
            announce_failure(s, x->tally, json_object_get(event, "results"));
    }
    return 0;
}

/* The worker has died or hung. */
static int blame(ww_session *s, const exchange *x, bool hung, bool was_fresh, ww_err *err)
{
    const json_t *ids = json_object_get(x->busy, "busy");
    ww_buf what = {0};
    int rc = 0;

    ww_buf_puts(&what, "the worker ");
    ww_worker_end(&s->worker, 0, hung ? NULL : &what);
    if (hung && is_impatient(s, x))
        ww_buf_printf(&what, "took more than %.3g s", s->hung_after_s);
    else if (hung)
        ww_buf_printf(&what, "outlasted %s--kill-after (%g s)", launches_of(x) ? "" : "ten times ",
                      s->settings->args->kill_after_s);
    if (x->busy) {
        ww_buf_printf(&what, " while %s", ww_json_member(x->busy, "doing"));
        ww_tally_fail(x->tally, ids, hung ? WW_STATUS_TIMEOUT : WW_STATUS_CRASHED, what.data);
        announce_failure(s, x->tally, ids);
    } else if (was_fresh) {
        rc = WW_FAIL(err, "%s before it began to measure", what.data);
    }
    ww_buf_free(&what);
    return rc;
}

static int start_worker(ww_session *s, ww_err *err)
{
    const ww_tunings *tunings = s->settings->plan->tunings;
    const ww_device_info *device = &s->target->info;

    if (ww_worker_start(s->settings->worker, s->target->index, s->machine_code, s->progress,
                        &s->worker, err))
        return -1;
    ww_channel_send(&s->worker.channel,
                    json_pack("{ss*, sO*}", "gpu", device->is_gpu ? device->uuid : NULL, "tunings",
                              tunings ? tunings->documents : NULL));
    return 0;
}

/* Takes the request's reference. Unless it ends as done, the worker is gone afterwards. */
static int converse(ww_session *s, json_t *request, exchange *x, ww_err *err)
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

/* Every policy was skipped. In a later round they stay ok, so asking again would never end. */
static bool has_nobody_to_blame(const exchange *x)
{
    return x->busy && !json_array_size(json_object_get(x->busy, "busy"));
}

/* Every other failed attempt removes at least one policy, so the loop ends. */
int ww_session_measure(ww_session *session, ww_tally *tally, int rounds, ww_err *err)
{
    for (bool is_done = false; !is_done && !ww_interrupted();) {
        json_t *request = ww_tally_request(tally, session->settings->plan, rounds);
        exchange x = {tally};

        if (!request)
            break;
        int rc = converse(session, request, &x, err);
        is_done = x.is_done || has_nobody_to_blame(&x);
        json_decref(x.busy);
        if (rc)
            return -1;
    }
    return 0;
}

void ww_session_rest(ww_session *session)
{
    ww_worker_end(&session->worker, session->settings->args->kill_after_s + GRACE_S, NULL);
}
