#include "core/cuda/cuda_driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>

#include "core/cuda/symbols.h"

ww_cuda_driver ww_cu;

static int open_status;
static ww_err open_error;

/* The results of cuInit that a user can act on. The stub library cannot even name its own. */
static const char *explain_init(int result)
{
    switch (result) {
    case 34:
        return "libcuda.so.1 is the toolkit's stub, not a driver";
    case 100:
        return "the NVIDIA driver finds no GPU";
    case 803:
        return "libcuda.so.1 does not match the loaded NVIDIA kernel module";
    default:
        return NULL;
    }
}

static int open_driver(ww_err *err)
{
#define SYMBOL(name, suffix, parameters) {#name #suffix, offsetof(ww_cuda_driver, name)},
    static const ww_symbol symbols[] = {WW_CU_FUNCTIONS(SYMBOL){0}};
    void *library = dlopen("libcuda.so.1", RTLD_NOW);

    if (!library)
        return WW_FAIL(err, "no NVIDIA driver is installed (libcuda.so.1)");
    if (ww_bind_symbols(library, symbols, &ww_cu, err))
        return WW_FAIL_IN(err, "the NVIDIA driver is too old");
    int result = ww_cu.cuInit(0);
    if (explain_init(result))
        return WW_FAIL(err, "%s", explain_init(result));
    return ww_cuda_check(result, "cuInit", err);
}

static void open_once(void)
{
    open_status = open_driver(&open_error);
}

int ww_cuda_init(ww_err *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, open_once);
    return open_status ? WW_FAIL_AS(err, WW_ERR_UNSUPPORTED, "%s", open_error.message) : 0;
}

/* The library stays loaded, as it does after ww_cuda_init. */
int ww_cuda_driver_release(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    int (*get_version)(int *) = library ? dlsym(library, "cuDriverGetVersion") : NULL;
    int version = 0;

    return get_version && !get_version(&version) ? version / 1000 * 100 + version % 1000 / 10 : 0;
}

int ww_cuda_check(int result, const char *function, ww_err *err)
{
    const char *text = NULL;

    if (!result)
        return 0;
    ww_cu.cuGetErrorString(result, &text);
    bool too_large = result == WW_CU_OUT_OF_MEMORY || result == WW_CU_OUT_OF_RESOURCES ||
                     result == WW_CU_COOPERATIVE_TOO_LARGE;
    return WW_FAIL_AS(err, too_large ? WW_ERR_UNSUPPORTED : WW_ERR_FAILED,
                      "%s failed with CUDA error %d: %s", function, result,
                      text ? text : "unknown error");
}

void ww_cuda_print_uuid(const unsigned char uuid[16], char *text)
{
    text += sprintf(text, "GPU");
    for (int i = 0; i < 16; i++)
        text += sprintf(text, "%s%02x", i != 2 && i <= 10 && i % 2 == 0 ? "-" : "", uuid[i]);
}
