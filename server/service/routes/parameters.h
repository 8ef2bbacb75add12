/* Reads the parameters of a query string. Each function returns as request.h describes. */
#ifndef WW_SERVER_SERVICE_ROUTES_PARAMETERS_H
#define WW_SERVER_SERVICE_ROUTES_PARAMETERS_H

#include "server/service/routes/route.h"
#include "server/store/browse/browse.h"

/* NULL if it is absent. */
const char *ww_query_text(const json_t *query, const char *name);
int ww_query_require(const json_t *query, const char *name, const char **text, ww_err *err);

/* Each leaves its result alone if the parameter is absent. The axes become canonical JSON, for the
 * caller to free. */
int ww_query_int(const json_t *query, const char *name, int min, int max, int *value, ww_err *err);
int ww_query_axes(const json_t *query, char **axes, ww_err *err);

/* `limit`, which is `usual` if it is absent, and `offset`. */
int ww_query_page(const json_t *query, int usual, int most, ww_page *page, ww_err *err);

/* The commit that the parameter names, as ww_db_match_commits reads it; 0 if it is absent. */
int ww_read_commit(const ww_request *request, const char *name, int64_t *commit, ww_err *err);

/* Refuses a value that is not among `known`, which ends with NULL. */
int ww_read_choice(const ww_request *request, const char *name, const char *const *known,
                   const char **value, ww_err *err);

/* Whether `base_match` lets a series that the base lacks use its nearest earlier result. */
int ww_read_base_match(const ww_request *request, bool *nearest, ww_err *err);

typedef int ww_state_handler(ww_request *request, const ww_state_key *state, ww_err *err);

/* Reads `device`, `benchmark` and `axes`, and calls `handle` with them. */
int ww_with_state(ww_request *request, ww_state_handler *handle, ww_err *err);

#endif
