/* One variant's folder, and a user's command that works there in the background: its build, or its
 * check. Many may run at once, each at the lowest priority. The caller holds the signals. */
#ifndef WW_SERVER_DRIVE_VARIANT_BUILD_H
#define WW_SERVER_DRIVE_VARIANT_BUILD_H

#include <sys/types.h>

#include "core/base/hash.h"
#include "core/base/json.h"
#include "server/drive/program/execution.h"

/* A zeroed one is closed. */
typedef struct {
    char *folder, *header, *program;
    pid_t pid;         /* 0 unless a command is running */
    bool owes_program; /* the command is a build that names {program} */
    double began_s, seconds;
    char *failure; /* why the last command failed, or NULL */
} ww_build;

/* Refuses a build that cannot make variants side by side, or a program that would not run them. */
int ww_check_build_commands(const char *build, const ww_program *program, ww_err *err);

/* Appends the source files that a command names. */
void ww_list_sources(const char *command, ww_strings *paths);

/* A file name for what the command builds, after its first source. The caller frees it. */
char *ww_name_built_program(const char *command);

/* Makes a folder within a work folder (folder.h), with the header for `macros` (macros.h). */
int ww_build_open(const char *root, const char *file_name, const json_t *macros, ww_build *build,
                  ww_err *err);

/* For a `command` of NULL there is nothing to build, and so it has ended at once. */
int ww_build_start(ww_build *build, const char *command, ww_err *err);
int ww_build_start_check(ww_build *build, const char *command, ww_err *err);

/* Whether the command has ended. One that has run for longer than `limit_s` is ended, and fails. */
bool ww_build_poll(ww_build *build, double limit_s);

/* Says the last lines that the command printed. */
void ww_build_show_output(const ww_build *build, const char *title, ww_remarks *remarks);

/* A copy of `program` whose placeholders stand for this build. */
ww_program ww_build_program(const ww_build *build, const ww_program *program);

/* The hash of the files that were built, which are {program} and those beside it. False if there is
 * none, or one that is no plain file. */
bool ww_build_fingerprint(const ww_build *build, char hex[WW_HASH_TEXT_SIZE]);

/* Ends the command and removes the folder. */
void ww_build_close(ww_build *build);

#endif
