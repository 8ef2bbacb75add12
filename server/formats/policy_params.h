/* The file of --policy-params: the parameters that a library used (docs/reference/importing.md). */
#ifndef WW_SERVER_FORMATS_POLICY_PARAMS_H
#define WW_SERVER_FORMATS_POLICY_PARAMS_H

#include "core/run/run.h"

/* NULL on failure. */
json_t *ww_policy_params_read(const char *path, ww_err *err);

/* Gives parameters to the results that have none. Returns a warning if they match no result, or
 * match in a way that the user may not have meant; else NULL. */
const char *ww_policy_params_attach(const json_t *params, ww_runs *runs);

#endif
