#include "core/db/ancestry.h"

#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/db/add_commit.h"
#include "core/db/sql_json.h"

/* As many ancestors as `run` listed, though more may be known by now. */
#define LISTED_ANCESTORS                                                                           \
    "(WITH RECURSIVE chain(sha, parent_id, remaining) AS ("                                        \
    "  SELECT NULL, run.parent_id, run.ancestor_count"                                             \
    "  UNION ALL SELECT git_commit.sha, git_commit.parent_id, remaining - 1"                       \
    "  FROM chain JOIN git_commit ON git_commit.id = chain.parent_id WHERE remaining)"             \
    " SELECT json_group_array(sha) FROM chain WHERE sha NOT NULL)"

static void add_texts(const json_t *array, ww_strings *list)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        ww_strings_add(list, json_string_value(json_array_get(array, i)));
}

int ww_db_load_ancestry(ww_db *db, int64_t run, ww_commit *commit, ww_err *err)
{
    json_t *lists =
        ww_sql_object(db,
                      "SELECT json_extract(commit_as_written, '$.base_commits') AS 'base:json',"
                      " coalesce(json_extract(commit_as_written, '$.ancestors'), " LISTED_ANCESTORS
                      ") AS 'ancestors:json' FROM run WHERE id = ?",
                      WW_ARGS(ww_arg_int(run)), err);

    if (!lists)
        return -1;
    add_texts(json_object_get(lists, "ancestors"), &commit->ancestors);
    add_texts(json_object_get(lists, "base"), &commit->base_commits);
    json_decref(lists);
    return 0;
}

/* Both arrays are indexed by the id of a commit. */
typedef struct {
    int64_t *parent;
    int64_t *witness; /* the first run that counts and gave that parent, or 0 */
    int64_t count;
} links;

static int take_parent(sqlite3_stmt *row, void *known, ww_err *err)
{
    (void)err;
    ((links *)known)->parent[sqlite3_column_int64(row, 0)] = sqlite3_column_int64(row, 1);
    return 0;
}

static void follow(links *known, int64_t run, int64_t commit, int64_t steps)
{
    for (; commit && steps > 0; commit = known->parent[commit], steps--)
        if (!known->witness[commit])
            known->witness[commit] = run;
}

static int take_chains(sqlite3_stmt *row, void *known, ww_err *err)
{
    (void)err;
    for (int column = 1; column < sqlite3_column_count(row); column += 2)
        follow(known, sqlite3_column_int64(row, 0), sqlite3_column_int64(row, column),
               sqlite3_column_int64(row, column + 1));
    return 0;
}

/* The caller frees both arrays either way. */
static int find_witnesses(ww_db *db, links *known, ww_err *err)
{
    if (ww_sql_int(db, "SELECT max(id) + 1 FROM git_commit", NULL, &known->count, err))
        return -1;
    known->parent = ww_alloc((size_t)known->count, sizeof *known->parent);
    known->witness = ww_alloc((size_t)known->count, sizeof *known->witness);
    if (ww_sql_each(db, "SELECT id, parent_id FROM git_commit", NULL, take_parent, known, err))
        return -1;
    /* Each pair of columns is where a chain starts, and how many parents it gives. */
    return ww_sql_each(db,
                       "SELECT id, commit_id, pull_request IS NULL AND ancestor_count,"
                       " parent_id, ancestor_count - 1,"
                       " base_id, json_array_length(commit_as_written, '$.base_commits') - 1"
                       " FROM run WHERE id NOT IN (SELECT run_id FROM excluded_run) ORDER BY id",
                       NULL, take_chains, known, err);
}

int ww_db_find_witness(ww_db *db, int64_t commit, int64_t *run, ww_err *err)
{
    links known = {0};
    int rc = find_witnesses(db, &known, err);

    *run = rc ? 0 : known.witness[commit];
    free(known.parent);
    free(known.witness);
    return rc;
}

static const char keep_ancestors[] =
    "UPDATE run SET commit_as_written = json_set(coalesce(commit_as_written, '{}'), '$.ancestors',"
    " json(" LISTED_ANCESTORS ")) WHERE id IN (SELECT run_id FROM excluded_run)"
    " AND json_type(commit_as_written, '$.ancestors') IS NULL";

static const char forget_facts[] =
    "UPDATE git_commit SET (time, subject) = (SELECT min(commit_time), min(commit_subject) FROM run"
    "  WHERE commit_id = git_commit.id AND run.id NOT IN (SELECT run_id FROM excluded_run))"
    " WHERE id IN (SELECT commit_id FROM excluded_run JOIN run ON run.id = run_id)";

int ww_db_forget_excluded_ancestry(ww_db *db, ww_err *err)
{
    links known = {0};
    bool failed = ww_sql_run(db, keep_ancestors, NULL, err) ||
                  ww_sql_run(db, forget_facts, NULL, err) || find_witnesses(db, &known, err);

    for (int64_t id = 1; id < known.count && !failed; id++)
        failed = known.parent[id] && !known.witness[id] &&
                 ww_sql_run(db, "UPDATE git_commit SET parent_id = NULL WHERE id = ?",
                            WW_ARGS(ww_arg_int(id)), err);
    free(known.parent);
    free(known.witness);
    return failed ? -1 : 0;
}

static int take_commit(sqlite3_stmt *row, void *context, ww_err *err)
{
    ww_commit *commit = context;

    (void)err;
    commit->sha = ww_strdup(ww_column_text(row, 0));
    commit->time = ww_strdup(ww_column_text(row, 1));
    commit->subject = ww_strdup(ww_column_text(row, 2));
    commit->pull_request = ww_strdup(ww_column_text(row, 3));
    return 0;
}

int ww_db_restore_ancestry(ww_db *db, int64_t run, ww_err *err)
{
    ww_commit commit = {0};
    ww_commit_ids ids;
    bool failed = ww_sql_each(db,
                              "SELECT sha, commit_time, commit_subject, pull_request FROM run"
                              " JOIN git_commit ON git_commit.id = commit_id WHERE run.id = ?",
                              WW_ARGS(ww_arg_int(run)), take_commit, &commit, err) ||
                  ww_db_load_ancestry(db, run, &commit, err) ||
                  ww_db_add_commit(db, &commit, &ids, err);

    ww_commit_free(&commit);
    return failed ? -1 : 0;
}
