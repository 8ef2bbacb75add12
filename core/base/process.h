/* Other programs, run from an argument vector and never through a shell. */
#ifndef WW_CORE_BASE_PROCESS_H
#define WW_CORE_BASE_PROCESS_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

#include "core/base/buf.h"

/* How many CPUs this process may run on. */
int ww_usable_cpus(void);

/* How to start a program. Its standard input is empty. Lists end with NULL. */
typedef struct {
    const char *const *argv;
    const char *path; /* NULL looks argv[0] up in $PATH */
    /* Changes to this process's environment: "NAME=VALUE" sets a variable, and "NAME" unsets it. */
    const char *const *variables;
    int out_fd, err_fd;   /* they become its standard output and error */
    int inherited_fd;     /* a further descriptor that stays open in it; 0 for none */
    bool own_session;     /* so that one signal reaches all that it starts */
    const sigset_t *mask; /* the signals that it blocks; NULL for those that this thread blocks */
} ww_spawning;

/* The caller waits for `pid`. */
int ww_spawn(const ww_spawning *how, pid_t *pid, ww_err *err);

/* A program whose output is collected in memory. */
typedef struct {
    pid_t pid;
    int out_fd, err_fd; /* the reading ends of its standard output and error */
    ww_buf out, err;    /* what ww_process_finish read from them */
    int status;         /* the exit code, or 128 plus the signal that ended it */
} ww_process;

/* Looks argv[0] up in $PATH. `argv` ends with NULL. Standard input is empty. */
int ww_process_start(const char *const *argv, ww_process *process, ww_err *err);

/* Reads both outputs to their end and waits. An exit code other than 0 is no failure. */
int ww_process_finish(ww_process *process, ww_err *err);

/* Starts and finishes. */
int ww_process_run(const char *const *argv, ww_process *process, ww_err *err);

/* Frees the output of a process that has finished or never started. */
void ww_process_free(ww_process *process);

#endif
