/* SQL that a user wrote. It can read the database and do nothing else. Nothing here bounds its time
 * or its working memory: server/query does, by calling this in a process of its own. */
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

/* Appends the JSON text of {columns, rows, truncated}; it is truncated where a row is left that
 * would pass a limit. Returns 0, -1 or one of the codes above. `db` must have been opened as
 * WW_DB_READ_ONLY, and afterwards is good for nothing else. */
int ww_db_select(ww_db *db, const char *sql, const ww_answer_limits *limits, ww_buf *answer,
                 ww_err *err);

#endif
