#include "server/store/changes.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/utf8.h"
#include "core/db/sql_json.h"

const char *const ww_change_kind_names[WW_CHANGE_KIND_COUNT] = {"step", "failure", "outpaced",
                                                                "missing"};
const char *const ww_cause_names[WW_CAUSE_COUNT] = {"",     "policy",      "code",
                                                    "work", "environment", "unknown"};

static int take_change(sqlite3_stmt *row, void *context, ww_err *err)
{
    ww_changes *changes = context;
    ww_change change = {
        .kind = ww_column_choice(row, 1, ww_change_kind_names, WW_CHANGE_KIND_COUNT),
        .worse = sqlite3_column_int(row, 2),
        .confirmed = sqlite3_column_int(row, 3),
        .gradual = sqlite3_column_int(row, 4),
        .new_card = sqlite3_column_int(row, 5),
        .withdrawn = sqlite3_column_int(row, 6),
        .previous_run = sqlite3_column_int64(row, 7),
        .run = sqlite3_column_int64(row, 8),
        .fixed_run = sqlite3_column_int64(row, 9),
        .rival = sqlite3_column_int64(row, 10),
        .before = ww_column_real(row, 11),
        .after = ww_column_real(row, 12),
        .noise = ww_column_real(row, 13),
        .tail = sqlite3_column_int(row, 14),
        .status = ww_column_choice(row, 15, ww_status_names, WW_STATUS_COUNT),
        .cause = ww_column_choice(row, 16, ww_cause_names, WW_CAUSE_COUNT),
        .triaged = sqlite3_column_int(row, 17),
        .seen_before = ww_column_real(row, 18),
        .seen_after = ww_column_real(row, 19),
        .seen_run = sqlite3_column_int64(row, 20),
    };

    (void)err;
    snprintf(change.id, sizeof change.id, "%s", ww_column_text(row, 0));
    *WW_PUSH(changes) = change;
    return 0;
}

int ww_db_load_changes(ww_db *db, int64_t series, ww_changes *changes, ww_err *err)
{
    return ww_sql_each(db,
                       "SELECT id, kind, worse, confirmed, gradual, new_card, withdrawn,"
                       " previous_run_id, run_id, fixed_run_id, rival_id, before, after,"
                       " noise, tail, coalesce((SELECT status FROM result WHERE kind = 'failure'"
                       "  AND series_id = ?1 AND run_id = change.run_id), 'ok'),"
                       " cause, state <> 'open', seen_before, seen_after, seen_run_id"
                       " FROM change LEFT JOIN triage ON change_id = id WHERE series_id = ?1",
                       WW_ARGS(ww_arg_int(series)), take_change, changes, err);
}

int ww_db_save_change(ww_db *db, int64_t series, const ww_change *change, const json_t *cause,
                      ww_err *err)
{
    ww_buf policy_diff = {0}, environment_diff = {0}, kernel_diff = {0}, work_diff = {0};

    ww_json_print(json_object_get(cause, "policy_diff"), JSON_COMPACT, &policy_diff);
    ww_json_print(json_object_get(cause, "environment_diff"), JSON_COMPACT, &environment_diff);
    ww_json_print(json_object_get(cause, "work_diff"), JSON_COMPACT, &work_diff);
    if (json_is_array(json_object_get(cause, "kernel_diff")))
        ww_json_print_readable(json_object_get(cause, "kernel_diff"), &kernel_diff);
    int rc = ww_sql_run(
        db,
        "REPLACE INTO change (id, series_id, kind, worse, confirmed, gradual, new_card, withdrawn,"
        " previous_run_id, run_id, fixed_run_id, rival_id, before, after, noise, cause,"
        " policy_diff, environment_diff, tail, kernel_diff, work_diff)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        WW_ARGS(ww_arg_text(change->id), ww_arg_int(series),
                ww_arg_text(ww_change_kind_names[change->kind]), ww_arg_int(change->worse),
                ww_arg_int(change->confirmed), ww_arg_int(change->gradual),
                ww_arg_int(change->new_card), ww_arg_int(change->withdrawn),
                ww_arg_nonzero(change->previous_run), ww_arg_int(change->run),
                ww_arg_nonzero(change->fixed_run), ww_arg_nonzero(change->rival),
                ww_arg_real(change->before), ww_arg_real(change->after), ww_arg_real(change->noise),
                ww_arg_text(ww_json_member(cause, "cause")), ww_arg_text(policy_diff.data),
                ww_arg_text(environment_diff.data), ww_arg_int(change->tail),
                ww_arg_text(kernel_diff.data), ww_arg_text(work_diff.data)),
        err);
    ww_buf_free(&policy_diff);
    ww_buf_free(&environment_diff);
    ww_buf_free(&kernel_diff);
    ww_buf_free(&work_diff);
    return rc;
}

