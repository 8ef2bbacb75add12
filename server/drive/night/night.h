/* The work of `warpwatch run` (docs/ci.md): measure, store, measure again what is in doubt, and
 * judge. */
#ifndef WW_SERVER_DRIVE_NIGHT_NIGHT_H
#define WW_SERVER_DRIVE_NIGHT_NIGHT_H

#include "server/client/source.h"
#include "server/drive/night/candidates.h"
#include "server/drive/night/suite.h"

typedef struct {
    ww_suite suite;
    ww_candidates candidates; /* of the only program */
    ww_program_setting setting;
    ww_commit commit;        /* what was built */
    const ww_source *source; /* the history; NULL for a shard */
    bool no_store, changed_only;
    const char *measure_into, *judge_from; /* folders, or NULL */
    ww_shard shard;
    int reruns, budget_s; /* the limits on measuring again */
    ww_check_request request;
} ww_night_plan;

/* Returns the report of `check`, with "reruns" and "problems": a sentence for each thing that went
 * wrong, such as a program that crashed. A shard's report has no verdict, and neither has one whose
 * problems prevented it. NULL means that nothing was begun. After a signal such as Ctrl-C it keeps
 * what was measured, and does not return. */
json_t *ww_night_run(ww_night_plan *plan, ww_err *err);

#endif
