#include "bench/worker/worker.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "bench/common/channel.h"
#include "bench/common/signals.h"
#include "bench/common/tables.h"
#include "bench/worker/round.h"
#include "core/base/alloc.h"
#include "core/cuda/recorder.h"
#include "kernels/runtime/policy/tunings.h"

static void send_event(void *channel, json_t *event)
{
    fflush(NULL); /* what a hook printed must not be lost if the next one crashes */
    ww_channel_send(channel, event);
}

static void disregard(int number)
{
    (void)number;
}

/* The harness alone decides when a worker ends, even if a scheduler signals every process of a job.
 * Handlers, unlike SIG_IGN, are not passed on to the programs that a benchmark starts. */
static void detach(int channel_fd)
{
    static const int signals[] = WW_ENDING_SIGNALS;
    sigset_t none;

    for (size_t i = 0; i < WW_COUNT(signals); i++)
        if (ww_takes_signal(signals[i]))
            signal(signals[i], disregard);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    fcntl(channel_fd, F_SETFD, FD_CLOEXEC);
    unsetenv(WW_WORKER_VARIABLE);
}

static json_t *receive(ww_channel *channel)
{
    json_t *message = NULL;

    while (ww_channel_receive(channel, NULL, NULL, &message) == WW_INTERRUPTED)
        continue;
    return message;
}

static int receive_tunings(ww_channel *channel, ww_tunings **tunings, ww_err *err)
{
    json_t *greeting = receive(channel), *document;
    size_t i;
    int rc = 0;

    json_array_foreach (json_object_get(greeting, "tunings"), i, document)
        rc = rc || ww_tunings_add(tunings, document, err);
    json_decref(greeting);
    return rc ? -1 : 0;
}

static void serve(ww_device *device, const ww_benchmark *benchmarks, bool records,
                  ww_channel *channel)
{
    ww_kept_states kept = {0};

    for (json_t *request; (request = receive(channel)); json_decref(request)) {
        json_object_set_new(request, "record", json_boolean(records));
        if (ww_run_round(device, benchmarks, request, &kept, (ww_listener){send_event, channel}))
            _exit(EXIT_FAILURE); /* even the exit handlers may hang or crash now */
    }
    ww_kept_free(&kept);
}

ww_device *ww_worker_open_device(int index, ww_err *err)
{
    return index == WW_HOST_INDEX ? ww_device_open_host(0, err) : ww_device_open_gpu(index, err);
}

void ww_worker_main(const ww_benchmark *benchmarks, size_t count, const char *variable)
{
    char *rest;
    ww_channel channel = {(int)strtol(variable, &rest, 10)};
    int index = (int)strtol(rest + (*rest == ','), NULL, 10);
    bool records = ww_ends_with(variable, WW_RECORDING_SUFFIX);
    ww_tunings *tunings = NULL;
    ww_err err;

    detach(channel.fd);
    setvbuf(stdout, NULL, _IOLBF, 0); /* or a hook that crashes would lose what it printed */
    ww_declare_policy_types(benchmarks, count, &tunings);
    ww_device *device =
        records && ww_recorder_open(NULL, &err) ? NULL : ww_worker_open_device(index, &err);
    if (!device || receive_tunings(&channel, &tunings, &err) ||
        ww_device_renew_stream(device, &err)) {
        ww_channel_send(&channel, json_pack("{so}", "error", ww_json_text(err.message)));
        _exit(EXIT_FAILURE);
    }
    ww_device_set_selector(device, ww_select_tuned, tunings);
    serve(device, benchmarks, records, &channel);
    ww_device_close(device);
    ww_tunings_free(tunings);
    /* The descriptor stays open, to show when the process has ended. */
    ww_buf_free(&channel.unread);
    exit(EXIT_SUCCESS);
}
