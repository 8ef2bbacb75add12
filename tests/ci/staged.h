/* The times of the made-up benchmarks, by the rules of project/my-bench. A program's name stands in
 * place of the GPU's. */
#ifndef WW_TESTS_CI_STAGED_H
#define WW_TESTS_CI_STAGED_H

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline FILE *open_in_stage(const char *name, const char *mode)
{
    char path[4096];

    snprintf(path, sizeof path, "%s/%s", getenv("STAGE"), name);
    return fopen(path, mode);
}

/* Adds up the lines "PROGRAM COUNT PERCENT" for this state, and closes the file. */
static inline long staged_percent(FILE *file, long count)
{
    char line[256], own[256];
    int length = snprintf(own, sizeof own, "%s %ld ", program_invocation_short_name, count);
    long sum = 0;

    while (file && fgets(line, sizeof line, file))
        if (!strncmp(line, own, (size_t)length))
            sum += strtol(line + length, NULL, 10);
    if (file)
        fclose(file);
    return sum;
}

/* Notes the measurement in $STAGE/measured. A slowdown of -100% is a crash. */
static inline double staged_seconds(long count)
{
    long percent = staged_percent(fopen("slowdowns", "r"), count);
    FILE *journal = open_in_stage("measured", "a");

    fprintf(journal, "%s %ld\n", program_invocation_short_name, count);
    long noise = ftell(journal) % 3 - 1;
    fclose(journal);
    if (percent == -100)
        abort();
    return 1e-4 * (1 + (double)percent / 100 + (double)noise * 0.002);
}

#endif