static int take_open(sqlite3_stmt *row, void *context, ww_err *err)
{
    ww_open_regressions *found = context;

    (void)err;
    *WW_PUSH(found) =
        (ww_open_regression){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1)};
    return 0;
}

int ww_db_find_open_regressions(ww_db *db, ww_open_regressions *found, ww_err *err)
{
    return ww_sql_each(db,
                       "SELECT series_id, run_id FROM change"
                       " WHERE worse AND fixed_run_id IS NULL AND NOT withdrawn"
                       " AND id NOT IN (SELECT change_id FROM triage WHERE state <> 'open')"
                       " ORDER BY +series_id",
                       NULL, take_open, found, err);
}

int ww_change_filter_check(const ww_change_filter *filter, ww_err *err)
{
    static const char *const states[] = {"open", "acknowledged", "ignored", "fixed", "lapsed"};
    static const char *const directions[] = {"slower", "faster"};
    static const char *const confidences[] = {"provisional", "confirmed"};
    const struct {
        const char *what, *value;
        const char *const *known;
        size_t count;
    } fields[] = {
        {"kind", filter->kind, ww_change_kind_names, WW_CHANGE_KIND_COUNT},
        {"state", filter->state, states, WW_COUNT(states)},
        {"direction", filter->direction, directions, WW_COUNT(directions)},
        {"confidence", filter->confidence, confidences, WW_COUNT(confidences)},
    };

    for (size_t i = 0; i < WW_COUNT(fields); i++)
        if (fields[i].value && ww_find_name(fields[i].what, fields[i].value, fields[i].known,
                                            fields[i].count, sizeof(char *), err) < 0)
            return -1;
    return 0;
}

