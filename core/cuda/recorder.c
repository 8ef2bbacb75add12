#include "core/cuda/recorder.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "core/cuda/launch.h"
#include "core/cuda/symbols.h"
#include "core/cuda/toolkit.h"
#include "core/run/kernels.h"

/* The part of CUPTI's interface that is used, which is the same in CUDA 12 and 13. */
enum {
    DOMAIN_DRIVER_API = 1,
    DOMAIN_RESOURCE = 3,
    MODULE_LOADED = 6,
    MODULE_UNLOAD_STARTING = 7,
    ERROR_MULTIPLE_SUBSCRIBERS = 39,
};

typedef struct {
    int has_returned;
    const char *function;
    void *const *params; /* a struct of the call's arguments */
    const int *result;
    const char *kernel_name;
} driver_call;

typedef struct {
    void *context, *stream;
    const struct {
        uint32_t id;
        size_t size;
        const char *cubin;
    } * module;
} resource_event;

/* How the arguments of cuLaunchKernel and cuLaunchCooperativeKernel begin. */
typedef struct {
    void *function;
    unsigned grid[3], block[3], shared_bytes;
} plain_launch;

typedef void callback(void *context, int domain, uint32_t id, const void *data);

typedef struct {
    int (*subscribe)(void **subscriber, callback *function, void *context);
    int (*enable_domain)(uint32_t enable, void *subscriber, int domain);
    int (*result_string)(int result, const char **text);
} cupti_functions;

/* The lock is recursive, since a query of the driver may load a module, which is a callback. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static ww_profiler_listener *profiler_listener;
static ww_known_code known;
static json_t *graphs;   /* the launches of each CUgraphExec, by its address */
static json_t *launches; /* NULL unless it is recording */

static _Thread_local bool is_querying;
static _Thread_local ww_module *just_loaded; /* by the driver call that this thread is in */

static void on_resource(uint32_t id, const resource_event *event)
{
    if (id == MODULE_LOADED) {
        just_loaded = ww_modules_add(&known.modules, event->context, event->module->id,
                                     event->module->cubin, event->module->size);
    } else if (id == MODULE_UNLOAD_STARTING) {
        ww_modules_remove(&known.modules, event->context, event->module->id);
        just_loaded = NULL;
    }
}

/* Names have suffixes such as _v2 and _ptsz. */
static bool is_call(const driver_call *call, const char *name)
{
    return ww_starts_with(call->function, name) && strchr("_", call->function[strlen(name)]);
}

/* NULL if the call launches no kernel. */
static void *launched_function(const driver_call *call, ww_cu_launch_config *config)
{
    static const ww_cu_launch_attribute cooperative = {WW_CU_LAUNCH_COOPERATIVE, {1}};
    const plain_launch *plain = (const plain_launch *)call->params;
    bool is_cooperative = is_call(call, "cuLaunchCooperativeKernel");

    if (is_call(call, "cuLaunchKernelEx")) {
        *config = *(const ww_cu_launch_config *)call->params[0];
        return call->params[1];
    }
    if (!is_cooperative && !is_call(call, "cuLaunchKernel"))
        return NULL;
    *config = (ww_cu_launch_config){.shared_bytes = plain->shared_bytes,
                                    .attributes = (ww_cu_launch_attribute *)&cooperative,
                                    .attribute_count = is_cooperative};
    memcpy(config->grid, plain->grid, sizeof config->grid);
    memcpy(config->block, plain->block, sizeof config->block);
    return plain->function;
}

/* What a call has stored through its first argument. */
static void *returned_handle(const driver_call *call)
{
    return *(void *const *)call->params[0];
}

/* Under lazy loading, a library's cubin is loaded by whichever call first needs it. */
static void *module_loaded_by(const driver_call *call)
{
    void *function = launched_function(call, &(ww_cu_launch_config){0});

    if (ww_starts_with(call->function, "cuModuleLoad") || is_call(call, "cuLibraryGetModule"))
        return returned_handle(call);
    if (ww_starts_with(call->function, "cuLibraryLoad"))
        return ww_module_of_library(returned_handle(call));
    if (is_call(call, "cuLibraryGetKernel") || is_call(call, "cuKernelGetFunction"))
        function = returned_handle(call);
    return function ? ww_module_of_function(function) : NULL;
}

/* The launches of an executable graph, which are empty while it is unknown. */
static json_t *launches_of(const void *executable)
{
    char key[32];

    snprintf(key, sizeof key, "%p", executable);
    if (!json_object_get(graphs, key))
        json_object_set_new(graphs, key, json_array());
    return json_object_get(graphs, key);
}

/* A graph is described when it is instantiated, since it may be destroyed before it is launched. */
static void remember_graph(const void *executable, void *graph)
{
    json_array_clear(launches_of(executable));
    ww_describe_graph(&known, graph, launches_of(executable));
}

