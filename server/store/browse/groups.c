/* Changes by commit and cause. The indexes give changes in the wanted order, so a page of groups
 * reads only as far as its last one. */
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "server/store/browse/parts.h"

enum {
    SPARK_BEFORE = 16, /* measured commits */
    SPARK_FROM = 12,
    PAGE_IS_FULL = 1,
};

#define FIELDS_OF(diff)                                                                            \
    "iif(" diff " = '{}', '', (SELECT group_concat(key, ' ') FROM json_each(" diff ")))"

/* What a search looks through. A status is there both as it is stored and as the pages word it. */
#define CHANGE_TEXT                                                                                \
    "printf('%s %s %s %s %s %s %s %s %s %s %s %s %s %s %s %s %s %s', benchmark, " WW_SQL_AXES_TEXT \
    ","                                                                                            \
    " policy, metric, device, changes.commit_subject, change.kind, direction, confidence, state,"  \
    " (SELECT group_concat(json_extract(value, '$.kernel'), ' ')"                                  \
    "  FROM json_each(change.kernel_diff)),"                                                       \
    " change.cause, better_policy, note, message, CASE status WHEN 'ok' THEN ''"                   \
    "  WHEN 'wrong' THEN 'wrong output' WHEN 'timeout' THEN 'timeout timed out' ELSE status "      \
    "END, " FIELDS_OF("change.policy_diff") ", " FIELDS_OF("change.environment_diff") ")"

/* Follows the tables `change` and `run`. Its arguments are FILTER_ARGS. */
#define PASSING_THE_FILTER                                                                         \
    " CROSS JOIN changes ON changes.id = change.id WHERE NOT change.withdrawn"                     \
    " AND device = coalesce(?1, device) AND change.kind = coalesce(?2, change.kind)"               \
    " AND state = coalesce(?3, state) AND direction = coalesce(?4, direction)"                     \
    " AND confidence = coalesce(?5, confidence) AND change.cause = coalesce(?6, change.cause)"     \
    " AND " WW_SQL_HOLDS_OR_BEGINS(CHANGE_TEXT, "' ' || change.id || ' ' || commit_sha", "?7")
#define FILTER_ARGS(job)                                                                           \
    ww_arg_text((job)->query->device), ww_arg_text((job)->query->kind),                            \
        ww_arg_text((job)->query->state), ww_arg_text((job)->query->direction),                    \
        ww_arg_text((job)->query->confidence), ww_arg_text((job)->query->cause),                   \
        ww_arg_text((job)->words)

#define GROUP_KEY "SELECT run.commit_id, change.cause, change.kind = 'outpaced' FROM"
#define CHANGES_OF_RUNS " run CROSS JOIN change ON shown_run_id = run.id"
#define IN_THE_GROUP                                                                               \
    CHANGES_OF_RUNS PASSING_THE_FILTER " AND run.commit_id = ?8 AND change.cause = ?9"             \
                                       " AND (change.kind = 'outpaced') = ?10"

typedef struct {
    int64_t commit;
    char *cause;
    bool outpaced;
} group_key;

typedef struct {
    ww_db *db;
    const ww_group_query *query;
    char *words;
    struct {
        group_key *at;
        size_t count;
    } keys;
} grouping;

static int take_key(sqlite3_stmt *row, void *context, ww_err *err)
{
    grouping *job = context;
    int64_t commit = sqlite3_column_int64(row, 0);
    const char *cause = ww_column_text(row, 1);
    bool outpaced = sqlite3_column_int(row, 2);

    (void)err;
    for (size_t i = job->keys.count; i--;)
        if (job->keys.at[i].commit == commit && job->keys.at[i].outpaced == outpaced &&
            ww_same_text(job->keys.at[i].cause, cause))
            return 0;
    *WW_PUSH(&job->keys) = (group_key){commit, ww_strdup(cause), outpaced};
    size_t wanted = (size_t)job->query->page.offset + (size_t)job->query->page.limit;
    return job->keys.count > wanted ? PAGE_IS_FULL : 0;
}

static int find_keys_at(grouping *job, int64_t commit, ww_err *err)
{
    return ww_sql_each(job->db,
                       GROUP_KEY CHANGES_OF_RUNS PASSING_THE_FILTER
                       " AND run.commit_id = ?8 ORDER BY severity DESC, change.id DESC",
                       WW_ARGS(FILTER_ARGS(job), ww_arg_int(commit)), take_key, job, err);
}

static int take_commit(sqlite3_stmt *row, void *job, ww_err *err)
{
    return find_keys_at(job, sqlite3_column_int64(row, 0), err);
}

/* As one join, SQLite would first build a Bloom filter of every change. */
static int find_newest_keys(grouping *job, ww_err *err)
{
    return ww_sql_each(
        job->db,
        "SELECT commit_id FROM main_commit AS place WHERE EXISTS (SELECT 1 FROM" CHANGES_OF_RUNS
        " WHERE commit_id = place.commit_id) ORDER BY position DESC",
        NULL, take_commit, job, err);
}

/* An open regression has a severity of at least 16 (see schema.sql), so a search for those can stop
 * there. */
static int find_worst_keys(grouping *job, ww_err *err)
{
    return ww_sql_each(job->db,
                       GROUP_KEY
                       " change CROSS JOIN run ON run.id = shown_run_id" PASSING_THE_FILTER
                       " AND severity >= iif(?3 = 'open' AND ?4 = 'slower', 16, 0)"
                       " ORDER BY severity DESC, change.run_id DESC, change.id DESC",
                       WW_ARGS(FILTER_ARGS(job)), take_key, job, err);
}

