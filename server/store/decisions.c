#include "server/store/decisions.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/db/queue.h"
#include "core/db/sql_json.h"
#include "server/store/changes.h"
#include "server/store/renames.h"
#include "server/store/setting_edit.h"

/* The series goes by its present names, since an import adopts the renames first. What a commit
 * message accepted is left out: the analysis finds that again. */
static json_t *list_triage(ww_db *db, int64_t run, ww_err *err)
{
    return ww_sql_objects(
        db,
        "SELECT change.id, plain_name AS benchmark, axes AS 'axes:json', policy, metric, kind,"
        " worse AS 'worse:bool', tail AS 'tail:bool', before, after,"
        " (SELECT uid FROM run WHERE id = previous_run_id) AS previous_run,"
        " triage.state, note, link, triaged_at, triaged_by, seen_before, seen_after FROM change"
        " CROSS JOIN triage ON change_id = change.id CROSS JOIN series ON series.id = series_id"
        " CROSS JOIN state ON state.id = state_id WHERE run_id = ? AND NOT accepted"
        " ORDER BY change.id",
        WW_ARGS(ww_arg_int(run)), err);
}

static void drop_empty_members(json_t *object)
{
    const char *key;
    json_t *value;
    void *next;

    json_object_foreach_safe (object, next, key, value)
        if (json_is_null(value) || json_is_false(value) ||
            (json_is_array(value) && !json_array_size(value)))
            json_object_del(object, key);
}

int ww_db_load_decisions(ww_db *db, int64_t run, json_t **decisions, ww_err *err)
{
    json_t *all = ww_sql_object(db,
                                "SELECT run_id NOT NULL AS 'excluded:bool', note, pushed_by"
                                " FROM run LEFT JOIN excluded_run ON run_id = id WHERE id = ?",
                                WW_ARGS(ww_arg_int(run)), err);
    bool failed = !all || json_object_set_new(all, "triage", list_triage(db, run, err)) ||
                  json_object_set_new(all, "settings", ww_db_list_setting_edits(db, err)) ||
                  json_object_set_new(all, "renames", ww_db_list_renames(db, err));

    drop_empty_members(all);
    *decisions = ww_unless_failed(all, failed || !json_object_size(all));
    return failed ? -1 : 0;
}

static bool sets_the_same(const json_t *a, const json_t *b)
{
    return ww_json_is(a, "name", ww_json_member(b, "name")) &&
           ww_json_is(a, "benchmark", ww_json_member(b, "benchmark")) &&
           ww_json_is(a, "metric", ww_json_member(b, "metric"));
}

static int adopt_setting(ww_db *db, const json_t *edit, ww_err *err)
{
    json_t *own = ww_db_list_setting_edits(db, err);
    bool is_set = false;

    if (!own)
        return -1;
    for (size_t i = 0; i < json_array_size(own); i++)
        is_set |= sets_the_same(json_array_get(own, i), edit);
    json_decref(own);
    if (is_set || !json_object_get(edit, "value") || json_is_null(json_object_get(edit, "value")))
        return 0;
    return ww_db_edit_setting(db, edit, err);
}

static int adopt_rename(ww_db *db, const json_t *entry, ww_err *err)
{
    ww_rename rename = {0};
    json_t *unknown = NULL;
    int rc = ww_fields_read(ww_rename_fields, entry, &rename, &unknown, err)
                 ? ww_field_error_at_root(err)
                 : ww_db_adopt_rename(db, &rename, err);

    json_decref(unknown);
    ww_rename_free(&rename);
    return rc;
}

typedef int adopter(ww_db *db, const json_t *entry, ww_err *err);

/* Every document of an export repeats these lists, so one like the last is passed over. */
static int adopt_lists(ww_db *db, const ww_runs *runs, const char *key, adopter *adopt, ww_err *err)
{
    const json_t *last = NULL;

    for (const ww_run *run = runs->at; run < runs->at + runs->count; run++) {
        const json_t *list = json_object_get(run->decisions, key);

        for (size_t i = 0; !json_equal(list, last) && i < json_array_size(list); i++)
            if (adopt(db, json_array_get(list, i), err))
                return WW_FAIL_IN(err, "decisions.%s[%zu]", key, i);
        last = list;
    }
    return 0;
}

static int check_triage(const json_t *entry, ww_err *err)
{
    const char *id = ww_json_member(entry, "id"), *state = ww_json_member(entry, "state");
    ww_change_filter named = {.kind = ww_json_member(entry, "kind"), .state = state};

    if (!id || strlen(id) != WW_CHANGE_ID_SIZE - 1 || id[strspn(id, "0123456789abcdef")] ||
        !named.kind || !state || !strcmp(state, "fixed") || !strcmp(state, "lapsed") ||
        !ww_json_member(entry, "triaged_at") || !ww_json_member(entry, "benchmark"))
        return WW_FAIL(
            err, "expected the id, benchmark, kind, state and triaged_at that an export writes");
    if (ww_change_filter_check(&named, err))
        return -1;
    return ww_triage_check(
        &(ww_triage){state, ww_json_member(entry, "note"), ww_json_member(entry, "link")}, err);
}

/* In the statements below, ?1 is the run and ?2 the entry. `known` is the stored change that the
 * entry means: that with its id, or one of its kind that the analysis has found at the same run. */
