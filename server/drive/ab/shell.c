#include "server/drive/ab/shell.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "core/base/alloc.h"

enum {
    GRACE_MS = 2000, /* between SIGTERM and SIGKILL */
    POLL_MS = 10,
};

static sigset_t deferred, usual_mask;
static bool interrupted;

void ww_shell_defer_signals(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

    sigemptyset(&deferred);
    for (size_t i = 0; i < WW_COUNT(endings); i++) {
        struct sigaction action;

        sigaction(endings[i], NULL, &action);
        if (action.sa_handler != SIG_IGN) /* as under nohup */
            sigaddset(&deferred, endings[i]);
    }
    signal(SIGCHLD, SIG_DFL); /* a child of a process that ignores it leaves no status */
    sigaddset(&deferred, SIGCHLD);
    sigprocmask(SIG_BLOCK, &deferred, &usual_mask);
}

void ww_shell_deliver_signals(void)
{
    sigprocmask(SIG_SETMASK, &usual_mask, NULL);
}

bool ww_shell_was_interrupted(void)
{
    return interrupted;
}

/* In a session of its own, so that one signal reaches all that it starts, and so that a prompt for
 * a password fails instead of waiting unseen. Returns 0 or an errno. */
static int spawn(const ww_shell_command *command, pid_t *pid)
{
    const char *argv[] = {"sh", "-c", command->line, NULL};
    const int anew = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, command->out_path, anew, 0666);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, command->err_path, anew, 0666);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &usual_mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
    int error = posix_spawn(pid, "/bin/sh", &actions, &attributes, (char *const *)argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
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

static int wait_for(pid_t pid, int timeout_s, int *status, ww_err *err)
{
    while (waitpid(pid, status, WNOHANG) != pid) {
        int arrived = sigtimedwait(&deferred, NULL, &(struct timespec){timeout_s});

        if (arrived < 0 && errno == EAGAIN)
            return WW_FAIL(err, "it was still running after %d s; --timeout allows more",
                           timeout_s);
        if (arrived > 0 && arrived != SIGCHLD) {
            interrupted = true;
            raise(arrived); /* it waits until the signals are delivered */
            return WW_FAIL(err, "it was interrupted");
        }
    }
    if (WIFSIGNALED(*status))
        return WW_FAIL(err, "a signal ended it: %s", strsignal(WTERMSIG(*status)));
    *status = WEXITSTATUS(*status);
    return 0;
}

int ww_shell_run(const ww_shell_command *command, int *status, ww_err *err)
{
    pid_t pid;
    int error = spawn(command, &pid);

    if (error)
        return WW_FAIL(err, "cannot start it: %s", strerror(error));
    int rc = wait_for(pid, command->timeout_s, status, err);
    end_group(pid);
    return rc;
}
