/* The commands' functions, called over HTTP. Each has the same arguments and result as the local
 * function of that name, so a command prints the same either way. */
#ifndef WW_SERVER_CLIENT_REMOTE_H
#define WW_SERVER_CLIENT_REMOTE_H

#include "server/client/call.h"
#include "server/judge/analysis/triage.h"
#include "server/judge/reports/pulls.h"
#include "server/judge/reports/runs.h"
#include "server/judge/reports/summary.h"
#include "server/query/query.h"
#include "server/store/export.h"
#include "server/store/renames.h"

/* All or none, unless they are too large for one request and must go one by one. */
int ww_remote_add_runs(const ww_remote *remote, const ww_runs *runs, size_t *added, ww_err *err);

json_t *ww_remote_check(const ww_remote *remote, const ww_check_request *request, ww_err *err);
json_t *ww_remote_compare_commits(const ww_remote *remote, const ww_revision *base,
                                  const ww_revision *commit, const ww_compare_options *options,
                                  ww_err *err);
json_t *ww_remote_summarize_range(const ww_remote *remote, const ww_summary_end *from,
                                  const ww_summary_end *to, ww_err *err);
json_t *ww_remote_list_pull_requests(const ww_remote *remote, const char *name, ww_page page,
                                     ww_err *err);
json_t *ww_remote_list_changes(const ww_remote *remote, const ww_revision *commit,
                               const ww_change_filter *filter, bool *enough_data, ww_err *err);
json_t *ww_remote_list_flaky(const ww_remote *remote, ww_err *err);
json_t *ww_remote_triage_changes(const ww_remote *remote, const ww_triage_choice *choice,
                                 const ww_triage *triage, ww_err *err);
json_t *ww_remote_list_runs(const ww_remote *remote, const ww_run_filter *filter,
                            const ww_exclusion *exclusion, ww_err *err);
int64_t ww_remote_delete_runs(const ww_remote *remote, const ww_strings *ids, ww_err *err);

/* Each applies its second argument unless that is NULL, and returns how things then stand. */
json_t *ww_remote_rename(const ww_remote *remote, const ww_rename *rename, ww_err *err);
json_t *ww_remote_settings(const ww_remote *remote, json_t *edit, ww_err *err);

/* By the run's own id. */
int ww_remote_load_run(const ww_remote *remote, const char *uid, const ww_result_filter *filter,
                       ww_run_detail detail, ww_run *run, ww_err *err);

/* The limits on time and memory are the server's. */
int ww_remote_query(const ww_remote *remote, const ww_query *query, json_t **answer, ww_err *err);

#endif
