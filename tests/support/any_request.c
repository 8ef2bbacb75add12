#include "tests/support/any_request.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/json.h"
#include "core/db/sql.h"
#include "server/judge/analysis/analyse.h"
#include "server/service/routes/router.h"
#include "server/store/notices.h"
#include "tests/support/nights.h"

#define THE_TOKEN "the-token"

static char *writers[] = {THE_TOKEN};

/* A socket in the folder, since thousands of connections a second would use up TCP's ports. */
static struct sockaddr_un address = {AF_UNIX};
static char *db_path;
static ww_service service;
static ww_listener listener;
static ww_server *server;
static ww_db *db, *original;

static void say_nothing(const char *format, ...)
{
    (void)format;
}

static int copy_database(ww_db *to, ww_db *from, ww_err *err)
{
    sqlite3_backup *copy = sqlite3_backup_init(to->sqlite, "main", from->sqlite, "main");

    sqlite3_backup_step(copy, -1);
    return sqlite3_backup_finish(copy) ? ww_sql_fail(to, err) : 0;
}

int any_request_start(const char *program, ww_err *err)
{
    for (int day = 1; day <= 8; day++)
        STORE((day), {day < 6 ? 100 : 150, .size = "4"}, {90, .policy = "other", .size = "4"});
    db_path = realpath(WW_DEFAULT_DB, NULL);
    snprintf(address.sun_path, sizeof address.sun_path, "%s-socket", db_path);
    db = ww_db_open(db_path, WW_DB_EXISTING, err);
    original = db ? ww_db_open_in_memory(err) : NULL;
    if (!original || ww_analyse(db, err) || copy_database(original, db, err))
        return -1;
    listener = (ww_listener){socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)};
    if (bind(listener.fd, (const struct sockaddr *)&address, sizeof address) ||
        listen(listener.fd, 1))
        return WW_FAIL(err, "cannot listen");
    service = (ww_service){{.tokens.writers = {writers, 1},
                            .own_host = "localhost",
                            .limits = WW_USUAL_LIMITS,
                            .report = say_nothing},
                           db_path,
                           program};
    server = ww_service_start(&service, &listener, err);
    return server ? 0 : -1;
}

void any_request_stop(void)
{
    ww_server_stop(server);
    ww_listener_close(&listener);
    ww_db_close(db);
    ww_db_close(original);
    free(db_path);
}

/* Adds what a mutation would seldom get right. The request's own headers come first, and win. */
static void spell_out(const char *bytes, size_t size, ww_buf *request)
{
    const char *blank = memmem(bytes, size, "\n\n", 2);
    size_t head = blank ? (size_t)(blank - bytes) : size, body = blank ? size - head - 2 : 0;
    const char *line_end = " HTTP/1.1\r\n";

    for (size_t i = 0; i <= head; i++) {
        if (i < head && bytes[i] != '\n') {
            ww_buf_add(request, &bytes[i], 1);
        } else {
            ww_buf_puts(request, line_end);
            line_end = "\r\n";
        }
    }
    ww_buf_printf(request,
                  "Host: localhost\r\nContent-Type: application/json\r\nContent-Length: %zu\r\n"
                  "Connection: close\r\n\r\n",
                  body);
    ww_buf_add(request, bytes + size - body, body);
}

static void exchange(const ww_buf *request, ww_buf *reply)
{
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ww_err ignored; /* a refusal may reset the connection */

    if (connect(fd, (const struct sockaddr *)&address, sizeof address))
        abort();
    send(fd, request->data, request->size, MSG_NOSIGNAL);
    shutdown(fd, SHUT_WR);
    ww_read_all(fd, SIZE_MAX, reply, &ignored);
    close(fd);
}

static int judge_reply(const char *reply, ww_err *err)
{
    static const char interim[] = "HTTP/1.1 100 Continue\r\n\r\n";

    reply += strncmp(reply, interim, strlen(interim)) ? 0 : strlen(interim);
    const char *body = strstr(reply, "\r\n\r\n"), *type = strstr(reply, "Type: application/json");
    if (!body || !type || type > body)
        return 0;
    int status = (int)strtol(reply + strlen("HTTP/1.1 "), NULL, 10);
    bool is_head = body[4] != '{';
    json_t *answer = json_loads(body, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, NULL);
    bool kept =
        status < 500 && (is_head || (answer && (status < 400 || ww_json_member(answer, "error"))));
    json_decref(answer);
    return kept ? status : WW_FAIL(err, "the reply is %.900s", reply);
}

int any_request_try(const char *bytes, size_t size, ww_err *err)
{
    ww_buf request = {0}, reply = {0};
    int64_t before, after;

    if (ww_db_data_version(db, &before, err))
        return -1;
    spell_out(bytes, size, &request);
    exchange(&request, &reply);
    int status = judge_reply(ww_buf_text(&reply), err);
    ww_buf_free(&request);
    ww_buf_free(&reply);
    if (status < 0 || ww_db_data_version(db, &after, err))
        return -1;
    if (after == before)
        return status;
    if (status >= 300 || !memmem(bytes, size, THE_TOKEN, strlen(THE_TOKEN)))
        return WW_FAIL(err, "the database changed, with status %d", status);
    /* What was stored must not break the analysis for everybody else. */
    return ww_analyse(db, err) || copy_database(db, original, err) ? -1 : status;
}
