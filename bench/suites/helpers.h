/* What several suites do alike. */
#ifndef WW_BENCH_SUITES_HELPERS_H
#define WW_BENCH_SUITES_HELPERS_H

#include <warpwatch/bench.h>

typedef struct {
    const char *source; /* the text of a NAME_input.h */
    const char *kernel;
    void (*on_host)(const void *recipe, uint64_t count);
} generator;

/* For a step that GENERATOR (common_input.h) was given. */
#define GENERATOR_OF(source, step) ((generator){source, #step "_all", step##_all})

/* Takes the step for each index below `count`, on the state's device. */
int generate(ww_state *state, generator steps, const void *recipe, uint64_t count, ww_err *err);

/* A copy in host memory that lasts until the hook returns. */
void *downloaded(ww_state *state, const void *memory, size_t bytes, ww_err *err);

/* On the host, the algorithm's code comes from the compiler that built this program. */
void record_host_compiler(ww_state *state);

#endif
