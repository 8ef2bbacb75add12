#include "core/cuda/launch.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/base64.h"
#include "core/cuda/cubin.h"
#include "core/cuda/symbols.h"

enum {
    DEVICE_MAX_THREADS_PER_SM = 39,
    FUNCTION_LOCAL_BYTES = 3,
    NODE_KERNEL = 0,
    NODE_MEMCPY = 1,
    NODE_MEMSET = 2,
    NODE_GRAPH = 4,
    NODE_CONDITIONAL = 13,
};

/* CUDA_KERNEL_NODE_PARAMS_v2. */
typedef struct {
    void *function;
    unsigned grid[3], block[3], shared_bytes;
    void *params, *extra, *kernel, *context;
} kernel_node;

#define QUERIES(X)                                                                                 \
    X(cuCtxGetDevice, , (int *device))                                                             \
    X(cuDeviceGetAttribute, , (int *value, int attribute, int device))                             \
    X(cuDeviceGetUuid, _v2, (unsigned char *uuid, int device))                                     \
    X(cuFuncGetAttribute, , (int *value, int attribute, void *function))                           \
    X(cuFuncGetModule, , (void **module, void *function))                                          \
    X(cuKernelGetFunction, , (void **function, void *kernel))                                      \
    X(cuLibraryGetModule, , (void **module, void *library))                                        \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor, ,                                               \
      (int *blocks, void *function, int threads, size_t shared))                                   \
    X(cuGraphGetNodes, , (void *graph, void **nodes, size_t *count))                               \
    X(cuGraphNodeGetType, , (void *node, int *type))                                               \
    X(cuGraphKernelNodeGetParams, _v2, (void *node, kernel_node *params))                          \
    X(cuGraphChildGraphNodeGetGraph, , (void *node, void **graph))

typedef struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments form a declaration */
#define MEMBER(name, suffix, parameters) int(*name) parameters;
    QUERIES(MEMBER)
    int (*cuFuncGetName)(const char **name, void *function); /* NULL before CUDA 12.3 */
} queries;

static queries cu;

/* An attribute is left out while it has its usual value. Events and windows are addresses, which
 * differ from run to run, so only their presence is recorded. */
typedef struct {
    const char *name;
    int id, usual;
    enum {
        NUMBER,
        SHAPE,
        PRESENCE
    } kind;
} attribute;

static const attribute launch_attributes[] = {
    {"access_policy_window", 1, 0, PRESENCE},
    {"cooperative", WW_CU_LAUNCH_COOPERATIVE},
    {"cluster_dimension", WW_CU_LAUNCH_CLUSTER_DIMENSION, 0, SHAPE},
    {"cluster_scheduling_policy_preference", 5},
    {"programmatic_stream_serialization", 6},
    {"programmatic_event", 7, 0, PRESENCE},
    {"priority", 8},
    {"mem_sync_domain", 10},
    {"preferred_cluster_dimension", 11, 0, SHAPE},
    {"preferred_shared_memory_carveout", 14, -1},
};

static const attribute function_attributes[] = {
    {"preferred_shared_memory_carveout", 9, -1},
    {"required_cluster_width", 11},
    {"required_cluster_height", 12},
    {"required_cluster_depth", 13},
};

int ww_launch_bind_driver(ww_err *err)
{
#define SYMBOL(name, suffix, parameters) {#name #suffix, offsetof(queries, name)},
    static const ww_symbol symbols[] = {QUERIES(SYMBOL){0}};
    void *library = dlopen("libcuda.so.1", RTLD_NOW);

    if (!library)
        return WW_FAIL(err, "no NVIDIA driver is installed (libcuda.so.1)");
    cu.cuFuncGetName = dlsym(library, "cuFuncGetName");
    return ww_bind_symbols(library, symbols, &cu, err)
               ? WW_FAIL_IN(err, "the NVIDIA driver is too old")
               : 0;
}

/* A launch takes a CUkernel in place of a CUfunction, but the queries do not. */
static void *as_function(void *handle)
{
    void *function = NULL;

    return cu.cuKernelGetFunction(&function, handle) || !function ? handle : function;
}

void *ww_module_of_function(void *function)
{
    void *module = NULL;

    return cu.cuFuncGetModule(&module, as_function(function)) ? NULL : module;
}

void *ww_module_of_library(void *library)
{
    void *module = NULL;

    return cu.cuLibraryGetModule(&module, library) ? NULL : module;
}

static int function_attribute(void *function, int id, int usual)
{
    int value = usual;

    return cu.cuFuncGetAttribute(&value, id, function) ? usual : value;
}

static json_t *shape(const unsigned size[3])
{
    return json_sprintf("%ux%ux%u", size[0], size[1], size[2]);
}

static void add_attribute(json_t *attributes, const attribute *row, const unsigned *value)
{
    if (row->kind == SHAPE)
        json_object_set_new(attributes, row->name, shape(value));
    else if (row->kind == PRESENCE || (int)*value != row->usual)
        json_object_set_new(attributes, row->name,
                            json_integer(row->kind == PRESENCE ? 1 : (int)*value));
}

/* NULL if there are none. */
static json_t *describe_attributes(void *function, const ww_cu_launch_config *config)
{
    json_t *attributes = json_object();

    if (config->grid[1] > 1 || config->grid[2] > 1)
        json_object_set_new(attributes, "grid_shape", shape(config->grid));
    if (config->block[1] > 1 || config->block[2] > 1)
        json_object_set_new(attributes, "block_shape", shape(config->block));
    for (size_t i = 0; i < WW_COUNT(function_attributes); i++) {
        const attribute *row = &function_attributes[i];

        add_attribute(attributes, row,
                      (unsigned[3]){(unsigned)function_attribute(function, row->id, row->usual)});
    }
    for (unsigned given = 0; given < config->attribute_count; given++)
        for (size_t i = 0; i < WW_COUNT(launch_attributes); i++)
            if (launch_attributes[i].id == config->attributes[given].id)
                add_attribute(attributes, &launch_attributes[i], config->attributes[given].value);
    return ww_unless_failed(attributes, !json_object_size(attributes));
}

