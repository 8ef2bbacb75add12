#include "server/store/views.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/db/schema.h"
#include "core/db/sql_json.h"

#define CREATE_VIEW "CREATE VIEW "

typedef struct {
    json_t *views;
    json_t *comments; /* by column name; a later view's replaces an earlier one's */
    char *view;       /* the one being read, or NULL between views */
    char *column;     /* the last name that a line of it ended with */
    ww_buf above;     /* the comment above a statement */
    ww_buf beside;    /* the comment of `column` */
} reader;

static void add_words(ww_buf *text, const char *comment)
{
    if (comment)
        ww_buf_printf(text, "%s%s", text->size ? " " : "", comment + strspn(comment, "- "));
}

/* Of `git_commit.sha AS "commit",` it is `commit`. */
static char *last_name(const char *code)
{
    size_t end = strlen(code), start;

    while (end && strchr("\",", code[end - 1]))
        end--;
    for (start = end; start && !strchr("\". ", code[start - 1]);)
        start--;
    return ww_strndup(code + start, end - start);
}

static int finish_view(ww_db *db, reader *read, ww_err *err)
{
    json_t *columns = ww_sql_objects(db, "SELECT name FROM pragma_table_info(?) ORDER BY cid",
                                     WW_ARGS(ww_arg_text(read->view)), err);
    json_t *column;
    size_t i;

    if (!columns)
        return -1;
    json_array_foreach (columns, i, column)
        json_object_set(column, "description",
                        json_object_get(read->comments, ww_json_member(column, "name")));
    json_array_append_new(read->views, json_pack("{ssssso}", "name", read->view, "description",
                                                 ww_buf_text(&read->above), "columns", columns));
    free(read->view);
    read->view = NULL;
    return 0;
}

static int read_line(ww_db *db, reader *read, const char *code, const char *comment, ww_err *err)
{
    if (ww_starts_with(code, CREATE_VIEW)) {
        const char *name = code + strlen(CREATE_VIEW);

        read->view = ww_strndup(name, strcspn(name, " "));
    }
    if (!read->view) {
        if (*code || !comment)
            ww_buf_free(&read->above);
        add_words(&read->above, comment);
        return 0;
    }
    if (*code) {
        free(read->column);
        read->column = last_name(code);
        ww_buf_free(&read->beside);
    }
    add_words(&read->beside, comment);
    if (comment)
        json_object_set_new(read->comments, read->column, json_string(read->beside.data));
    return *code && code[strlen(code) - 1] == ';' ? finish_view(db, read, err) : 0;
}

json_t *ww_db_describe_views(ww_db *db, ww_err *err)
{
    reader read = {json_array(), json_object()};
    ww_strings lines = {0};
    int rc = 0;

    ww_split(ww_current_schema().script, '\n', &lines);
    for (size_t i = 0; i < lines.count && !rc; i++) {
        const char *line = lines.at[i], *comment = strstr(line, "--");
        char *code = ww_trimmed(line, comment ? (size_t)(comment - line) : strlen(line));

        rc = read_line(db, &read, code, comment, err);
        free(code);
    }
    ww_strings_free(&lines);
    json_decref(read.comments);
    free(read.view);
    free(read.column);
    ww_buf_free(&read.above);
    ww_buf_free(&read.beside);
    return ww_unless_failed(read.views, rc);
}
