/* A stand-in for the other end of an HTTP request, on a free port of loopback. The test plays its
 * part, one request at a time. */
#ifndef WW_TESTS_SUPPORT_MOCK_H
#define WW_TESTS_SUPPORT_MOCK_H

#include "tests/support/serving.h"

/* Like SERVING, with the mock listening. */
#define WITH_MOCK(test) cmocka_unit_test_setup_teardown(test, mock_enter, mock_leave)
int mock_enter(void **state);
int mock_leave(void **state);

extern char mock_url[];

/* Waits for a request and returns it whole. It lasts until the next call. */
const char *mock_take(void);

/* Ends that request with this status, these further lines of headers and this body; or without a
 * word. */
void mock_reply(int status, const char *headers, const char *body);
void mock_hang_up(void);

bool mock_has_caller(void);

#endif
