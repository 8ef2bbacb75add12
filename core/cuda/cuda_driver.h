/* The part of the CUDA driver API that is used, declared here so that building needs no toolkit.
 * Handles and device addresses are pointers; every function returns a CUresult. */
#ifndef WW_CORE_CUDA_CUDA_DRIVER_H
#define WW_CORE_CUDA_CUDA_DRIVER_H

#include <stddef.h>

#include <warpwatch/error.h>

enum {
    WW_CU_OUT_OF_MEMORY = 2,
    WW_CU_NOT_FOUND = 500,
    WW_CU_OUT_OF_RESOURCES = 701,
    WW_CU_COOPERATIVE_TOO_LARGE = 720,

    WW_CU_DEVICE_SM_COUNT = 16,
    WW_CU_DEVICE_L2_BYTES = 38,
    WW_CU_DEVICE_MAJOR = 75,
    WW_CU_DEVICE_MINOR = 76,
    WW_CU_DEVICE_SHARED_BYTES_OPT_IN = 97,
    WW_CU_FUNCTION_MAX_THREADS = 0,
    WW_CU_FUNCTION_STATIC_SHARED = 1,
    WW_CU_FUNCTION_REGISTERS = 4,
    WW_CU_FUNCTION_MAX_DYNAMIC_SHARED = 8,
    WW_CU_HOST_ALLOC_DEVICE_MAP = 2,
    WW_CU_LAUNCH_COOPERATIVE = 2,
    WW_CU_LAUNCH_CLUSTER_DIMENSION = 4,

    WW_CU_UUID_SIZE = 41,
};

/* CUlaunchAttribute and CUlaunchConfig. */
typedef struct {
    int id;
    _Alignas(8) unsigned value[16];
} ww_cu_launch_attribute;

typedef struct {
    unsigned grid[3], block[3], shared_bytes;
    void *stream;
    ww_cu_launch_attribute *attributes;
    unsigned attribute_count;
} ww_cu_launch_config;

#define WW_CU_GRID unsigned, unsigned, unsigned, unsigned, unsigned, unsigned

/* X(name, version suffix, parameters). A name without its suffix would give the oldest ABI. */
#define WW_CU_FUNCTIONS(X)                                                                         \
    X(cuInit, , (unsigned flags))                                                                  \
    X(cuGetErrorString, , (int result, const char **text))                                         \
    X(cuDeviceGetCount, , (int *count))                                                            \
    X(cuDeviceGet, , (int *device, int index))                                                     \
    X(cuDeviceGetName, , (char *name, int size, int device))                                       \
    X(cuDeviceGetUuid, _v2, (unsigned char *uuid, int device))                                     \
    X(cuDeviceGetAttribute, , (int *value, int attribute, int device))                             \
    X(cuDevicePrimaryCtxRetain, , (void **context, int device))                                    \
    X(cuDevicePrimaryCtxRelease, _v2, (int device))                                                \
    X(cuCtxSetCurrent, , (void *context))                                                          \
    X(cuCtxSynchronize, , (void))                                                                  \
    X(cuMemAlloc, _v2, (void **memory, size_t bytes))                                              \
    X(cuMemFree, _v2, (void *memory))                                                              \
    X(cuMemGetInfo, _v2, (size_t * available, size_t * total))                                     \
    X(cuMemHostAlloc, , (void **memory, size_t bytes, unsigned flags))                             \
    X(cuMemFreeHost, , (void *memory))                                                             \
    X(cuMemcpyAsync, , (void *to, const void *from, size_t bytes, void *stream))                   \
    X(cuMemsetD8Async, , (void *memory, unsigned char value, size_t bytes, void *stream))          \
    X(cuModuleLoadData, , (void **module, const void *image))                                      \
    X(cuModuleUnload, , (void *module))                                                            \
    X(cuModuleGetFunction, , (void **function, void *module, const char *name))                    \
    X(cuModuleGetGlobal, _v2, (void **memory, size_t *bytes, void *module, const char *name))      \
    X(cuFuncGetAttribute, , (int *value, int attribute, void *function))                           \
    X(cuFuncSetAttribute, , (void *function, int attribute, int value))                            \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor, ,                                               \
      (int *blocks, void *function, int threads, size_t shared))                                   \
    X(cuLaunchKernel, ,                                                                            \
      (void *function, WW_CU_GRID, unsigned shared, void *stream, void **params, void **extra))    \
    X(cuLaunchCooperativeKernel, ,                                                                 \
      (void *function, WW_CU_GRID, unsigned shared, void *stream, void **params))                  \
    X(cuLaunchKernelEx, ,                                                                          \
      (const ww_cu_launch_config *config, void *function, void **params, void **extra))            \
    X(cuStreamCreate, , (void **stream, unsigned flags))                                           \
    X(cuStreamDestroy, _v2, (void *stream))                                                        \
    X(cuStreamSynchronize, , (void *stream))                                                       \
    X(cuEventCreate, , (void **event, unsigned flags))                                             \
    X(cuEventDestroy, _v2, (void *event))                                                          \
    X(cuEventRecord, , (void *event, void *stream))                                                \
    X(cuEventElapsedTime, , (float *ms, void *start, void *stop))

typedef struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments form a declaration */
#define WW_CU_MEMBER(name, suffix, parameters) int(*name) parameters;
    WW_CU_FUNCTIONS(WW_CU_MEMBER)
#undef WW_CU_MEMBER
} ww_cuda_driver;

/* Valid once ww_cuda_init has succeeded. */
extern ww_cuda_driver ww_cu;

/* Opens the driver on the first call. Fails as WW_ERR_UNSUPPORTED. */
int ww_cuda_init(ww_err *err);

/* The newest CUDA that the driver supports, as 1204 for 12.4, or 0 without a driver. This does not
 * initialise the driver. */
int ww_cuda_driver_release(void);

/* As nvidia-smi shows it, in WW_CU_UUID_SIZE bytes. */
void ww_cuda_print_uuid(const unsigned char uuid[16], char *text);

int ww_cuda_check(int result, const char *function, ww_err *err);

/* Calls a driver function, and gives 0, or -1 with `err` filled. */
#define WW_CU(err, function, ...) ww_cuda_check(ww_cu.function(__VA_ARGS__), #function, err)

#endif
