/* Runs a user's command so that nothing of it outlives a timeout or an interrupt. Its output goes
 * to files, and is shown only where it helps. */
#ifndef WW_SERVER_DRIVE_PROGRAM_CHILD_H
#define WW_SERVER_DRIVE_PROGRAM_CHILD_H

#include <sys/types.h>

#include "core/base/text.h"
#include "server/formats/remarks.h"

typedef struct {
    const char *title;                /* what messages call it, such as "the new command" */
    const char *const *argv;          /* ends with NULL */
    const ww_strings *variables;      /* NAME=VALUE to set one, NAME to unset it; or NULL */
    const char *out_path, *err_path;  /* they receive its standard output and error */
    int timeout_s;                    /* 0 for none */
    ww_remarks *remarks;              /* hears twice a minute that it is still running */
    void (*meanwhile)(void *context); /* optional: called whenever another child may have ended */
    void *context;
} ww_child;

/* `status` becomes the exit code, which is no failure. A timeout or a signal is one. The caller
 * holds the signals (signals.h). */
int ww_child_run(const ww_child *child, int *status, ww_err *err);

/* Only starts it, as the leader of a process group. The caller waits for it and ends that group. */
int ww_child_start(const ww_child *child, pid_t *pid, ww_err *err);

/* The line of its output that best tells why it failed, or "", for the caller to free. */
char *ww_child_complaint(const ww_child *child);

/* Says the last lines of both outputs, unless the user interrupted it. */
void ww_child_show_output(const ww_child *child);

/* Says each line of its standard error that is a warning, such as of throttling, once. */
void ww_child_show_warnings(const ww_child *child, const char *name);

#endif