#define WITH_ENTRY                                                                                 \
    "WITH entry AS (SELECT json_extract(?2, '$.id') AS id, json_extract(?2, '$.kind') AS kind,"    \
    " json_extract(?2, '$.worse') IS TRUE AS worse, json_extract(?2, '$.tail') IS TRUE AS tail,"   \
    " (SELECT series.id FROM run CROSS JOIN state"                                                 \
    "  ON plain_name = json_extract(?2, '$.benchmark') AND axes = json_extract(?2, '$.axes')"      \
    "  AND benchmark = coalesce((SELECT benchmark FROM program_benchmark AS pair"                  \
    "   WHERE pair.plain_name = state.plain_name AND pair.program = run.program), plain_name)"     \
    "  CROSS JOIN series ON state_id = state.id AND series.device_id = run.device_id"              \
    "  WHERE run.id = ?1 AND policy = json_extract(?2, '$.policy')"                                \
    "  AND metric = json_extract(?2, '$.metric')) AS series_id),"                                  \
    " known AS (SELECT change.id FROM entry JOIN change ON change.id = entry.id"                   \
    "  OR run_id = ?1 AND NOT withdrawn"                                                           \
    "  AND (change.series_id, change.kind, change.worse, change.tail)"                             \
    "  = (entry.series_id, entry.kind, entry.worse, entry.tail)) "

/* The change is stored as withdrawn. When the analysis finds it, it takes up that id and triage, as
 * for any change that vanishes and returns. An entry whose series was not exported adds nothing. */
static const char add_change[] = WITH_ENTRY
    "INSERT INTO change (id, series_id, kind, worse, tail, confirmed, gradual, previous_run_id,"
    " run_id, before, after, new_card, cause, policy_diff, environment_diff, withdrawn)"
    " SELECT id, series_id, kind, worse, tail, 0, 0,"
    " (SELECT id FROM run WHERE uid = json_extract(?2, '$.previous_run')), ?1,"
    " json_extract(?2, '$.before') + 0.0, json_extract(?2, '$.after') + 0.0,"
    " 0, 'unknown', '{}', '{}', 1"
    " FROM entry WHERE series_id NOT NULL AND NOT EXISTS (SELECT 1 FROM known)";

/* A person's triage stays, but a commit message's gives way. */
static const char add_triage[] = WITH_ENTRY
    "REPLACE INTO triage (change_id, state, triaged_at, note, link, triaged_by, seen_before,"
    " seen_after, seen_run_id)"
    " SELECT id, json_extract(?2, '$.state'), json_extract(?2, '$.triaged_at'), ?3, ?4, ?5, ?6, ?7,"
    " ?1"
    " FROM known WHERE id NOT IN (SELECT change_id FROM triage WHERE NOT accepted)";

static ww_sql_arg text_of(const json_t *entry, const char *key)
{
    return ww_arg_text(ww_json_member(entry, key));
}

static ww_sql_arg number_of(const json_t *entry, const char *key)
{
    const json_t *value = json_object_get(entry, key);

    return ww_arg_real(json_is_number(value) ? json_number_value(value) : NAN);
}

static int adopt_triage(ww_db *db, int64_t run, const json_t *entry, ww_err *err)
{
    char *text = ww_json_canonical(entry);
    const ww_sql_arg *args =
        WW_ARGS(ww_arg_int(run), ww_arg_text(text), text_of(entry, "note"), text_of(entry, "link"),
                text_of(entry, "triaged_by"), number_of(entry, "seen_before"),
                number_of(entry, "seen_after"));
    const ww_sql_arg *keys = WW_ARGS(args[0], args[1]);
    bool failed =
        check_triage(entry, err) || ww_sql_run(db, add_change, keys, err) ||
        ww_sql_run(db, add_triage, args, err) ||
        ww_sql_run(
            db,
            WITH_ENTRY
            "REPLACE INTO analysis_queue SELECT series_id, 0 FROM entry WHERE series_id NOT NULL",
            keys, err) ||
        ww_db_request_analysis(db, err);

    free(text);
    return failed ? -1 : 0;
}

static int adopt_for_run(ww_db *db, const ww_run *run, int64_t id, ww_err *err)
{
    const json_t *triage = json_object_get(run->decisions, "triage");

    for (size_t i = 0; i < json_array_size(triage); i++)
        if (adopt_triage(db, id, json_array_get(triage, i), err))
            return WW_FAIL_IN(err, "decisions.triage[%zu]", i);
    return 0;
}

static int import(ww_db *db, const ww_runs *runs, size_t *added, ww_err *err)
{
    ww_ids ids = {0};
    bool failed = adopt_lists(db, runs, "settings", adopt_setting, err) ||
                  adopt_lists(db, runs, "renames", adopt_rename, err) ||
                  ww_db_add_exported_runs(db, runs, added, err) ||
                  ww_db_find_runs(db, runs, &ids, err);

    for (size_t i = 0; i < runs->count && !failed; i++)
        failed = adopt_for_run(db, &runs->at[i], ids.at[i], err);
    free(ids.at);
    return failed ? -1 : 0;
}

int ww_db_import_runs(ww_db *db, const ww_runs *runs, size_t *added, ww_err *err)
{
    if (!ww_runs_have_decisions(runs))
        return ww_db_add_runs(db, runs, added, err);
    return ww_db_begin_write(db, err) ? -1 : ww_db_end(db, import(db, runs, added, err), err);
}
