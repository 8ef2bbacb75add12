/* What the routes behind the commands have in common. Each function returns as request.h describes.
 */
#ifndef WW_SERVER_SERVICE_ROUTES_ANSWER_H
#define WW_SERVER_SERVICE_ROUTES_ANSWER_H

#include "server/judge/reports/report.h"
#include "server/service/routes/parameters.h"

/* The HTTP status for a failed command's error. Unless the database failed, it blames the
 * request. */
int ww_failure_of(const ww_err *err);

/* Takes `members`, which is NULL after such a failure, into the answer. */
int ww_answer_with(ww_request *request, json_t *members, const ww_err *err);

/* From the parameters commit and commit_sha. */
ww_revision ww_commit_of(const json_t *query);

/* Turns the body into runs. The caller frees them either way. */
int ww_take_runs(ww_request *request, ww_runs *runs, ww_err *err);

#endif
