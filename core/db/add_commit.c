#include "core/db/add_commit.h"

#include "core/db/sql.h"

typedef struct {
    const char *sha;
    int64_t id, parent_id;
    bool was_known;
    /* It and all its descendants were added just now, starting with this id; else 0. */
    int64_t new_since;
} commit_row;

static int take_commit(sqlite3_stmt *row, void *context, ww_err *err)
{
    commit_row *commit = context;

    (void)err;
    commit->id = sqlite3_column_int64(row, 0);
    commit->parent_id = sqlite3_column_int64(row, 1);
    commit->was_known = true;
    return 0;
}

static int find_or_add(ww_db *db, const char *sha, commit_row *commit, ww_err *err)
{
    const ww_sql_arg *args = WW_ARGS(ww_arg_text(sha));

    *commit = (commit_row){sha};
    if (ww_sql_each(db, "SELECT id, parent_id FROM git_commit WHERE sha = ?", args, take_commit,
                    commit, err))
        return -1;
    if (commit->was_known)
        return 0;
    return ww_sql_int(db, "INSERT INTO git_commit (sha) VALUES (?) RETURNING id", args, &commit->id,
                      err);
}

static int refuse_other_parent(sqlite3_stmt *row, void *pair, ww_err *err)
{
    const char *const *shas = pair;

    return WW_FAIL_AS(err, WW_ERR_CONFLICT,
                      "commit.ancestors: the parent of '%.80s' is stored as '%.80s', not '%.80s'; "
                      "list every commit, as 'git rev-list --first-parent' does",
                      shas[0], ww_column_text(row, 0), shas[1]);
}

static int refuse_cycle(ww_db *db, const commit_row *child, const commit_row *parent, ww_err *err)
{
    int64_t closes_cycle;

    if (ww_sql_int(db,
                   "WITH RECURSIVE chain(id) AS (SELECT ?1 UNION"
                   "  SELECT parent_id FROM git_commit JOIN chain USING (id))"
                   " SELECT 1 FROM chain WHERE id = ?2",
                   WW_ARGS(ww_arg_int(parent->id), ww_arg_int(child->id)), &closes_cycle, err))
        return -1;
    if (closes_cycle)
        return WW_FAIL_AS(err, WW_ERR_CONFLICT,
                          "commit.ancestors: '%.80s' would be its own ancestor; list the nearest "
                          "first",
                          child->sha);
    return 0;
}

/* In git a commit's parent never changes. Refusing a second one keeps the history the same in
 * whatever order runs arrive. */
static int set_parent(ww_db *db, const commit_row *child, const commit_row *parent, ww_err *err)
{
    if (child->parent_id == parent->id)
        return 0;
    if (child->parent_id)
        return ww_sql_each(db, "SELECT sha FROM git_commit WHERE id = ?",
                           WW_ARGS(ww_arg_int(child->parent_id)), refuse_other_parent,
                           (const char *[]){child->sha, parent->sha}, err);
    /* The walk is long, and an older commit cannot descend from a new one. */
    bool is_older = parent->id < child->new_since;
    if (parent->was_known && !is_older && refuse_cycle(db, child, parent, err))
        return -1;
    return ww_sql_run(db, "UPDATE git_commit SET parent_id = ? WHERE id = ?",
                      WW_ARGS(ww_arg_int(parent->id), ww_arg_int(child->id)), err);
}

/* Where runs disagree the smaller value wins, for the same reason. */
static int set_facts(ww_db *db, int64_t id, const ww_commit *commit, ww_err *err)
{
    return ww_sql_run(
        db,
        "UPDATE git_commit SET time = coalesce(min(time, ?1), time, ?1),"
        " subject = coalesce(min(subject, ?2), subject, ?2) WHERE id = ?3",
        WW_ARGS(ww_arg_text(commit->time), ww_arg_text(commit->subject), ww_arg_int(id)), err);
}

int ww_db_add_commit(ww_db *db, const ww_commit *commit, int64_t *id, int64_t *parent_id,
                     ww_err *err)
{
    commit_row child, parent;

    if (find_or_add(db, commit->sha, &child, err) || set_facts(db, child.id, commit, err))
        return -1;
    child.new_since = child.was_known ? 0 : child.id;
    *id = child.id;
    *parent_id = 0;
    for (size_t i = 0; i < commit->ancestors.count; i++, child = parent) {
        if (find_or_add(db, commit->ancestors.at[i], &parent, err))
            return -1;
        parent.new_since = parent.was_known ? 0 : child.new_since;
        if (i == 0)
            *parent_id = parent.id;
        if (i == 0 && commit->pull_request) /* that may be a merge's parent, not the commit's */
            continue;
        if (set_parent(db, &child, &parent, err))
            return -1;
    }
    return 0;
}