static int find_keys(grouping *job, ww_err *err)
{
    int rc;

    if (job->query->commit)
        rc = find_keys_at(job, job->query->commit, err);
    else
        rc = job->query->newest_first ? find_newest_keys(job, err) : find_worst_keys(job, err);
    return rc == PAGE_IS_FULL ? 0 : rc;
}

/* Main's commits, each with its newest run that has the series ?1, if any. */
#define MEASURED_COMMITS                                                                           \
    "SELECT position, (SELECT run.id FROM run CROSS JOIN main_run ON main_run.run_id = run.id"     \
    " CROSS JOIN result ON series_id = ?1 AND result.run_id = run.id"                              \
    " WHERE run.commit_id = place.commit_id ORDER BY started_at DESC, uid DESC) AS run_id"         \
    " FROM main_commit AS place WHERE run_id IS NOT NULL"

static json_t *describe_spark(ww_db *db, int64_t series, int64_t rival, int64_t position,
                              ww_err *err)
{
    return ww_sql_object(
        db,
        "SELECT json_group_array(value) AS 'values:json', sum(position < ?3) AS at,"
        " iif(?2, json_group_array(rival), NULL) AS 'rivals:json',"
        " json_group_array(iif(is_time, value, NULL)) AS 'time_ns:json',"
        " iif(?2 AND is_time, json_group_array(rival), NULL) AS 'rival_ns:json' FROM"
        " (SELECT position,"
        "  (SELECT metric = 'time' FROM series WHERE id = ?1) AS is_time,"
        "  (SELECT " WW_SQL_VALUE " FROM result WHERE series_id = ?1 AND run_id = near.run_id)"
        "  AS value,"
        "  (SELECT " WW_SQL_VALUE " FROM result WHERE series_id = ?2 AND run_id = near.run_id)"
        "  AS rival FROM (SELECT * FROM"
        "   (" MEASURED_COMMITS " AND position < ?3 ORDER BY position DESC LIMIT ?4)"
        "   UNION ALL SELECT * FROM"
        "   (" MEASURED_COMMITS " AND position >= ?3 ORDER BY position LIMIT ?5)) AS near"
        "  ORDER BY position)",
        WW_ARGS(ww_arg_int(series), ww_arg_int(rival), ww_arg_int(position),
                ww_arg_int(SPARK_BEFORE), ww_arg_int(SPARK_FROM)),
        err);
}

/* Makes a whole change of a row that names one. */
static int fill_member(ww_db *db, json_t *member, ww_err *err)
{
    int64_t series = ww_take_id(member, "series_id"), rival = ww_take_id(member, "rival_id");
    int64_t position = ww_take_id(member, "main_position");
    json_t *listed =
        ww_db_list_changes(db, &(ww_change_filter){.id = ww_json_member(member, "id")}, err);
    int rc = json_object_update(member, json_array_get(listed, 0));

    json_decref(listed);
    return rc ? -1
              : json_object_set_new(member, "spark",
                                    describe_spark(db, series, rival, position, err));
}

static json_t *describe_group(const grouping *job, const group_key *key, ww_err *err)
{
    json_t *group = ww_sql_object(
        job->db,
        "SELECT commit_sha AS 'commit', changes.commit_subject AS subject,"
        " coalesce((SELECT time FROM git_commit WHERE id = ?8), min(started_at)) AS time,"
        " ?9 AS cause, ?10 AS 'outpaced:bool', count(*) AS count, sum(confirmed) AS confirmed,"
        " sum(change.kind = 'step' AND change.worse) AS slower, sum(NOT change.worse) AS faster,"
        " sum(change.kind IN ('failure', 'missing')) AS failures, sum(state = 'open') AS open,"
        " sum(change.kind = 'missing') AS missing,"
        " sum(metric <> 'time') AS other_metrics,"
        " json_group_array(DISTINCT device) AS 'devices:json' FROM" IN_THE_GROUP,
        WW_ARGS(FILTER_ARGS(job), ww_arg_int(key->commit), ww_arg_text(key->cause),
                ww_arg_int(key->outpaced)),
        err);

    if (!group)
        return NULL;
    json_t *members = ww_sql_objects(
        job->db,
        "SELECT change.id, change.series_id, rival_id, main_position FROM" IN_THE_GROUP
        " ORDER BY severity DESC, policy <> 'default', change.id DESC LIMIT ?11",
        WW_ARGS(FILTER_ARGS(job), ww_arg_int(key->commit), ww_arg_text(key->cause),
                ww_arg_int(key->outpaced), ww_arg_int(job->query->members)),
        err);
    int rc = json_object_set_new(group, "changes", members);
    for (size_t i = 0; i < json_array_size(members) && !rc; i++)
        rc = fill_member(job->db, json_array_get(members, i), err);
    return ww_unless_failed(group, rc);
}

json_t *ww_db_list_change_groups(ww_db *db, const ww_group_query *query, ww_err *err)
{
    grouping job = {db, query, ww_search_words(query->search)};
    size_t first = (size_t)query->page.offset, end = first + (size_t)query->page.limit;
    json_t *groups = json_array();
    int rc = find_keys(&job, err);

    for (size_t i = first; i < WW_MIN(end, job.keys.count) && !rc; i++)
        rc = json_array_append_new(groups, describe_group(&job, &job.keys.at[i], err));
    for (size_t i = 0; i < job.keys.count; i++)
        free(job.keys.at[i].cause);
    free(job.keys.at);
    free(job.words);
    return ww_unless_failed(json_pack("{sosb}", "groups", groups, "more", job.keys.count > end),
                            rc);
}
