/* Dropping old raw samples. Their results keep every statistic, and nothing that is analysed or
 * compared depends on more. */
#ifndef WW_SERVER_STORE_PRUNE_H
#define WW_SERVER_STORE_PRUNE_H

#include "core/db/db.h"

typedef struct {
    int64_t runs, results; /* that had samples */
    int64_t bytes;         /* of those samples */
} ww_pruned;

/* Prunes the runs that started before a day or moment, and gives the space back. It works in short
 * transactions, so that other writers get their turns; after a failure, each run is pruned wholly
 * or not at all, and `pruned` counts the former. A dry run only counts. */
int ww_db_prune(ww_db *db, const char *before, bool dry_run, ww_pruned *pruned, ww_err *err);

#endif
