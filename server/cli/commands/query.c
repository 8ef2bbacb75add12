/* warpwatch query */
#include "server/query/query.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/utf8.h"
#include "server/cli/commands/output.h"
#include "server/cli/commands/source.h"
#include "server/cli/print/query.h"
#include "server/store/views.h"

#define QUOTED(text) #text
#define AS_TEXT(number) QUOTED(number)

typedef struct {
    ww_source_args source;
    ww_form form;
    bool csv, schema;
    ww_query query;
} query_args;

static const ww_option options[] = {
    WW_SOURCE_OPTIONS(query_args),
    WW_JSON_OPTION(query_args),
    {"csv", WW_OPT_FLAG, offsetof(query_args, csv), .help = "print CSV"},
    {"schema", WW_OPT_FLAG, offsetof(query_args, schema),
     .help = "describe the views and their columns, instead of running SQL"},
    {"timeout", WW_OPT_REAL, offsetof(query_args, query.seconds), "SECONDS",
     .initial = AS_TEXT(WW_QUERY_SECONDS), .min = 0.001, .max = 1e6,
     .help = "stop the query after this long"},
    {"max-rows", WW_OPT_INT, offsetof(query_args, query.rows), "N",
     .initial = AS_TEXT(WW_QUERY_ROWS), .min = 1, .max = INT_MAX,
     .help = "cut the answer after this many rows"},
    {"max-memory", WW_OPT_INT, offsetof(query_args, query.megabytes), "MB",
     .initial = AS_TEXT(WW_QUERY_MEGABYTES), .min = 8, .max = 1e6,
     .help = "stop a query that needs more"},
    {0},
};

static const ww_command_line command_line = {
    "warpwatch query [options] SQL",
    "Runs one SELECT, in SQLite's dialect, and prints its rows; '-' reads it from standard input.\n"
    "The views are results, latest, samples, changes and regressions. A query can change nothing.",
    options,
};

static int print_answer(const json_t *answer, const query_args *args, ww_err *err)
{
    size_t rows = json_array_size(json_object_get(answer, "rows"));
    ww_buf text = {0};

    if (args->form.json)
        ww_answer_print_json(answer, &text);
    else
        (args->csv ? ww_answer_print_csv : ww_answer_print_table)(answer, &text);
    fputs(ww_buf_text(&text), stdout);
    fflush(stdout);
    ww_buf_free(&text);
    /* An error, so that no script takes a part for the whole. */
    if (ww_json_flag(answer, "truncated"))
        return WW_FAIL(err, "the answer was cut after %zu row%s; narrow the query, or raise %s",
                       rows, ww_plural(rows),
                       rows == (size_t)args->query.rows ? "--max-rows" : "--max-memory");
    if (!rows && !args->form.json && !args->csv)
        ww_say("no rows");
    return WW_EXIT_OK;
}

static int print_schema(const query_args *args, const ww_strings *words, ww_err *err)
{
    if (words->count || args->csv)
        return WW_FAIL(err, "--schema takes neither SQL nor --csv");
    ww_db *blank = ww_db_open_in_memory(err);
    json_t *views = blank ? ww_db_describe_views(blank, err) : NULL;

    ww_db_close(blank);
    if (!views)
        return -1;
    json_t *schema = json_pack("{so}", "views", views);
    ww_print_answer(&args->form, schema, ww_views_print, views);
    json_decref(schema);
    return WW_EXIT_OK;
}

static int read_sql(const ww_strings *words, ww_buf *sql, ww_err *err)
{
    if (words->count != 1)
        return WW_FAIL(err, "give the SQL as one argument, in quotes; usage: %s",
                       command_line.usage);
    if (strcmp(words->at[0], "-") != 0)
        ww_buf_puts(sql, words->at[0]);
    else if (ww_read_all(STDIN_FILENO, WW_QUERY_MOST_SQL, sql, err) || ww_convert_to_utf8(sql, err))
        return WW_FAIL_IN(err, "cannot read the query");
    if (strlen(ww_buf_text(sql)) != sql->size)
        return WW_FAIL(err, "cannot read the query: it holds a NUL byte");
    return 0;
}

static int ask(query_args *args, json_t **answer, ww_err *err)
{
    ww_query *query = &args->query;
    ww_source source;
    int rc = ww_source_open(&args->source, &source, err);

    query->db_path = source.db_path;
    if (!rc && source.db)
        rc = ww_query_run(query, answer, err);
    else if (!rc && (query->seconds != WW_QUERY_SECONDS || query->megabytes != WW_QUERY_MEGABYTES))
        rc = WW_FAIL(err,
                     "--timeout and --max-memory are for --db; a server keeps to %d s and %d MB",
                     WW_QUERY_SECONDS, WW_QUERY_MEGABYTES);
    else if (!rc)
        rc = ww_remote_query(&source.remote, query, answer, err);
    ww_source_close(&source);
    return rc;
}

static int run(query_args *args, const ww_strings *words, ww_err *err)
{
    json_t *answer = NULL;
    ww_buf sql = {0};
    int code = -1;

    if (args->form.json && args->csv)
        return WW_FAIL(err, "give --json or --csv, not both");
    if (args->schema)
        return print_schema(args, words, err);
    if (!read_sql(words, &sql, err)) {
        args->query.sql = ww_buf_text(&sql);
        if (!ask(args, &answer, err))
            code = print_answer(answer, args, err);
    }
    json_decref(answer);
    ww_buf_free(&sql);
    return code;
}

int ww_command_query(int argc, char **argv, ww_err *err)
{
    query_args args = {0};
    ww_strings words = {0};
    int parsed = ww_options_parse(&command_line, argc, argv, &args, &words, err);
    int code = parsed ? ww_exit_after_options(parsed) : run(&args, &words, err);

    ww_strings_free(&words);
    return code;
}
