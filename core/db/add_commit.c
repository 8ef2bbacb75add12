#include "core/db/add_commit.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/db/ancestry.h"
#include "core/db/sql_json.h"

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

typedef struct {
    commit_row *commit;
    char *stored; /* the stored spelling of its hash, once one is found */
} spelling_search;

/* Names such as 2026030 and 20260301 are more likely numbers than hashes. */
static bool is_hash(const char *name)
{
    return ww_is_full_hash(name) || (ww_is_short_hash(name) && name[strspn(name, "0123456789")]);
}

static int take_spelling(sqlite3_stmt *row, void *context, ww_err *err)
{
    spelling_search *search = context;
    const char *name = search->commit->sha, *stored = ww_column_text(row, 2);

    if (!(ww_abbreviates(name, stored) && is_hash(stored)) &&
        !(ww_abbreviates(stored, name) && is_hash(name)))
        return 0;
    if (search->stored)
        return WW_FAIL_AS(err, WW_ERR_CONFLICT,
                          "commit '%.80s' is ambiguous: both '%.80s' and '%.80s' are stored", name,
                          search->stored, stored);
    search->stored = ww_strdup(stored);
    return take_commit(row, search->commit, err);
}

/* Finds the commit under a longer or shorter spelling of its hash. Its row keeps the longer one. */
static int find_other_spelling(ww_db *db, commit_row *commit, ww_err *err)
{
    spelling_search search = {commit};
    int rc = ww_sql_each(
        db,
        "WITH RECURSIVE shorter(name) AS (SELECT ?1 UNION ALL"
        "  SELECT substr(name, 1, length(name) - 1) FROM shorter WHERE length(name) > 7)"
        " SELECT id, parent_id, sha FROM git_commit WHERE sha COLLATE NOCASE IN shorter"
        " UNION SELECT id, parent_id, sha FROM git_commit"
        " WHERE sha COLLATE NOCASE BETWEEN ?1 AND ?1 || 'g'",
        WW_ARGS(ww_arg_text(commit->sha)), take_spelling, &search, err);

    if (!rc && search.stored && strlen(commit->sha) > strlen(search.stored))
        rc = ww_sql_run(db, "UPDATE git_commit SET sha = lower(?) WHERE id = ?",
                        WW_ARGS(ww_arg_text(commit->sha), ww_arg_int(commit->id)), err);
    free(search.stored);
    return rc;
}

static int find_or_add(ww_db *db, const char *sha, commit_row *commit, ww_err *err)
{
    const ww_sql_arg *args = WW_ARGS(ww_arg_text(sha));

    *commit = (commit_row){sha};
    if (ww_sql_each(db, "SELECT id, parent_id FROM git_commit WHERE sha = ?", args, take_commit,
                    commit, err) ||
        (!commit->was_known && (ww_is_short_hash(sha) || ww_is_full_hash(sha)) &&
         find_other_spelling(db, commit, err)))
        return -1;
    if (commit->was_known)
        return 0;
    return ww_sql_int(db, "INSERT INTO git_commit (sha) VALUES (?) RETURNING id", args, &commit->id,
                      err);
}

/* Nothing shows which of the two runs is wrong, so the message names both. */
static int refuse_other_parent(ww_db *db, const commit_row *child, const commit_row *parent,
                               ww_err *err)
{
    int64_t witness;
    json_t *stored =
        ww_db_find_witness(db, child->id, &witness, err)
            ? NULL
            : ww_sql_object(db,
                            "SELECT sha, (SELECT uid FROM run WHERE id = ?) AS run"
                            " FROM git_commit WHERE id = ?",
                            WW_ARGS(ww_arg_int(witness), ww_arg_int(child->parent_id)), err);
    const char *sha = ww_json_member(stored, "sha"), *run = ww_json_member(stored, "run");

    if (run)
        ww_err_set(err, WW_ERR_CONFLICT,
                   "commit.ancestors: the parent of '%.40s' is stored as '%.40s', not '%.40s'. "
                   "Either this run or the stored run '%.64s' does not list what 'git rev-list "
                   "--first-parent' does. If the stored one is wrong, use 'warpwatch runs exclude' "
                   "or 'warpwatch runs delete' on it",
                   child->sha, sha, parent->sha, run);
    else if (stored)
        ww_err_set(err, WW_ERR_CONFLICT, "commit.ancestors: '%.80s' is given two parents",
                   child->sha);
    json_decref(stored);
    return -1;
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
        return refuse_other_parent(db, child, parent, err);
    /* The walk is long, and an older commit cannot descend from a new one. */
    bool is_older = parent->id < child->new_since;
    if (parent->was_known && !is_older && refuse_cycle(db, child, parent, err))
        return -1;
    return ww_sql_run(db, "UPDATE git_commit SET parent_id = ? WHERE id = ?",
                      WW_ARGS(ww_arg_int(parent->id), ww_arg_int(child->id)), err);
}

