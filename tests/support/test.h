/* cmocka with the headers that it needs, and the assertions that it lacks. */
#ifndef WW_TESTS_SUPPORT_TEST_H
#define WW_TESTS_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/base/alloc.h"
#include "core/base/buf.h"

/* A test function; its name is its claim. */
#define TEST(name) static void name(void **state __attribute__((unused)))

/* What CTest reports as skipped. */
#define EXIT_SKIPPED 77

/* Shows the message when a call that should succeed fails. */
#define assert_ok(rc, err) ((rc) != 0 ? fail_with(err, __FILE__, __LINE__) : (void)0)
_Noreturn void fail_with(const ww_err *err, const char *file, int line);

void assert_contains(const char *text, const char *part);

#endif
