/* Runs SQL that a user wrote, which may read the database and do nothing else. Its time and memory
 * are not limited here. server/query limits them by calling this in a separate process. */
#ifndef WW_SERVER_STORE_SELECT_H
#define WW_SERVER_STORE_SELECT_H

#include "core/db/db.h"

enum {
    WW_SELECT_REFUSED = 1, /* the SQL is at fault, and not the database */
    WW_SELECT_OUT_OF_MEMORY,
};

typedef struct {
    size_t rows;
    size_t bytes; /* that the rows take once they are parsed */
} ww_answer_limits;

/* Appends the JSON text of {columns, rows, truncated}, where `truncated` says that a further row
 * would have passed a limit. Returns 0, -1 or one of the codes above. `db` must have been opened as
 * WW_DB_READ_ONLY, and afterwards it can only be closed. */
int ww_db_select(ww_db *db, const char *sql, const ww_answer_limits *limits, ww_buf *answer,
                 ww_err *err);

#endif
