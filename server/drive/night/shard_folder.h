/* The folder in which shards leave their runs for the job that judges them. Its files are named as
 * an outbox's, so the folders of several machines can be merged. */
#ifndef WW_SERVER_DRIVE_NIGHT_SHARD_FOLDER_H
#define WW_SERVER_DRIVE_NIGHT_SHARD_FOLDER_H

#include "core/run/run.h"

int ww_shard_folder_write(const char *folder, const ww_runs *runs, ww_err *err);

/* Appends the runs of this commit, from the folder and from those directly in it. Fails if there is
 * none, and for a damaged file, but only after it has read the others. */
int ww_shard_folder_read(const char *folder, const char *sha, ww_runs *runs, ww_err *err);

#endif
