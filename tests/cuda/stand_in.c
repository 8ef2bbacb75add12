/* Stands in for the CUDA driver and for CUPTI, and calls back as they do on an H100. It loads real
 * cubins and runs nothing: a launch takes a nanosecond for each byte of its code, and a kernel has
 * a register for each 16 of them. $STAND_IN_SUBSCRIBE is what cuptiSubscribe returns. */
#include <dlfcn.h>
#include <elf.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/cuda/cubin.h"
#include "core/cuda/cuda_driver.h"

#pragma GCC visibility push(default)
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wunused-parameter"

enum {
    INVALID_HANDLE = 400,
    MOST_OBJECTS = 256,
};

/* A module, a library, a function, a kernel, a graph or a node of one. */
typedef struct object {
    enum {
        MODULE,
        FUNCTION,
        KERNEL,
        GRAPH
    } kind;
    ww_buf cubin;
    bool is_loaded;
    struct object *owner; /* a function's module, or a kernel's function */
    char name[128];
    size_t code_bytes;
} object;

static object objects[MOST_OBJECTS];
static _Atomic int object_count;
static void (*subscriber)(void *context, int domain, uint32_t id, const void *data);
static double clock_ns;

static object *create(object made)
{
    int index = object_count++;

    if (index >= MOST_OBJECTS)
        abort();
    objects[index] = made;
    return &objects[index];
}

static int tell(int has_returned, const char *function, const void *params, const char *kernel)
{
    static const int success;
    struct {
        int has_returned;
        const char *function;
        const void *params, *result;
        const char *kernel;
    } call = {has_returned, function, params, &success, kernel};

    if (subscriber)
        subscriber(NULL, 1, 0, &call);
    return 0;
}

#define ENTER(...) tell(0, __func__, (const void *[]){__VA_ARGS__}, NULL)
#define RETURN(...) return tell(1, __func__, (const void *[]){__VA_ARGS__}, NULL)

static void tell_of_module(object *module, uint32_t event)
{
    struct {
        uint32_t id;
        size_t size;
        const char *cubin;
    } data = {(uint32_t)(module - objects), module->cubin.size, module->cubin.data};

    if (subscriber)
        subscriber(NULL, 3, event, (const void *[]){objects, NULL, &data});
}

static void load(object *module)
{
    if (!module->is_loaded)
        tell_of_module(module, 6);
    module->is_loaded = true;
}

int cuptiSubscribe(void **handle, void (*callback)(void *, int, uint32_t, const void *))
{
    const char *result = getenv("STAND_IN_SUBSCRIBE");

    (void)handle;
    subscriber = result ? NULL : callback;
    return result ? (int)strtol(result, NULL, 10) : 0;
}

int cuptiEnableDomain(void)
{
    return 0;
}

int cuptiGetResultString(int result, const char **text)
{
    (void)result;
    *text = "CUPTI_ERROR_STAND_IN";
    return 0;
}

int cuInit(void)
{
    const char *path = getenv("CUDA_INJECTION64_PATH");
    void *library = path ? dlopen(path, RTLD_NOW) : NULL;
    int (*initialize)(void) = library ? dlsym(library, "InitializeInjection") : NULL;

    return initialize && !initialize();
}

#define ANSWER(function, value)                                                                    \
    int function(int *answer)                                                                      \
    {                                                                                              \
        *answer = value;                                                                           \
        return 0;                                                                                  \
    }

ANSWER(cuDriverGetVersion, 13000)
ANSWER(cuDeviceGetCount, 1)
ANSWER(cuDeviceGet, 0)
ANSWER(cuCtxGetDevice, 0)

int cuDeviceGetName(char *name, int size)
{
    return snprintf(name, (size_t)size, "Stand-in") < 0;
}

int cuDeviceGetUuid_v2(unsigned char *uuid)
{
    memset(uuid, 1, 16);
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute)
{
    *value = attribute == WW_CU_DEVICE_MAJOR ? 9 : attribute == WW_CU_DEVICE_MINOR ? 0 : 2048;
    return 0;
}

int cuDevicePrimaryCtxRetain(void **context)
{
    *context = objects;
    return 0;
}

int cuMemAlloc_v2(void **memory, size_t bytes)
{
    return (*memory = calloc(1, bytes)) ? 0 : WW_CU_OUT_OF_MEMORY;
}

int cuMemFree_v2(void *memory)
{
    free(memory);
    return 0;
}

int cuMemHostAlloc(void **memory, size_t bytes) __attribute__((alias("cuMemAlloc_v2")));
int cuMemFreeHost(void *memory) __attribute__((alias("cuMemFree_v2")));

int cuEventCreate(void **event)
{
    return cuMemAlloc_v2(event, sizeof clock_ns);
}

int cuEventDestroy_v2(void *event) __attribute__((alias("cuMemFree_v2")));

int cuEventRecord(double *event)
{
    *event = clock_ns;
    return 0;
}

int cuEventElapsedTime(float *ms, const double *start, const double *stop)
{
    *ms = (float)((*stop - *start) / 1e6);
    return 0;
}

