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

/* Defines `prepare`, `launch` and the table `policies` for the algorithm whose public function is
 * `run`. The benchmark's data starts with its args. Each policy's data is its own copy of those,
 * with its own scratch memory. */
#define ALGORITHM_HOOKS(run)                                                                       \
    static int take_scratch(ww_state *state, const run##_args *shared, size_t bytes, ww_err *err)  \
    {                                                                                              \
        run##_args *own = ww_state_policy_data(state);                                             \
                                                                                                   \
        *own = *shared;                                                                            \
        own->scratch_bytes = bytes;                                                                \
        own->scratch = ww_state_output(state, "scratch", bytes, err);                              \
        return own->scratch ? 0 : -1;                                                              \
    }                                                                                              \
                                                                                                   \
    static int prepare(ww_state *state, void *data, ww_err *err)                                   \
    {                                                                                              \
        size_t bytes;                                                                              \
                                                                                                   \
        if (run##_prepare(ww_state_device(state), data, ww_state_policy(state), &bytes, err))      \
            return -1;                                                                             \
        return take_scratch(state, data, bytes, err);                                              \
    }                                                                                              \
                                                                                                   \
    static int launch(ww_state *state, void *data, ww_err *err)                                    \
    {                                                                                              \
        (void)data;                                                                                \
        return run(ww_state_device(state), ww_state_policy_data(state), ww_state_policy(state),    \
                   err);                                                                           \
    }                                                                                              \
                                                                                                   \
    static int prepare_cub(ww_state *state, void *data, ww_err *err)                               \
    {                                                                                              \
        size_t bytes;                                                                              \
                                                                                                   \
        if (run##_cub_prepare(ww_state_device(state), data, &bytes, err))                          \
            return -1;                                                                             \
        ww_state_set_environment(state, "cccl", ww_cub_version());                                 \
        return take_scratch(state, data, bytes, err);                                              \
    }                                                                                              \
                                                                                                   \
    static int launch_cub(ww_state *state, void *data, ww_err *err)                                \
    {                                                                                              \
        (void)data;                                                                                \
        return run##_cub(ww_state_device(state), ww_state_policy_data(state), err);                \
    }                                                                                              \
                                                                                                   \
    static const ww_bench_policy policies[] = {                                                    \
        {"default"},     {"lookback"},                                                             \
        {"lookahead"},   {"cub", NULL, WW_ROLE_PEER, WW_ON_GPU, prepare_cub, launch_cub},          \
        WW_COPY_CEILING, {0},                                                                      \
    }

#endif
