/* Parameters that several of the dashboard's routes take. Each function returns as request.h says.
 */
#ifndef WW_SERVER_SERVICE_ROUTES_PARAMETERS_H
#define WW_SERVER_SERVICE_ROUTES_PARAMETERS_H

#include "server/service/http/route.h"
#include "server/store/browse/browse.h"

/* The commit that the parameter names by its hash or a unique prefix; 0 if it is absent. */
int ww_read_commit(const ww_request *request, const char *name, int64_t *commit, ww_err *err);

/* Refuses a value that is not among `known`, which ends with NULL. */
int ww_read_choice(const ww_request *request, const char *name, const char *const *known,
                   const char **value, ww_err *err);

typedef int ww_state_handler(ww_request *request, const ww_state_key *state, ww_err *err);

/* Reads `device`, `benchmark` and `axes`, and calls `handle` with them. */
int ww_with_state(ww_request *request, ww_state_handler *handle, ww_err *err);

#endif
