#include "core/db/schema.h"
#include "tests/support/documents.h"
#include "tests/support/fixtures.h"
#include "tests/support/nights.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define DB WW_DEFAULT_DB

/* Two made-up versions after the current one. The first rebuilds a table that others refer to. */
#define DEVICE_WITH_VENDOR                                                                         \
    " (vendor TEXT NOT NULL DEFAULT 'NVIDIA', id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE)"  \
    " STRICT;"
#define ADD_VENDOR                                                                                 \
    "CREATE TABLE new_device" DEVICE_WITH_VENDOR                                                   \
    "INSERT INTO new_device (id, name) SELECT id, name FROM device;"                               \
    "DROP TABLE device; ALTER TABLE new_device RENAME TO device;"
#define INDEX_VENDOR "CREATE INDEX device_by_vendor ON device(vendor);"

static ww_err err;
static ww_buf script;
static const char *migrations[64];

static void replace(ww_buf *text, const char *from, const char *until, const char *with)
{
    char *old = ww_buf_take(text);
    const char *start = strstr(old, from);

    assert_non_null(start);
    ww_buf_printf(text, "%.*s%s%s", (int)(start - old), old, with,
                  strstr(start, until) + strlen(until));
    free(old);
}

static int current_version(void)
{
    ww_schema current = ww_current_schema();

    return ww_schema_version(&current);
}

/* It lasts until the next call. */
static ww_schema future_schema(const char *last_migration)
{
    ww_schema current = ww_current_schema();
    int known = current_version() - 1;

    memcpy(migrations, current.migrations, (size_t)known * sizeof *migrations);
    migrations[known] = ADD_VENDOR;
    migrations[known + 1] = last_migration;
    ww_buf_free(&script);
    ww_buf_puts(&script, current.script);
    replace(&script, "CREATE TABLE device ", "STRICT;",
            "CREATE TABLE device" DEVICE_WITH_VENDOR INDEX_VENDOR);
    replace(&script, "CREATE VIEW results AS", "SELECT", "CREATE VIEW results AS SELECT vendor,");
    return (ww_schema){script.data, migrations};
}

static void open_and_close(const ww_schema *schema, const char *path, ww_db_mode mode)
{
    ww_db *db = ww_db_open_as(schema, path, mode, &err);

    assert_ok(!db, &err);
    ww_db_close(db);
}

/* Every definition without its comments, quotes and spaces, and all else that a new file gets. */
static char *structure_of(const char *path)
{
    const char *text = query(
        path,
        "SELECT type, name, sql FROM sqlite_schema ORDER BY 1, 2;"
        "SELECT * FROM sqlite_stat1 ORDER BY 1, 2; PRAGMA user_version; PRAGMA application_id;"
        "PRAGMA journal_mode; PRAGMA auto_vacuum; SELECT count(*) FROM analysis");
    ww_buf bare = {0};

    for (; *text; text++) {
        if (!strncmp(text, "--", 2))
            text += strcspn(text, "\n") - 1;
        else if (!isspace((unsigned char)*text) && *text != '"')
            ww_buf_add(&bare, text, 1);
    }
    return ww_buf_take(&bare);
}

static void assert_same_structure(const char *migrated, const char *created)
{
    char *a = structure_of(migrated), *b = structure_of(created);
    size_t same = 0;

    while (a[same] && a[same] == b[same])
        same++;
    if (a[same] != b[same])
        fail_msg("a change to schema.sql needs a migration (docs/reference/developing.md):\n"
                 "migrated: %.160s\nnew:      %.160s",
                 a + same - WW_MIN(same, 60), b + same - WW_MIN(same, 60));
    free(a);
    free(b);
}

TEST(a_database_of_the_first_version_migrates_to_equal_a_new_one)
{
    ww_schema current = ww_current_schema();

    write_first_version(DB);
    open_and_close(&current, DB, WW_DB_EXISTING);
    open_and_close(&current, "new.db", WW_DB_CREATE);
    assert_same_structure(DB, "new.db");
}

/* A query for each of the file's views, or tables, that gives all its rows. */
static ww_strings queries_of_each(const char *path, const char *type)
{
    char *sql = ww_format("SELECT printf('SELECT %%s FROM %%s ORDER BY %%s', list, name, list) FROM"
                          " (SELECT name, (SELECT group_concat(printf('[%%s]', name)) FROM "
                          "pragma_table_info(own.name))"
                          "  AS list FROM sqlite_schema AS own WHERE type = '%s')",
                          type);
    ww_strings queries = {0};

    ww_split(query(path, sql), '\n', &queries);
    free(sql);
    return queries;
}

TEST(so_does_one_of_the_second_version_and_its_views_keep_their_columns)
{
    ww_schema current = ww_current_schema();

    query(DB, RUN(0, "sh", "-c", "cat \"$WW_SOURCE/tests/core/schema-2.sql\"")->out.data);
    ww_strings views = queries_of_each(DB, "view");

    open_and_close(&current, DB, WW_DB_EXISTING);
    open_and_close(&current, "new.db", WW_DB_CREATE);
    assert_same_structure(DB, "new.db");
    for (size_t i = 0; i < views.count; i++)
        assert_string_equal(query(DB, views.at[i]), "");
    ww_strings_free(&views);
}

