/* The series that often jump or fail, and come back. They are current after ww_analyse. */
#ifndef WW_SERVER_STORE_FLAKY_H
#define WW_SERVER_STORE_FLAKY_H

#include "core/db/db.h"

/* As in the table series_flakiness. */
typedef struct {
    bool flaky;
    size_t commits, jumps, failures;
    double largest;
} ww_series_flakiness;

/* A series that is not flaky loses its row. */
int ww_db_save_flakiness(ww_db *db, int64_t series, const ww_series_flakiness *found, ww_err *err);

int ww_db_is_flaky(ww_db *db, int64_t series, bool *flaky, ww_err *err);

/* An array with the rows of the view flaky, worst first. */
json_t *ww_db_list_flaky(ww_db *db, ww_err *err);

#endif
