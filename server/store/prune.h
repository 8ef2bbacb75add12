/* Deleting old raw samples. Their results keep every statistic, and no analysis or comparison reads
 * the samples. */
#ifndef WW_SERVER_STORE_PRUNE_H
#define WW_SERVER_STORE_PRUNE_H

#include "core/db/db.h"

typedef struct {
    int64_t runs, results; /* that had samples */
    int64_t bytes;         /* of those samples */
} ww_pruned;

/* Prunes the runs that started before a day or moment, and shrinks the file. It works in short
 * transactions, so that other writers do not wait long. After a failure each run is either pruned
 * or untouched, and `pruned` counts the pruned ones. A dry run only counts. */
int ww_db_prune(ww_db *db, const char *before, bool dry_run, ww_pruned *pruned, ww_err *err);

#endif
