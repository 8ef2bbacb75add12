/* The results that a summary is made of. */
#ifndef WW_SERVER_STORE_MAIN_VALUES_H
#define WW_SERVER_STORE_MAIN_VALUES_H

#include "server/store/series.h"

/* Appends the main metric of those results of the runs that are ok and stand for the project's own
 * code: that of the default policy or, in a state without one, of every policy that is no peer or
 * ceiling. They come by series, and within one in the order of `runs`. Only the series, the run,
 * the direction, the level, the median and the mean are filled in. */
int ww_db_load_main_values(ww_db *db, const ww_ids *runs, ww_measurements *values, ww_err *err);

#endif
