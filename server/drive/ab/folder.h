/* Where the commands of a comparison write. */
#ifndef WW_SERVER_DRIVE_AB_FOLDER_H
#define WW_SERVER_DRIVE_AB_FOLDER_H

#include <warpwatch/error.h>

/* Makes a temporary path that leads to an empty folder: to `keep`, unless that is NULL. The path
 * has no character that means anything to a shell, so it is safe within any quotes and without. */
char *ww_ab_folder_open(const char *keep, ww_err *err);

/* Removes all that is not kept, and frees the path. Accepts NULL. */
void ww_ab_folder_close(char *path);

#endif
