#include "tests/measure/probe.h"

#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "server/client/http.h"

#define TOKEN "for-this-measurement-only"

const char *probe_program;
static struct {
    pid_t *at;
    size_t count;
} running;

void require(int rc, const ww_err *err)
{
    if (!rc)
        return;
    for (size_t i = 0; i < running.count; i++)
        if (running.at[i])
            kill(running.at[i], SIGTERM);
    fprintf(stderr, "%s\n", err->message);
    exit(2);
}

double clock_ms(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

void probe_start(const char *db_path, probe *server)
{
    ww_err err;

    *server = (probe){0};
    unsetenv("WARPWATCH_WEBHOOK"); /* made-up regressions are no news to anyone */
    require(ww_process_start((const char *[]){probe_program, "serve", "--db", db_path, "--listen",
                                              "127.0.0.1:0", "--token", TOKEN, NULL},
                             &server->process, &err),
            &err);
    *WW_PUSH(&running) = server->process.pid;
    if (read(server->process.out_fd, server->url, sizeof server->url - 1) <= 0 ||
        clock_getcpuclockid(server->process.pid, &server->cpu))
        require(WW_FAIL(&err, "the server did not start"), &err);
    server->url[strcspn(server->url, "\n")] = '\0';
}

void probe_stop(probe *server)
{
    ww_err err;

    for (size_t i = 0; i < running.count; i++)
        if (running.at[i] == server->process.pid)
            running.at[i] = 0;
    kill(server->process.pid, SIGTERM);
    require(ww_process_finish(&server->process, &err), &err);
    ww_process_free(&server->process);
}

void probe_call(const probe *server, const char *call, const ww_buf *body)
{
    bool has_slash = server->url[strlen(server->url) - 1] == '/';
    char *url = ww_format("%s%sapi/v1/%s", server->url, has_slash ? "" : "/", call);
    ww_http_reply reply = {0};
    ww_err err;

    require(ww_http_send(&(ww_http_request){url, TOKEN, body, 600}, &reply, &err), &err);
    if (reply.status != (body ? 201 : 200))
        require(WW_FAIL(&err, "%s: %d %.500s", call, reply.status, ww_buf_text(&reply.body)), &err);
    ww_http_reply_free(&reply);
    free(url);
}

void probe_time(const probe *server, const char *call, const ww_buf *body, cost *total)
{
    enum {
        SETTLE_US = 5000 /* for the server to clear up after its reply */
    };
    double cpu = clock_ms(server->cpu), start = clock_ms(CLOCK_MONOTONIC);

    probe_call(server, call, body);
    total->elapsed_ms += clock_ms(CLOCK_MONOTONIC) - start;
    usleep(SETTLE_US);
    total->cpu_ms += clock_ms(server->cpu) - cpu;
}

double probe_peak_megabytes(const probe *server)
{
    char *path = ww_format("/proc/%d/status", (int)server->process.pid);
    ww_buf status = {0};
    ww_err err;

    require(ww_file_read(path, SIZE_MAX, &status, &err), &err);
    double kibibytes = strtod(strstr(status.data, "VmHWM:") + strlen("VmHWM:"), NULL);
    ww_buf_free(&status);
    free(path);
    return kibibytes * 1024 / 1e6;
}
