#include "server/store/renames.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/utf8.h"
#include "core/db/sql_json.h"
#include "core/db/tidy.h"

const ww_json_field ww_rename_fields[] = {
    {"kind", &ww_text_field, offsetof(ww_rename, kind), .required = true},
    {"old", &ww_text_field, offsetof(ww_rename, old), .required = true},
    {"new", &ww_text_field, offsetof(ww_rename, new), .required = true},
    {"benchmark", &ww_text_field, offsetof(ww_rename, benchmark)},
    {"undo", &ww_flag_field, offsetof(ww_rename, undo)},
    {0},
};

void ww_rename_free(ww_rename *rename)
{
    free(rename->kind);
    free(rename->old);
    free(rename->new);
    free(rename->benchmark);
    *rename = (ww_rename){0};
}

/* Every statement about one rename takes these as ?1 to ?4. */
#define RENAME_ARGS(rename)                                                                        \
    WW_ARGS(ww_arg_text((rename)->kind), ww_arg_text((rename)->old), ww_arg_text((rename)->new),   \
            ww_arg_text((rename)->benchmark))
#define THE_RENAME                                                                                 \
    " FROM rename WHERE (kind, old, new) = (?1, ?2, ?3) AND benchmark = coalesce(?4, benchmark)"
#define HAS_AXIS "EXISTS (SELECT 1 FROM json_each(axes) WHERE key = ?2)"

static bool is_name(const char *text)
{
    return *text && strlen(text) <= WW_MAX_NAME && ww_utf8_valid(text);
}

/* Returns its kind, or -1. */
static int check(const ww_rename *rename, ww_err *err)
{
    int kind = ww_find_name("kind of rename", rename->kind, ww_rename_kind_names,
                            WW_RENAME_KIND_COUNT, sizeof *ww_rename_kind_names, err);

    if (kind < 0)
        return -1;
    if (!is_name(rename->old) || !is_name(rename->new) ||
        (rename->benchmark && !is_name(rename->benchmark)))
        return WW_FAIL(err, "a name must be UTF-8 text of 1 to %d bytes", WW_MAX_NAME);
    if (kind != WW_RENAME_ADDED_AXIS && !strcmp(rename->old, rename->new))
        return WW_FAIL(err, "the old name and the new one are both '%.200s'", rename->old);
    if (kind < WW_RENAME_AXIS && rename->benchmark && strcmp(rename->benchmark, "*") != 0)
        return WW_FAIL(err, "--benchmark applies only to an axis");
    return kind;
}

static int require_known(ww_db *db, ww_rename_kind kind, const char *name, ww_err *err)
{
    static const char axes[] = "SELECT DISTINCT key FROM state, json_each(axes)";
    static const char *const lists[WW_RENAME_KIND_COUNT] = {
        "SELECT benchmark FROM state UNION SELECT plain_name FROM state",
        "SELECT DISTINCT program FROM run WHERE program NOT NULL", "SELECT name FROM device", axes,
        axes};
    ww_strings known = {0};
    int rc = ww_sql_texts(db, lists[kind], NULL, &known, err);

    if (!rc && !ww_strings_contain(&known, name)) {
        ww_err_unknown(err,
                       ww_rename_kind_names[kind == WW_RENAME_ADDED_AXIS ? WW_RENAME_AXIS : kind],
                       name, &known);
        rc = -1;
    }
    ww_strings_free(&known);
    return rc;
}

/* The rows apply in order to new runs too, so a name that one of them takes away cannot be given to
 * something else. Giving it back to what had it is fine. */
static int require_free_name(ww_db *db, ww_rename_kind kind, const ww_rename *rename, ww_err *err)
{
    json_t *earlier = ww_db_list_renames(db, err);

    if (!earlier)
        return -1;
    const char *taken =
        kind < WW_RENAME_AXIS ? ww_renamed(earlier, kind, rename->new) : rename->new;
    int rc =
        taken == rename->new
            ? 0
            : WW_FAIL(err, "'%.200s' has itself been renamed to '%.200s'; %s", rename->new, taken,
                      strcmp(taken, rename->old) ? "use that name, or undo that rename first"
                                                 : "take that back with --undo");
    json_decref(earlier);
    return rc;
}

static int refuse_program(sqlite3_stmt *row, void *context, ww_err *err)
{
    (void)context;
    return WW_FAIL(err,
                   "these are the benchmarks of two programs; if '%.200s' is now called '%.200s', "
                   "rename it with --program",
                   ww_column_text(row, 0), ww_column_text(row, 1));
}

/* A run's results all belong to its program, so one of them cannot go under another's name. */
static int require_same_program(ww_db *db, const ww_rename *rename, ww_err *err)
{
    return ww_sql_each(
        db,
        "SELECT old.program, new.program FROM program_benchmark AS old, program_benchmark AS new"
        " WHERE old.benchmark = ?1 AND new.benchmark = ?2 AND new.benchmark <> new.plain_name"
        " AND new.program NOT IN (SELECT program FROM program_benchmark WHERE benchmark = ?1)",
        WW_ARGS(ww_arg_text(rename->old), ww_arg_text(rename->new)), refuse_program, NULL, err);
}

/* Without a pattern, an added axis is for the benchmarks that have it now. Returns how many rows
 * are new, or -1. */
static int insert(ww_db *db, const ww_rename *rename, ww_err *err)
{
    if (ww_sql_run(db,
                   "INSERT OR IGNORE INTO rename (kind, old, new, benchmark)"
                   " SELECT ?1, ?2, ?3, coalesce(?4, '*') WHERE ?4 NOT NULL OR ?1 <> 'added_axis'"
                   " UNION SELECT ?1, ?2, ?3, benchmark FROM state"
                   " WHERE ?4 IS NULL AND ?1 = 'added_axis' AND " HAS_AXIS,
                   RENAME_ARGS(rename), err))
        return -1;
    return sqlite3_changes(db->sqlite);
}

