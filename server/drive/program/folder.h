/* Where users' programs write. */
#ifndef WW_SERVER_DRIVE_PROGRAM_FOLDER_H
#define WW_SERVER_DRIVE_PROGRAM_FOLDER_H

#include <warpwatch/error.h>

/* Makes a temporary path that leads to an empty folder: to `keep`, unless that is NULL. The path
 * has no character that means anything to a shell, so it is safe within any quotes and without. */
char *ww_work_folder_open(const char *keep, ww_err *err);

/* Removes all that is not kept, and frees the path. Accepts NULL. */
void ww_work_folder_close(char *path);

#endif
