/* The files in tests/fixtures and tests/core, for a sandboxed test to read and to alter. */
#ifndef WW_TESTS_SUPPORT_FIXTURES_H
#define WW_TESTS_SUPPORT_FIXTURES_H

#include "tests/support/sandbox.h"

/* Each returns what the command said. IMPORT_AT takes the commit first. */
#define IMPORT(status, ...) ww_buf_text(&RUN(status, "warpwatch", "import", __VA_ARGS__)->err)
#define IMPORT_AT(status, ...) IMPORT(status, "--commit", __VA_ARGS__)

#define ROWS(sql) query("warpwatch.db", sql)

/* Copies their folders, nvbench and gbench, into the working folder. */
void copy_fixtures(void);

/* Writes a database as the first release left it, with rows in every table. */
void write_first_version(const char *path);

/* The caller frees it. */
ww_buf read_file(const char *path);

/* Writes the file `from` to `to` with `new` for every `old`, of which there must be one. */
void edit_file(const char *from, const char *to, const char *old, const char *new);

#endif
