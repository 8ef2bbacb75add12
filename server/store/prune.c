#include "server/store/prune.h"

#include <stdlib.h>

#include "core/db/sql_json.h"

enum {
    BYTES_A_TRANSACTION = 2 << 20
};

static int add_counts(sqlite3_stmt *row, void *context, ww_err *err)
{
    ww_pruned *pruned = context;

    (void)err;
    pruned->runs += sqlite3_column_int64(row, 0) > 0; /* another prune may have been quicker */
    pruned->results += sqlite3_column_int64(row, 0);
    pruned->bytes += sqlite3_column_int64(row, 1);
    return 0;
}

static int count_samples(ww_db *db, int64_t run, ww_pruned *pruned, ww_err *err)
{
    return ww_sql_each(db, "SELECT count(*), sum(length(rounds)) FROM sample_set WHERE run_id = ?",
                       WW_ARGS(ww_arg_int(run)), add_counts, pruned, err);
}

/* Prunes one batch of runs from `next` on, and advances `next` past them. */
static int prune_some(ww_db *db, const ww_ids *runs, size_t *next, ww_pruned *pruned, ww_err *err)
{
    ww_pruned after = *pruned;
    int rc = 0;

    if (ww_db_begin_write(db, err))
        return -1;
    for (; !rc && *next < runs->count && after.bytes - pruned->bytes < BYTES_A_TRANSACTION; ++*next)
        if (count_samples(db, runs->at[*next], &after, err) ||
            ww_sql_run(db, "DELETE FROM sample_set WHERE run_id = ?",
                       WW_ARGS(ww_arg_int(runs->at[*next])), err))
            rc = -1;
    if (ww_db_end(db, rc ? rc : ww_sql_script(db, "PRAGMA incremental_vacuum", err), err))
        return -1;
    *pruned = after;
    return 0;
}

int ww_db_prune(ww_db *db, const char *before, bool dry_run, ww_pruned *pruned, ww_err *err)
{
    ww_ids runs = {0};
    int rc = ww_sql_ids(db,
                        "SELECT id FROM run WHERE started_at < ?"
                        " AND EXISTS (SELECT 1 FROM sample_set WHERE run_id = run.id) ORDER BY id",
                        WW_ARGS(ww_arg_text(before)), &runs, err);

    *pruned = (ww_pruned){0};
    for (size_t next = 0; !rc && next < runs.count;)
        rc = dry_run ? count_samples(db, runs.at[next++], pruned, err)
                     : prune_some(db, &runs, &next, pruned, err);
    free(runs.at);
    return rc;
}
