#include "kernels/runtime/cuda/cub_module.h"

#include <dlfcn.h>
#include <libgen.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/buf.h"
#include "core/base/text.h"
#include "core/cuda/symbols.h"
#include "kernels/runtime/cuda/cuda_device.h"

/* The exports of cub_facts.cu. */
typedef struct {
    int (*version)(void);
    int (*tuned_for)(void);
} cub_facts;

static void *module;
static cub_facts facts;
static char version[40];
static ww_err open_error;

/* Beside libwarpwatch, unless a variable names another. */
static char *module_path(void)
{
    if (ww_getenv("WARPWATCH_CUB"))
        return ww_format("%s", ww_getenv("WARPWATCH_CUB"));
    Dl_info library = {0};

    dladdr(&module, &library);
    char *self = library.dli_fname ? realpath(library.dli_fname, NULL) : NULL;
    char *path = ww_format("%s/warpwatch-cub.so", self ? dirname(self) : ".");
    free(self);
    return path;
}

static void open_once(void)
{
    static const ww_symbol symbols[] = {
        {"ww_cub_release", offsetof(cub_facts, version)},
        {"ww_cub_tuned_for", offsetof(cub_facts, tuned_for)},
        {0},
    };
    char *path = module_path();
    void *library = dlopen(path, RTLD_NOW);

    if (!library && !ww_getenv("WARPWATCH_CUB") && access(path, F_OK)) {
        ww_err_set(&open_error, WW_ERR_UNSUPPORTED,
                   "the CUB module is not built; it needs nvcc, and a GPU or WW_CUB_ARCHITECTURES");
    } else if (!library) {
        ww_err_set(&open_error, WW_ERR_UNSUPPORTED, "cannot load the CUB module: %s", dlerror());
    } else if (ww_bind_symbols(library, symbols, &facts, &open_error)) {
        ww_err_prefix(&open_error, "'%s' is not the CUB module", path);
    } else {
        int release = facts.version();

        snprintf(version, sizeof version, "%d.%d.%d", release / 100000, release / 100 % 1000,
                 release % 100);
        module = library;
    }
    free(path);
}

const char *ww_cub_version(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, open_once);
    return module ? version : NULL;
}

static int enter_module(ww_device *device, ww_err *err)
{
    int has = device->info.compute_capability;

    if (!device->info.is_gpu)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED, "CUB runs only on a GPU");
    if (!ww_cub_version()) {
        *err = open_error;
        return -1;
    }
    if (ww_cuda_enter(device, err))
        return -1;
    if (facts.tuned_for() / 10 != has / 10)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED,
                          "the CUB module was built for another GPU or a newer driver; configure "
                          "with -DWW_CUB_ARCHITECTURES=%d",
                          has);
    return 0;
}

int ww_cub_call(ww_device *device, const char *name, const void *args, size_t *scratch_bytes,
                ww_err *err)
{
    ww_cub_function *function = NULL;

    if (enter_module(device, err))
        return -1;
    if (ww_bind_symbols(module, (ww_symbol[]){{name, 0}, {0}}, &function, err))
        return WW_FAIL_IN(err, "the CUB module is out of date");
    const char *error = function(args, scratch_bytes, device->stream);
    if (error && !*error)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED,
                          "the CUB peer is not built for these types and options");
    return error ? WW_FAIL(err, "CUB failed: %s", error) : 0;
}
