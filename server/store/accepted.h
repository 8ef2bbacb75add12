/* The slowdowns that commit messages accept (core/run/accept.h). */
#ifndef WW_SERVER_STORE_ACCEPTED_H
#define WW_SERVER_STORE_ACCEPTED_H

#include "server/store/changes.h"

/* An array of {commit, pattern, kind, limit, reason} for the lines that these runs carry, or for
 * NULL those of main's runs. It leaves out the lines of main's commits up to the position `after`.
 * NULL on failure. */
json_t *ww_db_list_acceptances(ww_db *db, const ww_ids *runs, int64_t after, ww_err *err);

/* {state, note, triaged_by} if one of those `lines` accepts a change of a branch, and else {}. NULL
 * on failure. */
json_t *ww_db_describe_acceptance(ww_db *db, const json_t *lines, int64_t series,
                                  const ww_change *change, ww_err *err);

/* Acknowledges the changes on main that such a line covers, unless a person has triaged them, and
 * takes that back where no line covers one any more. Call it at the end of an analysis. */
int ww_db_acknowledge_accepted(ww_db *db, ww_err *err);

#endif
