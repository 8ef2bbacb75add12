/* The table `result` of a scratch database, which shows the stored results without copying them. */
#ifndef WW_SERVER_STORE_OVERLAY_H
#define WW_SERVER_STORE_OVERLAY_H

#include "core/db/db.h"

/* Replaces the empty table `result` of `scratch` by one that reads the attached database "stored".
 * Rows that are inserted or updated afterwards stay in memory. */
int ww_overlay_results(ww_db *scratch, ww_err *err);

#endif
