#include "core/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns 0 or an errno. */
static int spawn(const char *const *argv, int out_fd, int err_fd, pid_t *pid)
{
    posix_spawn_file_actions_t actions;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, out_fd, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err_fd, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    int error = posix_spawnp(pid, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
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
    int error = pipe2(out, O_CLOEXEC) || pipe2(errors, O_CLOEXEC)
                    ? errno
                    : spawn(argv, out[1], errors[1], &process->pid);
    close_if_open(out[1]);
    close_if_open(errors[1]);
    if (error) {
        close_if_open(out[0]);
        close_if_open(errors[0]);
        return WW_FAIL(err, "cannot run '%s': %s", argv[0], strerror(error));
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
