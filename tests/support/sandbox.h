/* A temporary working folder for each test, and programs run within it. */
#ifndef WW_TESTS_SUPPORT_SANDBOX_H
#define WW_TESTS_SUPPORT_SANDBOX_H

#include "core/base/process.h"
#include "tests/support/test.h"

/* Like cmocka_unit_test. The test starts in a new, empty folder, which is also its $HOME and is
 * outside any checkout, without the variables of git, of a CI or of warpwatch. */
#define SANDBOXED(test) cmocka_unit_test_setup_teardown(test, sandbox_enter, sandbox_leave)

int sandbox_enter(void **state);
int sandbox_leave(void **state);

/* That folder. */
const char *sandbox_home(void);

void write_file(const char *path, const char *text);

#define ARGV(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Runs a program, fails the test unless it exits with `status`, and returns what it printed, which
 * lasts until the next call. Names that begin with "warpwatch" are the programs of this build. */
const ww_process *run_program(int status, const char *const *argv);
#define RUN(status, ...) run_program(status, ARGV(__VA_ARGS__))

/* Starts a program likewise; the caller finishes and frees it. */
void start_program(const char *const *argv, ww_process *process);

/* The rows of a query as the sqlite3 shell prints them, "a|b\nc|d", read by plain SQLite. The text
 * lasts until the next call. */
const char *query(const char *db_path, const char *sql);

/* Makes the sandbox $CUDA_HOME, with an nvdisasm that takes each line of its input for an
 * instruction. */
void install_nvdisasm(void);

#endif
