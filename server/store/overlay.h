/* The large tables of a scratch database, which show the stored rows without copying them. */
#ifndef WW_SERVER_STORE_OVERLAY_H
#define WW_SERVER_STORE_OVERLAY_H

#include "core/db/db.h"

/* Replaces an empty table of `scratch` by one that reads its namesake in the attached database
 * "stored". Rows that are inserted or updated afterwards stay in memory; an INSERT cannot return
 * their ids. The table's first two columns must identify a row, and only they are quick to search.
 */
int ww_overlay_table(ww_db *scratch, const char *name, ww_err *err);

#endif