json_t *ww_db_list_changes(ww_db *db, const ww_change_filter *filter, ww_err *err)
{
    if (ww_change_filter_check(filter, err))
        return NULL;
    /* A test in the form "?1 IS NULL OR ..." could not use an index. Ids are hexadecimal. */
    char *sql = ww_format(
        "SELECT id, benchmark, axes AS 'axes:json', policy, device, role, kind, \"commit\","
        " commit_subject, previous_commit, commit_count, gradual AS 'gradual:bool', direction,"
        " change, before_ns, after_ns, noise, better_policy, status, message, cause,"
        " policy_diff AS 'policy_diff:json', environment_diff AS 'environment_diff:json',"
        " kernel_diff AS 'kernel_diff:json', work_diff AS 'work_diff:json',"
        " confidence, state, fixed_commit, tail AS 'tail:bool', flaky AS 'flaky:bool',"
        " note, link, triaged_by, metric, unit, before, after,"
        " worse AS 'worse:bool' FROM changes"
        " WHERE %s AND %s"
        " AND (?2 IS NULL OR iif(?2 IN (SELECT sha FROM git_commit), commit_sha = ?2,"
        "  instr(commit_sha, ?2) = 1))"
        " AND (?4 IS NULL OR instr(lower(device), lower(?4)))"
        " AND policy = coalesce(?5, policy) AND kind = coalesce(?6, kind)"
        " AND state = coalesce(?7, state) AND direction = coalesce(?8, direction)"
        " AND confidence = coalesce(?9, confidence) AND %s"
        " AND device = coalesce(?13, device) AND benchmark = coalesce(?14, benchmark)"
        " AND axes = coalesce(?15, axes) AND (?16 IS NULL OR metric = ?16 OR metric GLOB ?16)"
        " AND (?17 = 0 OR main_position <="
        " (SELECT position FROM main_commit WHERE commit_id = ?17))"
        " ORDER BY main_position DESC, device, benchmark, axes, policy, metric, kind"
        " LIMIT coalesce(?11, -1) OFFSET ?12",
        filter->id ? "id >= ?1 AND id < ?1 || 'g'" : "TRUE",
        filter->benchmark ? WW_SQL_BENCHMARK_MATCHES("?3") : "TRUE",
        filter->series ? "series_id = ?10" : "TRUE");
    json_t *changes = ww_sql_objects(
        db, sql,
        WW_ARGS(ww_arg_text(filter->id), ww_arg_text(filter->commit),
                ww_arg_text(filter->benchmark), ww_arg_text(filter->device),
                ww_arg_text(filter->policy), ww_arg_text(filter->kind), ww_arg_text(filter->state),
                ww_arg_text(filter->direction), ww_arg_text(filter->confidence),
                ww_arg_int(filter->series), ww_arg_nonzero(filter->limit),
                ww_arg_int(filter->offset), ww_arg_text(filter->exactly.device),
                ww_arg_text(filter->exactly.benchmark), ww_arg_text(filter->exactly.axes),
                ww_arg_text(filter->metric), ww_arg_int(filter->up_to)),
        err);

    free(sql);
    return changes;
}

/* The link ends up in other people's browsers, where another scheme could run a script. */
int ww_triage_check(const ww_triage *triage, ww_err *err)
{
    const char *link = triage->link ? triage->link : "";

    if (*link && !ww_starts_with(link, "https://") && !ww_starts_with(link, "http://"))
        return WW_FAIL(err, "the link '%.80s' does not begin with https:// or http://", link);
    if (!ww_utf8_valid(link) || (triage->note && !ww_utf8_valid(triage->note)))
        return WW_FAIL(err, "the note and the link must be valid UTF-8");
    return 0;
}

int ww_db_triage(ww_db *db, const char *change_id, const ww_triage *triage, ww_err *err)
{
    if (ww_db_begin_write(db, err))
        return -1;
    int rc = ww_sql_run(
        db,
        "INSERT INTO triage (change_id, state, note, link, triaged_at, seen_before,"
        " seen_after, seen_run_id, triaged_by)"
        " SELECT id, coalesce(?2, 'open'), nullif(?3, ''), nullif(?4, ''),"
        "  strftime('%Y-%m-%dT%H:%M:%SZ'), before, after, run_id, ?5 FROM change WHERE id = ?1"
        " ON CONFLICT DO UPDATE SET state = coalesce(?2, state),"
        " triaged_at = excluded.triaged_at, triaged_by = ?5, accepted = 0,"
        " seen_before = iif(?2 IS NULL, seen_before, excluded.seen_before),"
        " seen_after = iif(?2 IS NULL, seen_after, excluded.seen_after),"
        " seen_run_id = iif(?2 IS NULL, seen_run_id, excluded.seen_run_id),"
        " note = nullif(coalesce(?3, note), ''),"
        " link = nullif(coalesce(?4, link), '')",
        WW_ARGS(ww_arg_text(change_id), ww_arg_text(triage->state), ww_arg_text(triage->note),
                ww_arg_text(triage->link), ww_arg_text(db->author)),
        err);
    return ww_db_end(db, rc, err);
}

json_t *ww_db_describe_triage(ww_db *db, const char *change_id, ww_err *err)
{
    return ww_sql_object(db,
                         "SELECT coalesce(state, 'open') AS state, note, link, triaged_by"
                         " FROM (SELECT ? AS id) LEFT JOIN triage ON change_id = id",
                         WW_ARGS(ww_arg_text(change_id)), err);
}
