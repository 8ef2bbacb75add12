/* Running a harness program in a sandbox, and reading what it recorded. */
#ifndef WW_TESTS_BENCH_HARNESS_RUNS_H
#define WW_TESTS_BENCH_HARNESS_RUNS_H

#include "tests/support/sandbox.h"

/* The program of fixtures.c. */
#define FIXTURES "warpwatch-fixtures"

/* One round of two samples, however slow the machine is. */
#define BRIEFLY "--rounds", "1", "--target-samples", "2", "--min-samples", "1", "--timeout", "100"

/* As `query`, on the default database. */
const char *recorded(const char *sql);

/* "status: message" of the one result under this policy. */
const char *outcome_of(const char *policy);

/* The text lasts until the next call. */
const char *contents_of(const char *path);

#endif
