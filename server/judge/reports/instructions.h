/* The difference in instructions between two stored kernels. */
#ifndef WW_SERVER_JUDGE_REPORTS_INSTRUCTIONS_H
#define WW_SERVER_JUDGE_REPORTS_INSTRUCTIONS_H

#include "core/db/db.h"

/* As ww_diff_instructions, for two values of code_hash. Code that is not stored is
 * WW_ERR_NOT_FOUND. */
json_t *ww_compare_instructions(ww_db *db, const char *old, const char *new, ww_err *err);

#endif