/* Where runs disagree the smaller value wins, so that the order of the runs does not matter. */
static int set_facts(ww_db *db, int64_t id, const ww_commit *commit, ww_err *err)
{
    return ww_sql_run(
        db,
        "UPDATE git_commit SET time = coalesce(min(time, ?1), time, ?1),"
        " subject = coalesce(min(subject, ?2), subject, ?2) WHERE id = ?3",
        WW_ARGS(ww_arg_text(commit->time), ww_arg_text(commit->subject), ww_arg_int(id)), err);
}

/* Adds a first-parent chain, and sets `first_id` to that of its first commit, or 0. That commit
 * becomes the parent of `child` unless child.id is 0. */
static int add_chain(ww_db *db, commit_row child, const ww_strings *chain, int64_t *first_id,
                     ww_err *err)
{
    commit_row parent;

    *first_id = 0;
    for (size_t i = 0; i < chain->count; i++, child = parent) {
        if (find_or_add(db, chain->at[i], &parent, err))
            return -1;
        parent.new_since = parent.was_known ? 0 : child.id ? child.new_since : parent.id;
        if (i == 0)
            *first_id = parent.id;
        if (child.id && set_parent(db, &child, &parent, err))
            return -1;
    }
    return 0;
}

int ww_db_add_commit(ww_db *db, const ww_commit *commit, ww_commit_ids *ids, ww_err *err)
{
    commit_row own, none = {0};

    if (find_or_add(db, commit->sha, &own, err) || set_facts(db, own.id, commit, err))
        return -1;
    own.new_since = own.was_known ? 0 : own.id;
    ids->commit = own.id;
    /* A pull request's first ancestor may be the parent of a merge, and not of the commit. */
    if (add_chain(db, commit->pull_request ? none : own, &commit->ancestors, &ids->parent, err))
        return -1;
    return add_chain(db, none, &commit->base_commits, &ids->base, err);
}

int ww_db_name_commits(ww_db *db, const ww_commit *commit, ww_commit_ids *ids, ww_err *err)
{
    ww_commit bare = {commit->sha, .ancestors = commit->ancestors, .pull_request = "",
                      .base_commits = commit->base_commits};

    bare.ancestors.count = WW_MIN(bare.ancestors.count, 1);
    bare.base_commits.count = WW_MIN(bare.base_commits.count, 1);
    return ww_db_add_commit(db, &bare, ids, err);
}

char *ww_commit_as_written(const ww_commit *commit, bool excluded)
{
    json_t *keys = json_object();
    bool short_ancestor = false;

    for (size_t i = 0; i < commit->ancestors.count; i++)
        short_ancestor |= ww_is_short_hash(commit->ancestors.at[i]);
    if (ww_is_short_hash(commit->sha))
        json_object_set_new(keys, "sha", json_string(commit->sha));
    if (short_ancestor || excluded)
        json_object_set_new(keys, "ancestors", ww_json_texts(&commit->ancestors));
    if (commit->base_commits.count)
        json_object_set_new(keys, "base_commits", ww_json_texts(&commit->base_commits));
    char *text = json_object_size(keys) ? ww_json_canonical(keys) : NULL;
    json_decref(keys);
    return text;
}
