#include "server/drive/program/child.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/deadline.h"
#include "core/base/process.h"
#include "server/drive/program/signals.h"

enum {
    GRACE_MS = 5000, /* between SIGTERM and SIGKILL, for the harness to write what it has */
    POLL_MS = 10,
    PROGRESS_S = 30,
    TAIL_BYTES = 1 << 20,
    TAIL_LINES = 10,
    LONGEST_LINE = 300,
    MOST_WARNINGS = 10,
};

/* Appends the last lines of a file that are not empty. */
static void read_tail(const char *path, ww_strings *lines)
{
    FILE *file = fopen(path, "rbe");
    char *text = ww_alloc(TAIL_BYTES + 1, 1), *rest = text;

    if (file && fseek(file, -TAIL_BYTES, SEEK_END))
        rewind(file);
    if (file && fread(text, 1, TAIL_BYTES, file))
        for (const char *line; (line = strsep(&rest, "\r\n"));)
            if (*line)
                ww_strings_add(lines, line);
    if (file)
        fclose(file);
    free(text);
}

static void show_progress(const ww_child *child, int seconds)
{
    ww_strings lines = {0};

    read_tail(child->err_path, &lines);
    read_tail(child->out_path, &lines);
    child->remarks->say("  running for %d:%02d%s%.*s", seconds / 60, seconds % 60,
                        lines.count ? " | " : "", LONGEST_LINE,
                        lines.count ? lines.at[lines.count - 1] : "");
    ww_strings_free(&lines);
}

/* Users' commands neither store results nor need the right to. The list ends with NULL. */
static ww_strings list_variables(const ww_child *child)
{
    ww_strings variables = {0};

    if (child->variables)
        ww_strings_extend(&variables, child->variables);
    ww_strings_add(&variables, "WARPWATCH_DB");
    ww_strings_add(&variables, "WARPWATCH_TOKEN");
    *WW_PUSH(&variables) = NULL;
    return variables;
}

/* In a session of its own, so that one signal reaches all that it starts, and so that a prompt for
 * a password fails instead of waiting unseen. */
int ww_child_start(const ww_child *child, pid_t *pid, ww_err *err)
{
    const int anew = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;
    ww_strings variables = list_variables(child);
    ww_spawning how = {child->argv,
                       .variables = (const char *const *)variables.at,
                       .out_fd = open(child->out_path, anew, 0666),
                       .err_fd = open(child->err_path, anew, 0666),
                       .own_session = true,
                       .mask = ww_signals_usual_mask()};
    int rc = how.out_fd < 0 || how.err_fd < 0
                 ? WW_FAIL(err, "cannot create '%s': %s", child->out_path, strerror(errno))
                 : ww_spawn(&how, pid, err);

    if (how.out_fd >= 0)
        close(how.out_fd);
    if (how.err_fd >= 0)
        close(how.err_fd);
    ww_strings_free(&variables);
    return rc;
}

static int wait_for(const ww_child *child, pid_t pid, int *status, ww_err *err)
{
    double began = ww_monotonic_seconds();

    for (int shown = 0; waitpid(pid, status, WNOHANG) != pid; ww_signals_wait()) {
        int seconds = (int)(ww_monotonic_seconds() - began);

        if (ww_was_interrupted())
            return WW_FAIL(err, "it was interrupted");
        if (child->timeout_s && seconds >= child->timeout_s)
            return WW_FAIL(err, "it was still running after %d s; --timeout allows more",
                           child->timeout_s);
        if (child->meanwhile)
            child->meanwhile(child->context);
        if (seconds >= shown + PROGRESS_S)
            show_progress(child, shown = seconds);
    }
    if (WIFSIGNALED(*status))
        return WW_FAIL(err, "a signal ended it: %s", strsignal(WTERMSIG(*status)));
    *status = WEXITSTATUS(*status);
    return 0;
}

/* Also after a command that ended well: what it left running would disturb the next one. */
static void end_group(pid_t leader)
{
    kill(-leader, SIGTERM);
    for (int waited = 0; waited < GRACE_MS; waited += POLL_MS) {
        waitpid(leader, NULL, WNOHANG);
        if (kill(-leader, 0))
            return;
        usleep(POLL_MS * 1000);
    }
    kill(-leader, SIGKILL);
    waitpid(leader, NULL, WNOHANG);
}

int ww_child_run(const ww_child *child, int *status, ww_err *err)
{
    pid_t pid;

    if (ww_child_start(child, &pid, err))
        return -1;
    int rc = wait_for(child, pid, status, err);
    end_group(pid);
    return rc;
}

static void show_tail(const ww_child *child, const char *path, const char *stream)
{
    ww_strings lines = {0};

    read_tail(path, &lines);
    if (lines.count)
        child->remarks->say("%s's standard %s ends with:", child->title, stream);
    for (size_t i = lines.count - WW_MIN(lines.count, TAIL_LINES); i < lines.count; i++)
        child->remarks->say("  | %.*s", LONGEST_LINE, lines.at[i]);
    ww_strings_free(&lines);
}

void ww_child_show_output(const ww_child *child)
{
    if (ww_was_interrupted())
        return;
    show_tail(child, child->out_path, "output");
    show_tail(child, child->err_path, "error");
}

/* A compiler's first error is the cause of the others. */
char *ww_child_complaint(const ww_child *child)
{
    ww_strings lines = {0};
    size_t first = 0;

    read_tail(child->err_path, &lines);
    if (!lines.count)
        read_tail(child->out_path, &lines);
    while (first + 1 < lines.count && !strcasestr(lines.at[first], "error"))
        first++;
    char *line = ww_format("%.*s", LONGEST_LINE, lines.count ? lines.at[first] : "");
    ww_strings_free(&lines);
    return line;
}

void ww_child_show_warnings(const ww_child *child, const char *name)
{
    ww_strings lines = {0};
    int shown = 0;

    read_tail(child->err_path, &lines);
    for (size_t i = 0; i < lines.count && shown < MOST_WARNINGS; i++)
        if (strcasestr(lines.at[i], "warning")) {
            ww_remark(child->remarks, "%s: %.*s", name, LONGEST_LINE, lines.at[i]);
            shown++;
        }
    ww_strings_free(&lines);
}
