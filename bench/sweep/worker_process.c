#include "bench/sweep/worker_process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/sweep/interrupt.h"
#include "core/base/alloc.h"
#include "core/base/process.h"
#include "core/base/text.h"
#include "kernels/runtime/host/host_device.h"

#define SLICE_S 0.5

/* Makes that GPU the worker's device 0, which is where libraries work unless they are told
 * otherwise. The others stay visible. NULL if nothing need change. */
static char *put_gpu_first(int index)
{
    const char *visible = ww_getenv("CUDA_VISIBLE_DEVICES");
    ww_strings gpus = {0};
    ww_buf variable = {0};

    if (index <= 0)
        return NULL;
    if (visible)
        ww_split(visible, ',', &gpus);
    for (int i = 0, count = visible ? 0 : ww_gpu_count(&(ww_err){0}); i < count; i++)
        *WW_PUSH(&gpus) = ww_format("%d", i);
    if ((size_t)index < gpus.count) {
        ww_buf_printf(&variable, "CUDA_VISIBLE_DEVICES=%s", gpus.at[index]);
        for (size_t i = 0; i < gpus.count; i++)
            if (i != (size_t)index)
                ww_buf_printf(&variable, ",%s", gpus.at[i]);
    }
    ww_strings_free(&gpus);
    return variable.data;
}

/* Standard output is for the results alone, so whatever a benchmark prints goes to `output_fd`. */
static int spawn(ww_worker_command command, int fd, int output_fd, int device_index, bool records,
                 pid_t *pid, ww_err *err)
{
    ww_strings variables = {0};

    *WW_PUSH(&variables) =
        ww_format(WW_WORKER_VARIABLE "=%d%s", fd, records ? WW_RECORDING_SUFFIX : "");
    /* Lazy loading would make a first launch wait for the GPU, behind the gate. */
    if (!records && !getenv("CUDA_MODULE_LOADING"))
        ww_strings_add(&variables, "CUDA_MODULE_LOADING=EAGER");
    *WW_PUSH(&variables) = put_gpu_first(device_index);
    *WW_PUSH(&variables) = NULL;
    int rc = ww_spawn(&(ww_spawning){(const char *const *)command.argv, command.path,
                                     (const char *const *)variables.at, output_fd, output_fd, fd,
                                     .own_session = true},
                      pid, err);

    ww_strings_free(&variables);
    return rc;
}

static void close_output(ww_worker *worker)
{
    if (worker->channel.wake_fd)
        close(worker->channel.wake_fd);
    worker->channel.wake_fd = 0;
}

int ww_worker_start(ww_worker_command command, int device_index, bool records,
                    ww_progress *progress, ww_worker *worker, ww_err *err)
{
    int ends[2], output[2] = {0, STDERR_FILENO};

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return WW_FAIL(err, "cannot start a worker: %s", strerror(errno));
    bool passes_on = ww_progress_rewrites(progress) && !pipe2(output, O_CLOEXEC);
    *worker = (ww_worker){.channel = {ends[0], .wake_fd = output[0]}, progress};
    int rc = spawn(command, ends[1], output[1], device_index, records, &worker->pid, err);
    close(ends[1]);
    if (passes_on) {
        close(output[1]);
        fcntl(output[0], F_SETFL, O_NONBLOCK);
    }
    if (!rc)
        return 0;
    close(ends[0]);
    close_output(worker);
    *worker = (ww_worker){0};
    return WW_FAIL_IN(err, "cannot start a worker");
}

static void pass_on_output(ww_worker *worker)
{
    char text[1 << 16]; /* all that a pipe holds */
    ssize_t size = worker->channel.wake_fd ? read(worker->channel.wake_fd, text, sizeof text) : 0;

    if (size > 0)
        ww_progress_pass_on(worker->progress, text, (size_t)size);
    else if (!size)
        close_output(worker);
}

static bool has_ended(const ww_worker *worker)
{
    siginfo_t info = {0};

    return !waitid(P_PID, (id_t)worker->pid, &info, WEXITED | WNOHANG | WNOWAIT) && info.si_pid;
}

ww_reception ww_worker_receive(ww_worker *worker, double timeout_s, json_t **message)
{
    /* Waits in short intervals, since a child of the worker may keep the channel open after the
     * worker has died. */
    for (double left_s = timeout_s; !ww_interrupted();) {
        struct timespec slice = {0, (long)(fmin(left_s, SLICE_S) * 1e9)};
        double start_s = ww_host_clock_s();
        ww_reception reception =
            ww_channel_receive(&worker->channel, &slice, ww_interrupts_let_through(), message);

        /* Counts at most one interval, since time during which the job was suspended is no sign of
         * a hang. */
        left_s -= fmin(ww_host_clock_s() - start_s, SLICE_S);
        pass_on_output(worker);
        if (reception == WW_RECEIVED || reception == WW_CLOSED)
            return reception;
        if (reception == WW_TIMED_OUT && has_ended(worker))
            return WW_CLOSED;
        if (left_s <= 0)
            return WW_TIMED_OUT;
    }
    return WW_INTERRUPTED;
}

void ww_worker_end(ww_worker *worker, double patience_s, ww_buf *how)
{
    json_t *ignored = NULL;
    int status = 0;

    if (!worker->pid)
        return;
    shutdown(worker->channel.fd, SHUT_WR);
    while (patience_s > 0 && ww_worker_receive(worker, patience_s, &ignored) == WW_RECEIVED)
        json_decref(ignored);
    kill(-worker->pid, SIGKILL); /* no effect on one that is already exiting */
    TEMP_FAILURE_RETRY(waitpid(worker->pid, &status, 0));
    pass_on_output(worker);
    close_output(worker);
    if (how && WIFSIGNALED(status))
        ww_buf_printf(how, "was ended by signal %d (%s)", WTERMSIG(status),
                      strsignal(WTERMSIG(status)));
    else if (how)
        ww_buf_printf(how, "exited with status %d", WEXITSTATUS(status));
    ww_channel_close(&worker->channel);
    *worker = (ww_worker){0};
}
