/* What the files of this folder share. */
#ifndef WW_SERVER_STORE_BROWSE_PARTS_H
#define WW_SERVER_STORE_BROWSE_PARTS_H

#include "core/base/json.h"
#include "core/db/sql_json.h"
#include "server/store/browse/browse.h"

/* The value that charts show, and the band around it: the quartiles, or else one deviation. A
 * single sample has no band, since its noise is unknown. */
#define WW_SQL_VALUE "coalesce(result.median, result.mean)"
#define WW_SQL_EDGE(edge) "iif(sample_count = 1, NULL, " edge ")"
#define WW_SQL_LOW                                                                                 \
    WW_SQL_EDGE("coalesce(q1, max(" WW_SQL_VALUE                                                   \
                " - stddev, coalesce(min, iif(mean < 0, mean - stddev, 0))))")
#define WW_SQL_HIGH WW_SQL_EDGE("coalesce(q3, " WW_SQL_VALUE " + stddev)")

/* These need the columns of series beside those of result. A key in nanoseconds is null for any
 * metric but the time. */
#define WW_SQL_VALUE_COLUMNS                                                                       \
    " metric, unit, better, " WW_SQL_VALUE " AS value, " WW_SQL_LOW " AS low, " WW_SQL_HIGH        \
    " AS high,"                                                                                    \
    " iif(metric = 'time', " WW_SQL_VALUE ", NULL) AS time_ns,"                                    \
    " iif(metric = 'time', " WW_SQL_LOW ", NULL) AS low_ns,"                                       \
    " iif(metric = 'time', " WW_SQL_HIGH ", NULL) AS high_ns"

/* {metric, unit, better} of the key's metric if its state has that, and else of the state's main
 * metric, with the names of all its "metrics". With `any_state` it looks at the whole benchmark. */
json_t *ww_choose_metric(ww_db *db, const ww_state_key *key, bool any_state, ww_err *err);

/* Converts a row with WW_SQL_VALUE_COLUMNS to the unit of `metric`, since each series has a unit of
 * its own. A value that cannot be converted becomes null. */
void ww_convert_values(json_t *result, const json_t *metric);

/* After FROM or CROSS JOIN: the failed results of the row of `run` that no rerun has replaced. */
#define WW_SQL_FAILURES_OF_RUN                                                                     \
    " result INDEXED BY result_not_ok WHERE result.run_id = run.id"                                \
    " AND result.status <> 'ok' AND result.status <> 'skipped'"                                    \
    " AND NOT EXISTS (SELECT 1 FROM run AS rerun CROSS JOIN result AS newer"                       \
    "  ON newer.series_id = result.series_id AND newer.run_id = rerun.id"                          \
    "  WHERE rerun.commit_id = run.commit_id AND rerun.dirty = run.dirty"                          \
    "  AND (rerun.started_at, rerun.uid) > (run.started_at, run.uid)"                              \
    "  AND rerun.id NOT IN (SELECT run_id FROM excluded_run))"

/* What a run outside the main trend is filed under. */
#define WW_SQL_BRANCH_LABEL                                                                        \
    "CASE WHEN pull_request IS NOT NULL THEN 'pull request ' || pull_request"                      \
    " WHEN dirty THEN coalesce(branch || ', ', '') || 'uncommitted'"                               \
    " ELSE coalesce(branch, 'no branch') END"

/* "T=I32 Elements=65536", for searches. Rewriting the text is far quicker than parsing it. */
#define WW_SQL_AXES_TEXT                                                                           \
    "replace(replace(substr(axes, 3, max(0, length(axes) - 4)), '\":\"', '='), '\",\"', ' ')"

/* A condition: each word of `arg`, which comes from ww_search_words, occurs in `text` or begins one
 * of `hashes`, which each follow a space. Short words and the middles of hashes would match by
 * chance. */
#define WW_SQL_HOLDS_OR_BEGINS(text, hashes, arg)                                                  \
    "(" arg " IS NULL OR NOT EXISTS (SELECT 1 FROM json_each(" arg ") AS word"                     \
    " WHERE NOT instr(lower(" text "), lower(word.key))"                                           \
    " AND NOT instr(lower(" hashes ") || ' ',"                                                     \
    "  ' ' || lower(word.key) || iif(length(word.key) < 4, ' ', ''))"                              \
    " AND (word.key = word.value OR NOT instr(lower(" text "), lower(word.value)))))"
#define WW_SQL_HOLDS(text, arg) WW_SQL_HOLDS_OR_BEGINS(text, "''", arg)

/* NULL for no words. The caller frees it. */
char *ww_search_words(const char *search);

/* LIMIT and OFFSET, for ww_page_of. */
#define WW_PAGE_ARGS(page) ww_arg_int((page).limit + 1), ww_arg_int((page).offset)

/* Removes a member that was selected only to find more. */
int64_t ww_take_id(json_t *object, const char *key);

/* Sets dictionary[id] to the parameters that the string `id` names, unless it is there or null. */
int ww_note_parameters(ww_db *db, const json_t *id, json_t *dictionary, ww_err *err);

/* The position of the nearest commit of main among `commit` and its ancestors, and how many commits
 * back that is. The position is -1 if there is none. */
typedef struct {
    int64_t position, distance;
} ww_fork;

int ww_find_fork(ww_db *db, int64_t commit, ww_fork *fork, ww_err *err);

#endif
