#include "server/store/shards.h"

#include <stdlib.h>

#include "core/db/sql_json.h"

static const char list_splits[] =
    "WITH shard AS MATERIALIZED (SELECT commit_id, device_id, shard_suite AS suite,"
    "  shard_count AS count, shard_index, shard_unfinished"
    "  FROM json_each(?) CROSS JOIN run ON run.id = value WHERE shard_count),"
    " split AS MATERIALIZED (SELECT commit_id, device_id, suite, count,"
    "  count - count(DISTINCT shard_index) FILTER (WHERE NOT shard_unfinished) AS missing,"
    "  sum(shard_unfinished) AS unfinished FROM shard GROUP BY device_id, suite, count)"
    " SELECT sha AS 'commit', name AS device, suite, count, missing, unfinished,"
    " (SELECT json_group_array(shard_index) FROM (SELECT DISTINCT shard_index FROM shard"
    "  WHERE (device_id, suite, count) IS (split.device_id, split.suite, split.count)"
    "  AND NOT shard_unfinished ORDER BY 1)) AS 'finished:json'"
    " FROM split JOIN git_commit ON git_commit.id = commit_id JOIN device ON device.id = device_id"
    " WHERE NOT missing OR NOT EXISTS (SELECT 1 FROM split AS whole"
    "  WHERE (whole.device_id, whole.suite, whole.missing) = (split.device_id, split.suite, 0))"
    " ORDER BY device_id, suite, count";

json_t *ww_db_list_splits(ww_db *db, const ww_ids *runs, ww_err *err)
{
    char *list = ww_sql_id_list(runs);
    json_t *splits = ww_sql_objects(db, list_splits, WW_ARGS(ww_arg_text(list)), err);

    free(list);
    return splits;
}