static void keep_code(ww_known_code *known, const ww_module *module, const char *hash,
                      const ww_buf *code)
{
    ww_buf text = {0};

    if (!known->toolkit &&
        (known->toolkit = ww_elf_text_after(&module->cubin, ".note.nv.tkinfo", ", release ")))
        known->toolkit[strspn(known->toolkit, "0123456789.")] = '\0';
    if (json_object_get(known->machine_code, hash))
        return;
    ww_base64_encode(code->data, code->size, &text);
    json_object_set_new(known->machine_code, hash,
                        json_pack("{siss}", "sm", ww_cubin_architecture(&module->cubin), "base64",
                                  ww_buf_text(&text)));
    ww_buf_free(&text);
}

static void add_code(ww_known_code *known, void *function, const char *name, json_t *launch)
{
    ww_buf code = {0}, constants = {0};
    const ww_module *module = ww_modules_find_kernel(
        known->modules, ww_module_of_function(function), name, &code, &constants);

    if (module) {
        ww_hash hash = {0};

        ww_hash_add(&hash, code.data, code.size);
        ww_hash_add(&hash, constants.data, constants.size);
        json_t *hex = json_sprintf("%016" PRIx64, ww_hash_64(&hash));
        keep_code(known, module, json_string_value(hex), &code);
        json_object_set_new(launch, "code_hash", hex);
        json_object_set_new(launch, "code_bytes", json_integer((json_int_t)code.size));
    }
    ww_buf_free(&constants);
    ww_buf_free(&code);
}

static void add_occupancy(void *function, int threads, size_t shared_bytes, json_t *launch)
{
    int blocks, device, most;

    if (cu.cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, threads, shared_bytes) ||
        cu.cuCtxGetDevice(&device) ||
        cu.cuDeviceGetAttribute(&most, DEVICE_MAX_THREADS_PER_SM, device))
        return;
    json_object_set_new(launch, "blocks_per_sm", json_integer(blocks));
    json_object_set_new(launch, "max_threads_per_sm", json_integer(most));
}

json_t *ww_describe_launch(ww_known_code *known, void *function, const char *name,
                           const ww_cu_launch_config *config)
{
    int threads = (int)(config->block[0] * config->block[1] * config->block[2]);

    function = as_function(function);
    if (!name && (!cu.cuFuncGetName || cu.cuFuncGetName(&name, function)))
        name = "unnamed kernel";
    json_t *launch = json_pack("{so}", "name", ww_json_text(name));
    add_code(known, function, name, launch);
    json_object_update_new(
        launch,
        json_pack("{si sI si sI si so*}", "registers",
                  function_attribute(function, WW_CU_FUNCTION_REGISTERS, 0), "shared_bytes",
                  (json_int_t)function_attribute(function, WW_CU_FUNCTION_STATIC_SHARED, 0) +
                      config->shared_bytes,
                  "local_bytes", function_attribute(function, FUNCTION_LOCAL_BYTES, 0), "blocks",
                  (json_int_t)config->grid[0] * config->grid[1] * config->grid[2], "threads",
                  threads, "attributes", describe_attributes(function, config)));
    add_occupancy(function, threads, config->shared_bytes, launch);
    return launch;
}

/* The driver does not show the body of a conditional node, so its code is unknown. */
static void describe_node(ww_known_code *known, void *node, json_t *launches)
{
    ww_cu_launch_config config = {0};
    kernel_node kernel;
    void *child;
    int type = NODE_CONDITIONAL;

    cu.cuGraphNodeGetType(node, &type);
    if (type == NODE_KERNEL && !cu.cuGraphKernelNodeGetParams(node, &kernel)) {
        memcpy(config.grid, kernel.grid, sizeof config.grid);
        memcpy(config.block, kernel.block, sizeof config.block);
        config.shared_bytes = kernel.shared_bytes;
        json_array_append_new(
            launches, ww_describe_launch(known, kernel.function ? kernel.function : kernel.kernel,
                                         NULL, &config));
    } else if (type == NODE_GRAPH && !cu.cuGraphChildGraphNodeGetGraph(node, &child)) {
        ww_describe_graph(known, child, launches);
    } else if (type == NODE_MEMCPY || type == NODE_MEMSET) {
        json_array_append_new(launches,
                              json_pack("{ss}", "name", type == NODE_MEMCPY ? "memcpy" : "memset"));
    } else if (type == NODE_KERNEL || type == NODE_GRAPH || type == NODE_CONDITIONAL) {
        json_array_append_new(launches, json_pack("{ss}", "name", "graph node"));
    }
}

void ww_describe_graph(ww_known_code *known, void *graph, json_t *launches)
{
    size_t count = 0;

    cu.cuGraphGetNodes(graph, NULL, &count);
    void **nodes = ww_alloc(count, sizeof *nodes);
    if (count && !cu.cuGraphGetNodes(graph, nodes, &count))
        for (size_t i = 0; i < count; i++)
            describe_node(known, nodes[i], launches);
    free(nodes);
}

json_t *ww_describe_current_device(void)
{
    char text[WW_CU_UUID_SIZE];
    unsigned char uuid[16];
    int device;

    if (cu.cuCtxGetDevice(&device) || cu.cuDeviceGetUuid(uuid, device))
        return NULL;
    ww_cuda_print_uuid(uuid, text);
    return json_pack("{siss}", "index", device, "uuid", text);
}
