/* Runs a user's command line so that nothing of it outlives a timeout or an interrupt. */
#ifndef WW_SERVER_DRIVE_AB_SHELL_H
#define WW_SERVER_DRIVE_AB_SHELL_H

#include <stdbool.h>

#include <warpwatch/error.h>

/* Between these two, the signals that would end this process only end the command that is running,
 * and fail its call. The second lets such a signal take effect, so clean up before it. */
void ww_shell_defer_signals(void);
void ww_shell_deliver_signals(void);

/* Whether such a signal has ended a command. */
bool ww_shell_was_interrupted(void);

typedef struct {
    const char *line;
    const char *out_path, *err_path; /* they receive its standard output and error */
    int timeout_s;
} ww_shell_command;

/* `status` becomes the exit code, which is no failure. A timeout or a signal is one. */
int ww_shell_run(const ww_shell_command *command, int *status, ww_err *err);

#endif
