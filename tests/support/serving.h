/* A `warpwatch serve` on a free port of loopback, and plain HTTP requests to it. */
#ifndef WW_TESTS_SUPPORT_SERVING_H
#define WW_TESTS_SUPPORT_SERVING_H

#include "core/base/json.h"
#include "tests/support/documents.h"
#include "tests/support/sandbox.h"

#define TOKEN "0123456789-the-secret"

/* Lines of headers. */
#define AS_JSON "Host: localhost\r\nContent-Type: application/json\r\n"
#define WITH_TOKEN AS_JSON "Authorization: Bearer " TOKEN "\r\n"

/* Like SANDBOXED. It also stops the server, and fails the test if that crashed or leaked. */
#define SERVING(test) cmocka_unit_test_setup_teardown(test, sandbox_enter, stop_and_leave)
int stop_and_leave(void **state);

extern ww_process server;
extern int server_port;
extern char server_url[];
extern ww_buf reply; /* the last one, with its headers */

/* Each returns once the server listens. `serve` gives it no token, and the last TOKEN. */
void start_server(const char *const *argv);
void serve(void);
void serve_writable(void);

/* Returns its exit status. */
int stop_server(int signal_number);

int connect_to_server(void);
int try_to_connect(void); /* -1 if it is refused */
void send_text(int fd, const char *text);

/* Each returns the status. Every line of `headers` ends with CRLF. */
int send_request(const char *method, const char *target, const char *headers);
int get(const char *target);
int post(const char *target, const char *headers, const char *body);
int post_json(const char *target, const char *headers, const char *json); /* with ' for " */
int read_reply(int fd); /* up to its end, and closes it */

/* The body of the last reply. It lasts until the next call. */
const json_t *reply_body(void);

/* Fails the test unless the status is 200. The answer lasts until the next call. */
const json_t *get_json(const char *target);

/* Compares `key` of each object in an array. */
void assert_each(const json_t *array, const char *key, const char *expected);

#endif
