#include "core/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/alloc.h"

typedef struct {
    const char **at;
    size_t count;
} environment;

int ww_usable_cpus(void)
{
    cpu_set_t cpus;

    return sched_getaffinity(0, sizeof cpus, &cpus) ? 1 : CPU_COUNT(&cpus);
}

static bool is_changed(const char *variable, const char *const *changes)
{
    size_t length = strcspn(variable, "=");

    for (; changes && *changes; changes++)
        if (strcspn(*changes, "=") == length && !strncmp(*changes, variable, length))
            return true;
    return false;
}

/* It borrows the strings. Of several changes to one variable, the last counts. */
static environment changed_environment(const char *const *changes)
{
    environment variables = {0};

    for (char **own = environ; *own; own++)
        if (!is_changed(*own, changes))
            *WW_PUSH(&variables) = *own;
    for (; changes && *changes; changes++)
        if (strchr(*changes, '=') && !is_changed(*changes, changes + 1))
            *WW_PUSH(&variables) = *changes;
    *WW_PUSH(&variables) = NULL;
    return variables;
}

int ww_spawn(const ww_spawning *how, pid_t *pid, ww_err *err)
{
    environment variables = changed_environment(how->variables);
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, how->out_fd, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, how->err_fd, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (how->inherited_fd) /* duplicating it onto itself clears close-on-exec */
        posix_spawn_file_actions_adddup2(&actions, how->inherited_fd, how->inherited_fd);
    posix_spawnattr_init(&attributes);
    if (how->mask)
        posix_spawnattr_setsigmask(&attributes, how->mask);
    posix_spawnattr_setflags(&attributes, (how->own_session ? POSIX_SPAWN_SETSID : 0) |
                                              (how->mask ? POSIX_SPAWN_SETSIGMASK : 0));
    int error = posix_spawnp(pid, how->path ? how->path : how->argv[0], &actions, &attributes,
                             (char *const *)how->argv, (char *const *)variables.at);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    free(variables.at);
    return error ? WW_FAIL(err, "cannot run '%s': %s", how->argv[0], strerror(error)) : 0;
}

static void close_if_open(int fd)
{
    if (fd >= 0)
        close(fd);
}

int ww_process_start(const char *const *argv, ww_process *process, ww_err *err)
{
    int out[2] = {-1, -1}, errors[2] = {-1, -1};

    *process = (ww_process){0};
    int rc = pipe2(out, O_CLOEXEC) || pipe2(errors, O_CLOEXEC)
                 ? WW_FAIL(err, "cannot run '%s': %s", argv[0], strerror(errno))
                 : ww_spawn(&(ww_spawning){argv, .out_fd = out[1], .err_fd = errors[1]},
                            &process->pid, err);
    close_if_open(out[1]);
    close_if_open(errors[1]);
    if (rc) {
        close_if_open(out[0]);
        close_if_open(errors[0]);
        return -1;
    }
    process->out_fd = out[0];
    process->err_fd = errors[0];
    return 0;
}

/* At the end of the pipe it sets the descriptor to -1, which poll passes over. */
static void read_piece(struct pollfd *pipe_end, ww_buf *into)
{
    char piece[1 << 14];

    if (!pipe_end->revents)
        return;
    ssize_t got = TEMP_FAILURE_RETRY(read(pipe_end->fd, piece, sizeof piece));
    if (got > 0)
        ww_buf_add(into, piece, (size_t)got);
    else
        pipe_end->fd = -1;
}

int ww_process_finish(ww_process *process, ww_err *err)
{
    /* Both at once: a child that fills the pipe that we are not reading would wait for ever. */
    struct pollfd pipes[] = {{process->out_fd, POLLIN}, {process->err_fd, POLLIN}};
    int status, rc = 0;

    while (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
        if (TEMP_FAILURE_RETRY(poll(pipes, 2, -1)) < 0) {
            rc = WW_FAIL(err, "cannot read from a child process: %s", strerror(errno));
            break;
        }
        read_piece(&pipes[0], &process->out);
        read_piece(&pipes[1], &process->err);
    }
    close(process->out_fd);
    close(process->err_fd);
    if (TEMP_FAILURE_RETRY(waitpid(process->pid, &status, 0)) < 0)
        return WW_FAIL(err, "cannot wait for a child process: %s", strerror(errno));
    process->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return rc;
}

int ww_process_run(const char *const *argv, ww_process *process, ww_err *err)
{
    return ww_process_start(argv, process, err) ? -1 : ww_process_finish(process, err);
}

void ww_process_free(ww_process *process)
{
    ww_buf_free(&process->out);
    ww_buf_free(&process->err);
    *process = (ww_process){0};
}
