/* What a search has found so far, in a folder from which it resumes and that several jobs may
 * share.
 *
 * Each job appends lines of JSON to a file of its own and reads those of the others. So nothing is
 * locked, a network file system will do, and the folders of several machines can be merged. A file
 * is named SEARCH-BASELINE-JOB.jsonl: a hash of the commands and sources, a hash of the baseline's
 * device, states and kernels, and a random number. */
#ifndef WW_SERVER_DRIVE_TUNE_PROGRESS_H
#define WW_SERVER_DRIVE_TUNE_PROGRESS_H

#include "core/base/hash.h"
#include "core/base/json.h"

#define WW_TUNE_PROGRESS "warpwatch-tune.progress" /* the folder by default */

/* A zeroed one is closed. */
typedef struct {
    const char *folder;
    char *search, *prefix; /* the first part of the names, and the first two */
    char *own_name;
    int fd;
    json_t *offsets; /* how far each file has been read */
} ww_tune_progress;

int ww_tune_progress_open(const char *folder, const ww_hash *search, ww_tune_progress *progress,
                          ww_err *err);

/* Whether a job of this search has left something, whatever its baseline. */
bool ww_tune_progress_exists(const ww_tune_progress *progress);

/* Makes this job's file. Lines can be read and appended from then on. */
int ww_tune_progress_join(ww_tune_progress *progress, const ww_hash *baseline, ww_err *err);

/* An array of the other jobs' lines since the last call. Damaged ones are passed over. */
json_t *ww_tune_progress_read(ww_tune_progress *progress);

int ww_tune_progress_append(const ww_tune_progress *progress, const json_t *line, ww_err *err);

/* Unless they are needed, it removes the files of this search. An empty default folder goes too. */
void ww_tune_progress_close(ww_tune_progress *progress, bool is_needed);

#endif
