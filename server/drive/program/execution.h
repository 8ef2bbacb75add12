/* One execution of a user's benchmark program: its command line, its environment and its results.
 */
#ifndef WW_SERVER_DRIVE_PROGRAM_EXECUTION_H
#define WW_SERVER_DRIVE_PROGRAM_EXECUTION_H

#include "server/drive/program/kind.h"
#include "server/drive/program/placeholder.h"
#include "server/formats/files.h"
#include "server/formats/remarks.h"

/* What all the programs of a command share. */
typedef struct {
    const ww_file_options *files;
    int timeout_s; /* of one execution; 0 for none */
    ww_remarks remarks;
    bool retries_in_parts;            /* after a crash, to get the results of the other states */
    void (*meanwhile)(void *context); /* as in ww_child */
    void *context;
} ww_program_setting;

typedef struct {
    const char *command;         /* the path of a program, or else a line for the shell */
    const char *name, *title;    /* for messages, such as "new" and "the new command" */
    const char *directory;       /* where it runs; NULL for here */
    ww_strings arguments;        /* the caller owns them */
    const ww_program_kind *kind; /* NULL while it is unknown */
    const char *header, *built;  /* what {header} and {program} stand for, or NULL */
    bool has_crashed; /* an execution has ended in a failure by itself, not by being stopped */
} ww_program;

typedef struct {
    ww_program_setting *setting;
    ww_program *program;
    const char *stem;            /* of the files that it writes, within a work folder (folder.h) */
    const ww_strings *arguments; /* in place of the program's own */
    const char *only;            /* a file for the harness's --only, or NULL */
    const ww_strings *variables; /* further ones, as NAME=VALUE; or NULL */
    bool profiles; /* it is for the kernels (profile.h), so its output is never shown */
} ww_execution;

/* Whether the command is the path of a file, which the shell must not take apart. */
bool ww_command_is_file(const char *command);

/* The paths of the files that a command names. It starts in `directory`, or here for NULL, and may
 * leave that with `cd`. */
ww_strings ww_files_of_command(const char *command, const char *directory);

/* In its command or its arguments. */
bool ww_program_has_placeholder(const ww_program *program, const char *placeholder);

/* Appends the runs that it measured. Those of a format without commits have none yet. It may learn
 * the program's kind. After a failure, such as a crash, `runs` has what the program did write. The
 * caller holds the signals (signals.h). */
int ww_execute(const ww_execution *execution, ww_runs *runs, ww_err *err);

/* Runs the program with one more argument, such as --help, and returns what it printed for the
 * caller to free. A program that fails or takes long gives "". It needs no `stem`. */
char *ww_execute_query(const ww_execution *execution, const char *option);

#endif
