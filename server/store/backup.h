/* Copying a database while others read and write it. */
#ifndef WW_SERVER_STORE_BACKUP_H
#define WW_SERVER_STORE_BACKUP_H

#include "core/db/db.h"

/* Writes what was committed at one moment to `path`, as one file that is on disk when this returns.
 * A failure leaves `path` as it was. Call it outside any transaction. */
int ww_db_back_up(ww_db *db, const char *path, bool replace, ww_err *err);

#endif
