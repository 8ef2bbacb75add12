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

static struct {
    bool is_worker, records, has_failed;
    int channel_fd;
    ww_err failure; /* of the recorder */
} role;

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

static int add_tunings(const json_t *greeting, ww_tunings **tunings, ww_err *err)
{
    json_t *document;
    size_t i;
    int rc = 0;

    json_array_foreach (json_object_get(greeting, "tunings"), i, document)
        rc = rc || ww_tunings_add(tunings, document, err);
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

/* By its UUID, since the program may have set CUDA_VISIBLE_DEVICES itself. */
static ww_device *open_target(const char *uuid, ww_err *err)
{
    int count = uuid ? ww_gpu_count(err) : 0;
    ww_device_info info;

    if (!uuid)
        return ww_worker_open_device(WW_HOST_INDEX, err);
    for (int i = 0; i < count; i++)
        if (!ww_gpu_describe(i, &info, err) && ww_same_text(info.uuid, uuid))
            return ww_worker_open_device(i, err);
    if (count)
        ww_err_set(err, WW_ERR_FAILED, "the worker cannot see the GPU %s", uuid);
    return NULL;
}

bool ww_worker_begin(void)
{
    const char *variable = ww_getenv(WW_WORKER_VARIABLE);

    if (variable && !role.is_worker) {
        role.is_worker = true;
        role.channel_fd = (int)strtol(variable, NULL, 10);
        role.records = ww_ends_with(variable, WW_RECORDING_SUFFIX);
        detach(role.channel_fd);
        setvbuf(stdout, NULL, _IOLBF, 0); /* or a hook that crashes would lose what it printed */
        role.has_failed = role.records && ww_recorder_open(NULL, &role.failure);
    }
    return role.is_worker;
}

void ww_worker_serve(const ww_benchmark *benchmarks, size_t count)
{
    ww_channel channel = {role.channel_fd};
    json_t *greeting = receive(&channel);
    ww_tunings *tunings = NULL;
    ww_err err = role.failure;

    ww_declare_policy_types(benchmarks, count, &tunings);
    ww_device *device = role.has_failed ? NULL : open_target(ww_json_member(greeting, "gpu"), &err);
    if (!device || add_tunings(greeting, &tunings, &err) || ww_device_renew_stream(device, &err)) {
        ww_channel_send(&channel, json_pack("{so}", "error", ww_json_text(err.message)));
        _exit(EXIT_FAILURE);
    }
    json_decref(greeting);
    ww_device_set_selector(device, ww_select_tuned, tunings);
    serve(device, benchmarks, role.records, &channel);
    ww_device_close(device);
    ww_tunings_free(tunings);
    /* The descriptor stays open, to show when the process has ended. */
    ww_buf_free(&channel.unread);
}