static void record_call(const driver_call *call)
{
    ww_cu_launch_config config;
    void *function = launched_function(call, &config);
    bool is_memset = ww_starts_with(call->function, "cuMemset");

    if (function)
        json_array_append_new(launches,
                              ww_describe_launch(&known, function, call->kernel_name, &config));
    else if (is_memset || ww_starts_with(call->function, "cuMemcpy"))
        json_array_append_new(launches, json_pack("{ss}", "name", is_memset ? "memset" : "memcpy"));
    else if (is_call(call, "cuGraphLaunch") && json_array_size(launches_of(call->params[0])))
        json_array_extend(launches, launches_of(call->params[0]));
    else if (is_call(call, "cuGraphLaunch"))
        json_array_append_new(launches, json_pack("{ss}", "name", "graph"));
}

static void on_return(const driver_call *call)
{
    ww_module *loaded = just_loaded;

    if (loaded && !loaded->handle)
        loaded->handle = module_loaded_by(call);
    if (ww_starts_with(call->function, "cuGraphInstantiate"))
        remember_graph(returned_handle(call), call->params[1]);
    else if (is_call(call, "cuGraphExecUpdate"))
        remember_graph(call->params[0], call->params[1]);
    else if (profiler_listener && ww_starts_with(call->function, "cuProfilerSt"))
        profiler_listener(is_call(call, "cuProfilerStart"));
    else if (launches && json_array_size(launches) <= WW_MAX_LAUNCHES)
        record_call(call);
}

static void on_driver_call(const driver_call *call)
{
    if (is_querying)
        return;
    is_querying = true;
    if (call->has_returned && !*call->result)
        on_return(call);
    is_querying = false;
    just_loaded = NULL;
}

static void on_callback(void *context, int domain, uint32_t id, const void *data)
{
    (void)context;
    pthread_mutex_lock(&lock);
    if (domain == DOMAIN_RESOURCE)
        on_resource(id, data);
    else if (domain == DOMAIN_DRIVER_API)
        on_driver_call(data);
    pthread_mutex_unlock(&lock);
}

static int subscribe(const cupti_functions *cupti, ww_err *err)
{
    const char *text = "unknown error";
    void *subscriber;
    int result = cupti->subscribe(&subscriber, on_callback, NULL);

    if (!result && !(result = cupti->enable_domain(1, subscriber, DOMAIN_RESOURCE)) &&
        !(result = cupti->enable_domain(1, subscriber, DOMAIN_DRIVER_API)))
        return 0;
    if (result == ERROR_MULTIPLE_SUBSCRIBERS)
        return WW_FAIL(err, "a profiler is already using CUPTI");
    cupti->result_string(result, &text);
    return WW_FAIL(err, "CUPTI failed with %s", text);
}

int ww_recorder_open(ww_profiler_listener *listener, ww_err *err)
{
    static const ww_symbol symbols[] = {
        {"cuptiSubscribe", offsetof(cupti_functions, subscribe)},
        {"cuptiEnableDomain", offsetof(cupti_functions, enable_domain)},
        {"cuptiGetResultString", offsetof(cupti_functions, result_string)},
        {0},
    };
    cupti_functions cupti;

    if (ww_launch_bind_driver(err))
        return -1;
    void *library = ww_toolkit_open_cupti(ww_cuda_driver_release(), err);
    if (!library)
        return -1;
    if (ww_bind_symbols(library, symbols, &cupti, err))
        return WW_FAIL_IN(err, "cannot use CUPTI");
    profiler_listener = listener;
    known.machine_code = json_object();
    graphs = json_object();
    return subscribe(&cupti, err);
}

static json_t *exchange_launches(json_t *next)
{
    pthread_mutex_lock(&lock);
    json_t *previous = launches;
    launches = next;
    pthread_mutex_unlock(&lock);
    return previous;
}

void ww_recorder_start(void)
{
    json_decref(exchange_launches(json_array()));
}

json_t *ww_recorder_stop(void)
{
    json_t *recorded = exchange_launches(NULL);
    size_t count = json_array_size(recorded);

    return ww_unless_failed(recorded, !count || count > WW_MAX_LAUNCHES);
}

/* Code that has been returned once is replaced by null, so that it is not recorded again. */
json_t *ww_recorder_take_code(void)
{
    json_t *taken = json_object(), *code;
    const char *hash;

    pthread_mutex_lock(&lock);
    json_object_foreach (known.machine_code, hash, code)
        if (!json_is_null(code)) {
            json_object_set(taken, hash, code);
            json_object_set_new(known.machine_code, hash, json_null());
        }
    pthread_mutex_unlock(&lock);
    return taken;
}

const char *ww_recorder_toolkit(void)
{
    return known.toolkit;
}
