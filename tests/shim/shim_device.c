#include "tests/shim/shim_device.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "core/base/process.h"
#include "kernels/runtime/host/host_device.h"
#include "tests/shim/fibers.h"

#ifdef __SANITIZE_ADDRESS__
#define SANITIZERS "-fsanitize=address,undefined"
#else
#define SANITIZERS "-fsanitize=alignment,bounds"
#endif

static int compile(const ww_device *device, const char *source_path, const char *module_path,
                   ww_err *err)
{
    char *architecture = ww_format("-D__CUDA_ARCH__=%d0", device->info.compute_capability);
    const char *public_headers = SHIM_INCLUDE "/include";
    const char *argv[] = {SHIM_COMPILER,
                          "-std=c++17",
                          "-O0",
                          "-shared",
                          "-fPIC",
                          "-fno-strict-aliasing",
                          SANITIZERS,
                          "-fno-sanitize-recover=all",
                          architecture,
                          "-I",
                          SHIM_INCLUDE,
                          "-I",
                          public_headers,
                          source_path,
                          "-o",
                          module_path,
                          "-nodefaultlibs", /* reading them took a quarter of the tests' time */
                          "-Wl,-Bsymbolic", /* a kernel may share its name with libc's select */
                          "-lubsan",
                          "-lgcc",
                          NULL};
    ww_process compiler = {0};
    int rc = ww_process_run(argv, &compiler, err);

    if (!rc && compiler.status)
        rc = WW_FAIL(err, "%s", ww_buf_text(&compiler.err));
    ww_process_free(&compiler);
    free(architecture);
    return rc;
}

static int open_module(const char *path, ww_kernel *kernel, ww_err *err)
{
    kernel->module = dlopen(path, RTLD_NOW);
    if (!kernel->module)
        return WW_FAIL(err, "%s", dlerror());
    const unsigned *shared_bytes = dlsym(kernel->module, "ww_shared_bytes");
    kernel->function = dlsym(kernel->module, "shim_entry");
    kernel->shared_bytes = shared_bytes ? *shared_bytes : 0;
    kernel->max_threads = 1024;
    return 0;
}

static int load(ww_device *device, ww_kernel *kernel, ww_err *err)
{
    static atomic_uint serial;
    char *source_path = ww_format("%s/%d-%u.cpp", SHIM_FOLDER, getpid(), serial++);
    char *module_path = ww_format("%s.so", source_path);
    ww_buf source = {0};

    ww_buf_printf(&source, "#include \"tests/shim/cuda.hpp\"\n%s\nSHIM_EXPORT(%s)\n",
                  kernel->source, kernel->entry);
    int rc = ww_file_write(source_path, source.data, source.size, err) ||
             compile(device, source_path, module_path, err) ||
             open_module(module_path, kernel, err);
    unlink(source_path);
    unlink(module_path);
    free(source_path);
    free(module_path);
    ww_buf_free(&source);
    return rc ? -1 : 0;
}

static void unload(ww_device *device, ww_kernel *kernel)
{
    (void)device;
    if (kernel->module)
        dlclose(kernel->module);
}

static int occupancy(ww_device *device, const ww_kernel *kernel, const ww_launch *launch,
                     int *blocks_per_sm, ww_err *err)
{
    (void)device, (void)kernel, (void)launch, (void)err;
    *blocks_per_sm = 1;
    return 0;
}

typedef struct {
    const ww_kernel *kernel;
    const ww_launch *launch;
    unsigned cluster_blocks;
    shim_cluster *clusters;
} grid;

/* From the last block down, since nothing promises an order. */
static void run_blocks(void *context, int thread, int threads)
{
    const grid *running = context;

    for (int index = (int)running->launch->grid.x - 1 - thread; index >= 0; index -= threads)
        shim_run_block((shim_kernel *)running->kernel->function, running->launch, (unsigned)index,
                       &running->clusters[index / running->cluster_blocks]);
}

static int launch(ww_device *device, const ww_kernel *kernel, const ww_launch *what, ww_err *err)
{
    unsigned processors = (unsigned)device->info.processors,
             cluster = WW_MAX(what->cluster_blocks, 1);
    unsigned together = what->cooperative ? what->grid.x : cluster;

    if (together > processors)
        return WW_FAIL(err, "%u blocks cannot be resident at once", together);
    grid running = {kernel, what, cluster, ww_alloc(what->grid.x / cluster, sizeof(shim_cluster))};
    ww_host_run(device, WW_MIN(what->grid.x, processors / cluster * cluster), run_blocks, &running);
    free(running.clusters);
    return 0;
}

static size_t shared_kib(int compute_capability)
{
    switch (compute_capability) {
    case 75:
        return 64;
    case 80:
        return 163;
    case 90:
    case 100:
        return 227;
    default:
        return 99;
    }
}

/* The host device provides the memory and the threads. */
ww_device *shim_open(int compute_capability, int processors)
{
    static ww_device_ops ops;
    ww_err err;
    ww_device *device = ww_device_open_host(processors, &err);

    if (!device)
        abort();
    ops = *device->ops;
    ops.load = load;
    ops.unload = unload;
    ops.occupancy = occupancy;
    ops.launch = launch;
    device->ops = &ops;
    device->info.is_gpu = true;
    device->info.compute_capability = compute_capability;
    device->info.shared_bytes = shared_kib(compute_capability) << 10;
    snprintf(device->info.name, sizeof device->info.name, "shim sm_%d", compute_capability);
    return device;
}
