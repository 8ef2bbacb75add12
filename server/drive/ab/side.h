/* One of the two commands of a comparison: runs it, and reads what it measured. */
#ifndef WW_SERVER_DRIVE_AB_SIDE_H
#define WW_SERVER_DRIVE_AB_SIDE_H

#include "server/formats/files.h"
#include "server/formats/remarks.h"

/* In a command line, the file that it is to write. */
#define WW_AB_PLACEHOLDER "{out}"

/* What both sides share. */
typedef struct {
    const char *folder; /* from ww_ab_folder_open */
    const ww_file_options *files;
    int timeout_s;
    ww_remarks remarks;
} ww_ab_setting;

typedef struct {
    const char *name; /* "old" or "new" */
    const char *command;
    bool is_nvbench; /* it turned out to need that program's option for a file */
} ww_ab_side;

/* Appends the runs of the round with this number, from 1. Before it fails it says what the command
 * printed last. The caller has deferred the signals (shell.h), and frees `runs` either way. */
int ww_ab_measure(ww_ab_setting *setting, ww_ab_side *side, int round, ww_runs *runs, ww_err *err);

/* Has the harness measure only these series from now on. Other programs do not know
 * the variable that says so. */
int ww_ab_narrow(const ww_ab_setting *setting, json_t *series, ww_err *err);

#endif
