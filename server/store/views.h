/* The views as schema.sql explains them, for people who write queries. */
#ifndef WW_SERVER_STORE_VIEWS_H
#define WW_SERVER_STORE_VIEWS_H

#include "core/db/db.h"

/* An array of {name, description, columns: [{name, description}]}, in the order of schema.sql. */
json_t *ww_db_describe_views(ww_db *db, ww_err *err);

#endif
