/* A server within this process, and what it promises for any request at all. The fuzz target and
 * the property test share it. */
#ifndef WW_TESTS_SUPPORT_ANY_REQUEST_H
#define WW_TESTS_SUPPORT_ANY_REQUEST_H

#include <stddef.h>

#include <warpwatch/error.h>

/* Serves a short history from the working folder. `program` answers its SQL, as in ww_query. */
int any_request_start(const char *program, ww_err *err);
void any_request_stop(void);

/* Sends a request as the files in tests/fuzz/requests spell them: the method and the target, lines
 * of headers, an empty line and the body. Returns the status, 0 if libmicrohttpd dealt with it by
 * itself, or -1 for a broken promise:
 *
 * - no request is the server's failure;
 * - an answer is JSON, and a refusal has a reason;
 * - the database changes only for a request that has the token and succeeds. */
int any_request_try(const char *bytes, size_t size, ww_err *err);

#endif