/* Made-up versions come on top, so that it is migrated even while it is the current one. */
TEST(the_first_versions_views_keep_their_columns_and_rows)
{
    ww_schema future = future_schema(INDEX_VENDOR);

    write_first_version("first.db");
    write_first_version(DB);
    open_and_close(&future, DB, WW_DB_EXISTING);
    ww_strings tables = queries_of_each("first.db", "table"),
               views = queries_of_each("first.db", "view");
    for (size_t i = 0; i < tables.count; i++)
        assert_string_not_equal(query("first.db", tables.at[i]), "");
    assert_int_equal(views.count, 5);
    for (size_t i = 0; i < views.count; i++) {
        char *rows = ww_strdup(query("first.db", views.at[i]));

        assert_string_not_equal(rows, "");
        assert_string_equal(query(DB, views.at[i]), rows);
        free(rows);
    }
    ww_strings_free(&tables);
    ww_strings_free(&views);
}

TEST(migrations_run_in_order_and_keep_the_rows)
{
    ww_schema future = future_schema(INDEX_VENDOR);

    store_days(0, 2, (made_result){100});
    open_and_close(&future, DB, WW_DB_EXISTING);
    open_and_close(&future, "new.db", WW_DB_CREATE);
    assert_same_structure(DB, "new.db");
    assert_string_equal(query(DB, "SELECT vendor, device, count(*) FROM results;"
                                  "SELECT count(*) FROM samples; PRAGMA integrity_check"),
                        "NVIDIA|H100|3\n33\nok");
    assert_null(ww_db_open(DB, WW_DB_EXISTING, &err));
    assert_contains(err.message, "upgrade warpwatch");
}

TEST(a_users_own_views_outlive_a_migration)
{
    ww_schema future = future_schema(INDEX_VENDOR);

    STORE((0), {100});
    query(DB, "CREATE VIEW mine AS SELECT name FROM results JOIN device ON name = device");
    open_and_close(&future, DB, WW_DB_EXISTING);
    assert_string_equal(query(DB, "SELECT * FROM mine"), "H100");
}

TEST(a_migration_that_fails_changes_nothing)
{
    static const char *const cases[][2] = {
        {INDEX_VENDOR "UPDATE device SET name = NULL", "NOT NULL constraint failed"},
        {"DELETE FROM device", "would refer to one that 'device' lacks"},
    };

    STORE((0), {100});
    RUN(0, "cp", DB, "before.db");
    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        ww_schema future = future_schema(cases[i][0]);

        assert_null(ww_db_open_as(&future, DB, WW_DB_EXISTING, &err));
        assert_contains(err.message, "so nothing was changed");
        assert_contains(err.message, cases[i][1]);
        RUN(0, "cmp", DB, "before.db");
    }
}

TEST(of_programs_that_open_an_old_database_together_one_migrates_it)
{
    ww_schema future = future_schema(INDEX_VENDOR); /* which fails if it runs twice */
    int status;

    STORE((0), {100});
    for (int i = 0; i < 8; i++) {
        if (!fork()) {
            ww_db *db = ww_db_open_as(&future, DB, WW_DB_EXISTING, &err);

            ww_db_close(db);
            _exit(!db);
        }
    }
    for (int i = 0; i < 8; i++) {
        assert_true(wait(&status) > 0);
        assert_int_equal(status, 0);
    }
    assert_string_equal(query(DB, "SELECT vendor FROM results"), "NVIDIA");
}

TEST(a_program_that_is_open_during_a_migration_stops_writing)
{
    ww_schema future = future_schema(INDEX_VENDOR);
    ww_runs runs = runs_from(DOCUMENT("'sha': 'c1'", A_RESULT));
    ww_db *old = ww_db_open(DB, WW_DB_CREATE, &err);

    open_and_close(&future, DB, WW_DB_EXISTING);
    assert_int_equal(ww_db_add_runs(old, &runs, NULL, &err), -1);
    assert_contains(err.message, "upgrade warpwatch");
    assert_string_equal(query(DB, "SELECT count(*) FROM results"), "0");
    ww_db_close(old);
    ww_runs_free(&runs);
}

TEST(opening_changes_no_byte_of_a_current_database_nor_of_one_to_back_up)
{
    ww_schema future = future_schema(INDEX_VENDOR);

    STORE((0), {100});
    RUN(0, "cp", DB, "before.db");
    open_and_close(&future, DB, WW_DB_AS_IT_IS);
    store_runs(&(ww_runs){0});
    RUN(0, "cmp", DB, "before.db");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_database_of_the_first_version_migrates_to_equal_a_new_one),
        SANDBOXED(so_does_one_of_the_second_version_and_its_views_keep_their_columns),
        SANDBOXED(the_first_versions_views_keep_their_columns_and_rows),
        SANDBOXED(migrations_run_in_order_and_keep_the_rows),
        SANDBOXED(a_users_own_views_outlive_a_migration),
        SANDBOXED(a_migration_that_fails_changes_nothing),
        SANDBOXED(of_programs_that_open_an_old_database_together_one_migrates_it),
        SANDBOXED(a_program_that_is_open_during_a_migration_stops_writing),
        SANDBOXED(opening_changes_no_byte_of_a_current_database_nor_of_one_to_back_up),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);

    ww_buf_free(&script);
    return failures;
}