/* A floor that was set for a benchmark by its name goes with it. */
static int carry_floors(ww_db *db, const ww_rename *rename, ww_err *err)
{
    return ww_sql_run(db,
                      "INSERT OR IGNORE INTO floor (pattern, metric_pattern, fraction)"
                      " SELECT ?2, metric_pattern, fraction FROM floor WHERE pattern = ?1",
                      WW_ARGS(ww_arg_text(rename->old), ww_arg_text(rename->new)), err);
}

static int64_t apply(ww_db *db, ww_err *err)
{
    int64_t moved = ww_db_apply_renames(db, 0, err);

    return moved < 0 || ww_db_find_excluded_series(db, err) ? -1 : moved;
}

static int64_t add(ww_db *db, ww_rename_kind kind, const ww_rename *rename, ww_err *err)
{
    bool is_benchmark = kind == WW_RENAME_BENCHMARK;
    bool may_be_new = kind == WW_RENAME_ADDED_AXIS && rename->benchmark;

    if ((!may_be_new && require_known(db, kind, rename->old, err)) ||
        require_free_name(db, kind, rename, err) ||
        (is_benchmark && (require_same_program(db, rename, err) || carry_floors(db, rename, err))))
        return -1;
    int added = insert(db, rename, err);
    if (!added)
        return WW_FAIL(err, "'%.200s' already has another rename; undo that first", rename->old);
    int64_t moved = added < 0 ? -1 : apply(db, err);
    if (!moved && kind != WW_RENAME_PROGRAM)
        return WW_FAIL(err, "nothing would change: no result is left to move, or their runs have "
                            "results under the new name too");
    return moved;
}

static int64_t change(ww_db *db, ww_rename_kind kind, const ww_rename *rename, ww_err *err)
{
    int64_t exists;

    if (ww_sql_int(db, "SELECT 1" THE_RENAME, RENAME_ARGS(rename), &exists, err))
        return -1;
    if (!rename->undo)
        return exists ? 0 : add(db, kind, rename, err);
    if (!exists)
        return WW_FAIL(err, "there is no such rename to undo; 'warpwatch rename' lists them");
    return ww_sql_run(db, "DELETE" THE_RENAME, RENAME_ARGS(rename), err) ? -1 : apply(db, err);
}

json_t *ww_db_rename(ww_db *db, const ww_rename *rename, ww_err *err)
{
    int kind = check(rename, err);

    if (kind < 0 || ww_db_begin_write(db, err))
        return NULL;
    int64_t moved = change(db, kind, rename, err);
    json_t *answer = moved < 0 ? NULL
                               : json_pack("{sIso}", "moved", (json_int_t)moved, "renames",
                                           ww_db_list_renames(db, err));
    return ww_unless_failed(answer, ww_db_end(db, answer ? 0 : -1, err));
}

int ww_db_adopt_rename(ww_db *db, const ww_rename *rename, ww_err *err)
{
    if (check(rename, err) < 0 || ww_db_begin_write(db, err))
        return -1;
    int added = insert(db, rename, err);
    return ww_db_end(db, added < 0 || (added && apply(db, err) < 0) ? -1 : 0, err);
}

/* A link gives the benchmark as it was shown, which for a shared name is PROGRAM/NAME. */
static char *follow_program(const json_t *renames, const char *shown)
{
    size_t length = strcspn(shown, "/");
    char *program = ww_strndup(shown, length);
    char *name = shown[length] ? ww_format("%s%s", ww_renamed(renames, WW_RENAME_PROGRAM, program),
                                           shown + length)
                               : ww_strdup(shown);

    free(program);
    return name;
}

static int follow_state(ww_db *db, const json_t *renames, json_t *names, ww_err *err)
{
    const char *text = ww_json_member(names, "axes");
    json_t *axes = text ? json_loads(text, 0, NULL) : json_object();
    char *benchmark = follow_program(renames, ww_json_member(names, "benchmark"));
    char *canonical = text ? ww_json_canonical(axes) : NULL;
    json_t *old = json_pack("{ssso*}", "benchmark", benchmark, "axes", axes);
    int64_t exists;
    int rc =
        ww_sql_int(db, "SELECT 1 FROM state WHERE benchmark = ? AND axes = coalesce(?, axes)",
                   WW_ARGS(ww_arg_text(ww_json_member(names, "benchmark")), ww_arg_text(canonical)),
                   &exists, err);

    if (!rc && !exists && json_is_object(axes)) {
        json_t *now = ww_renamed_state(renames, old, NULL);
        ww_buf new_axes = {0};

        ww_json_print(json_object_get(now, "axes"), JSON_COMPACT, &new_axes);
        json_object_set(names, "benchmark", json_object_get(now, "benchmark"));
        if (text)
            json_object_set_new(names, "axes", json_string(new_axes.data));
        ww_buf_free(&new_axes);
        json_decref(now);
    }
    json_decref(old);
    free(canonical);
    free(benchmark);
    return rc;
}

int ww_db_follow_renames(ww_db *db, json_t *names, ww_err *err)
{
    const char *device = ww_json_member(names, "device");

    if (!device && !ww_json_member(names, "benchmark"))
        return 0;
    json_t *renames = ww_db_list_renames(db, err);
    int rc = renames ? 0 : -1;

    if (json_array_size(renames) && device)
        json_object_set_new(names, "device",
                            json_string(ww_renamed(renames, WW_RENAME_DEVICE, device)));
    if (json_array_size(renames) && ww_json_member(names, "benchmark"))
        rc = follow_state(db, renames, names, err);
    json_decref(renames);
    return rc;
}
