/* An algorithm that passes once over its input, tile by tile. It describes a call and its work on
 * the host, and WW_TILE_ALGORITHM makes its public functions of that. Its kernel has its name, and
 * is in algorithms/NAME/kernel.cu. */
#ifndef WW_KERNELS_COMMON_TILE_ALGORITHM_H
#define WW_KERNELS_COMMON_TILE_ALGORITHM_H

#include "core/base/buf.h"
#include "kernels/common/host_protocols.h"
#include "kernels/common/tile_policy.h"
#include "kernels/runtime/device/types.h"

/* An argument that points to elements. It is unused if it has no name. */
typedef struct {
    const char *name;
    ww_type type;
    const void *data;
} ww_array_arg;

/* The arrays and the constants go to the kernel in this order (ww_tile_params). */
typedef struct {
    uint64_t items;
    ww_array_arg inputs[WW_MAX_INPUTS]; /* the selector is asked about the type of the first */
    ww_array_arg outputs[WW_MAX_OUTPUTS];
    ww_array_arg counts; /* the last tile writes them, or the dispatch zeroes for no items */
    int count_elements;
    ww_value constants[2];
    ww_total_kind total; /* on the host */
    ww_buf declarations; /* CUDA source that goes before the kernel's */
} ww_tile_call;

typedef struct {
    /* Checks the arguments other than the pointers, and fills a zeroed `call`. */
    int (*describe)(const void *args, bool on_gpu, ww_tile_call *call, ww_err *err);

    ww_total (*count)(const void *args, const ww_host_tile *tile);
    void (*emit)(const void *args, const ww_host_tile *tile);
    void (*reference)(const void *args);
    size_t work_bytes; /* the shared memory that the kernel needs for each item, beside its tiles */
} ww_tile_algorithm;

/* For `describe`. Each checks its arguments, which a message calls `name`, and declares them. */
int ww_use_keys(ww_tile_call *call, const char *name, ww_type type, ww_err *err);
int ww_use_operator(ww_tile_call *call, const char *name, ww_type type, ww_operator op,
                    ww_err *err);
int ww_use_numbers(ww_tile_call *call, const char *name, ww_type type, uint64_t items, ww_err *err);

/* One call of a public function. */
typedef struct {
    const ww_tile_algorithm *algorithm;
    const ww_policy_type *policy_type;
    const void *args;
    void *scratch;
    size_t scratch_bytes;
} ww_tile_request;

/* With `wanted_bytes` these two only prepare, and set it. */
int ww_tile_run(ww_device *device, ww_tile_request request, const ww_tile_policy *policy,
                size_t *wanted_bytes, ww_err *err);
int ww_tile_run_cub(ww_device *device, ww_tile_request request, size_t *wanted_bytes, ww_err *err);
int ww_tile_run_reference(ww_tile_request request, ww_err *err);

/* Defines ww_NAME_policy_type and the five functions of <warpwatch/NAME.h>. */
#define WW_TILE_ALGORITHM(name, algorithm, check_policy)                                           \
    static bool may_fit(const void *policy, const ww_problem *problem)                             \
    {                                                                                              \
        return ww_tile_policy_may_fit(policy, problem->device, ww_type_size(problem->type),        \
                                      (algorithm).work_bytes);                                     \
    }                                                                                              \
    const ww_policy_type ww_##name##_policy_type = {                                               \
        #name, sizeof(ww_tile_policy), NULL, check_policy, ww_tile_policy_blocks, may_fit};        \
    static ww_tile_request request(const ww_##name##_args *args)                                   \
    {                                                                                              \
        return (ww_tile_request){&(algorithm), &ww_##name##_policy_type, args, args->scratch,      \
                                 args->scratch_bytes};                                             \
    }                                                                                              \
    int ww_##name##_prepare(ww_device *device, const ww_##name##_args *args,                       \
                            const ww_tile_policy *policy, size_t *scratch_bytes, ww_err *err)      \
    {                                                                                              \
        return ww_tile_run(device, request(args), policy, scratch_bytes, err);                     \
    }                                                                                              \
    int ww_##name(ww_device *device, const ww_##name##_args *args, const ww_tile_policy *policy,   \
                  ww_err *err)                                                                     \
    {                                                                                              \
        return ww_tile_run(device, request(args), policy, NULL, err);                              \
    }                                                                                              \
    int ww_##name##_reference(const ww_##name##_args *args, ww_err *err)                           \
    {                                                                                              \
        return ww_tile_run_reference(request(args), err);                                          \
    }                                                                                              \
    int ww_##name##_cub_prepare(ww_device *device, const ww_##name##_args *args,                   \
                                size_t *scratch_bytes, ww_err *err)                                \
    {                                                                                              \
        return ww_tile_run_cub(device, request(args), scratch_bytes, err);                         \
    }                                                                                              \
    int ww_##name##_cub(ww_device *device, const ww_##name##_args *args, ww_err *err)              \
    {                                                                                              \
        return ww_tile_run_cub(device, request(args), NULL, err);                                  \
    }

#endif
