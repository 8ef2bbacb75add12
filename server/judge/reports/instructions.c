#include "server/judge/reports/instructions.h"

#include "server/judge/kernels/instructions.h"
#include "server/store/series.h"

json_t *ww_compare_instructions(ww_db *db, const char *old, const char *new, ww_err *err)
{
    json_t *before = ww_db_load_machine_code(db, old, err);
    json_t *after = before ? ww_db_load_machine_code(db, new, err) : NULL;
    json_t *diff = after ? ww_diff_instructions(before, after, err) : NULL;

    json_decref(before);
    json_decref(after);
    return diff;
}