int cuMemcpyAsync(void *to, const void *from, size_t bytes)
{
    memcpy(to, from, bytes);
    RETURN(to);
}

int cuMemsetD8Async(void *memory, unsigned char value, size_t bytes)
{
    memset(memory, value, bytes);
    RETURN(memory);
}

/* A cubin ends with its table of sections or with that of segments. */
static object *read_cubin(const char *image)
{
    object *module = create((object){MODULE});
    Elf64_Ehdr file;

    memcpy(&file, image, sizeof file);
    size_t sections = file.e_shoff + (size_t)file.e_shnum * file.e_shentsize;
    size_t segments = file.e_phoff + (size_t)file.e_phnum * file.e_phentsize;
    ww_buf_add(&module->cubin, image, sections > segments ? sections : segments);
    return module;
}

int cuModuleLoadData(object **module, const char *image)
{
    ENTER(module);
    load(*module = read_cubin(image));
    RETURN(module);
}

/* It loads lazily. */
int cuLibraryLoadData(object **library, const char *image)
{
    *library = read_cubin(image);
    RETURN(library);
}

int cuLibraryGetModule(object **module, object *library)
{
    load(*module = library);
    RETURN(module);
}

int cuModuleUnload(object *module)
{
    tell_of_module(module, 7);
    ww_buf_free(&module->cubin);
    RETURN(module);
}

int cuModuleGetFunction(object **function, object *module, const char *name)
{
    ww_buf code = {0}, constants = {0};
    bool found = ww_cubin_kernel(&module->cubin, name, &code, &constants);

    *function = create((object){FUNCTION, .owner = module, .code_bytes = code.size});
    snprintf((*function)->name, sizeof(*function)->name, "%s", name);
    ww_buf_free(&code);
    ww_buf_free(&constants);
    return found ? 0 : WW_CU_NOT_FOUND;
}

int cuLibraryGetKernel(object **kernel, object *library, const char *name)
{
    *kernel = create((object){KERNEL});
    cuModuleGetFunction(&(*kernel)->owner, library, name);
    RETURN(kernel);
}

int cuKernelGetFunction(object **function, object *kernel)
{
    if (kernel->kind != KERNEL)
        return INVALID_HANDLE;
    load((*function = kernel->owner)->owner);
    return 0;
}

int cuFuncGetModule(object **module, const object *function)
{
    *module = function->owner;
    return function->kind == FUNCTION ? 0 : INVALID_HANDLE;
}

int cuFuncGetName(const char **name, const object *function)
{
    *name = function->name;
    return 0;
}

int cuFuncGetAttribute(int *value, int attribute, const object *function)
{
    *value = attribute == WW_CU_FUNCTION_MAX_THREADS ? 1024
             : attribute == WW_CU_FUNCTION_REGISTERS ? (int)function->code_bytes / 16
             : attribute == 9                        ? -1 /* no preferred carveout */
                                                     : 0;
    return 0;
}

int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const object *function, int threads)
{
    *blocks = 65536 / ((int)function->code_bytes / 16 * threads);
    return 0;
}

static int launch(const char *api, const void *params, object *function)
{
    tell(0, api, params, NULL);
    cuKernelGetFunction(&function, function);
    clock_ns += (double)function->code_bytes;
    return tell(1, api, params, function->name);
}

typedef struct {
    object *function;
    unsigned grid[3], block[3], shared_bytes;
    void *rest[4];
} launch_params;

int cuLaunchKernel(object *function, unsigned x, unsigned y, unsigned z, unsigned block_x,
                   unsigned block_y, unsigned block_z, unsigned shared_bytes)
{
    return launch("cuLaunchKernel_ptsz",
                  &(launch_params){function, {x, y, z}, {block_x, block_y, block_z}, shared_bytes},
                  function);
}

int cuLaunchKernelEx(const ww_cu_launch_config *config, object *function)
{
    return launch(__func__, (const void *[]){config, function}, function);
}

int cuProfilerStart(void)
{
    RETURN(NULL);
}

int cuProfilerStop(void)
{
    RETURN(NULL);
}

/* A function passes for a graph of a memset and of itself. */
int cuGraphInstantiateWithFlags(object **executable, object *graph)
{
    *executable = create((object){GRAPH});
    RETURN(executable, graph);
}

int cuGraphLaunch(object *executable)
{
    RETURN(executable);
}

int cuGraphGetNodes(object *graph, object **nodes, size_t *count)
{
    if (nodes)
        memcpy(nodes, (object *[]){NULL, graph}, 2 * sizeof(object *));
    *count = 2;
    return 0;
}

int cuGraphNodeGetType(const object *node, int *type)
{
    *type = node ? 0 : 2;
    return 0;
}

int cuGraphKernelNodeGetParams_v2(object *node, launch_params *params)
{
    *params = (launch_params){node, {3, 1, 1}, {64, 1, 1}};
    return 0;
}

int cuGraphChildGraphNodeGetGraph(void)
{
    return INVALID_HANDLE;
}
