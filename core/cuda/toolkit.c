#include "core/cuda/toolkit.h"

#include <dlfcn.h>
#include <glob.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/alloc.h"

#define NVRTC "libnvrtc"
#define CUPTI "libcupti"

enum {
    OLDEST_MAJOR = 12,
    NEWEST_MAJOR = 13,
};

/* A toolkit from NVIDIA has its libraries in lib64 and CUPTI apart, one from conda in lib, and
 * Debian's in a folder below lib. Of several matches this takes the last, which is the newest. */
static void *open_in_folder(const char *folder, const char *name, int major, const char *suffix)
{
    char *pattern = ww_format("%s/{extras/CUPTI/lib64,lib/*-linux-gnu,lib,lib64}/%s.so.%d%s",
                              folder, name, major, suffix);
    glob_t matches = {0};
    void *library = glob(pattern, GLOB_BRACE, NULL, &matches)
                        ? NULL
                        : dlopen(matches.gl_pathv[matches.gl_pathc - 1], RTLD_NOW);

    globfree(&matches);
    free(pattern);
    return library;
}

/* A NULL folder stands for the dynamic loader's own search. NVRTC opens its built-ins by name and
 * does not look beside itself, so they are opened first. */
static void *open_major(const char *folder, const char *name, int major)
{
    if (folder)
        return strcmp(name, NVRTC) || open_in_folder(folder, NVRTC "-builtins", major, ".*")
                   ? open_in_folder(folder, name, major, "")
                   : NULL;
    char *file = ww_format("%s.so.%d", name, major);
    void *library = dlopen(file, RTLD_NOW);
    free(file);
    return library;
}

static void *open_newest(const char *folder, const char *name, int newest_major)
{
    void *library = NULL;

    for (int major = newest_major; major >= OLDEST_MAJOR && !library; major--)
        library = open_major(folder, name, major);
    return library;
}

static void *open_elsewhere(const char *name, int newest_major)
{
    const char *const folders[] = {"/usr/local/cuda", "/usr/local/cuda-*",
                                   ww_getenv("CONDA_PREFIX")};
    void *library = open_newest(NULL, name, newest_major);

    for (size_t i = 0; i < WW_COUNT(folders) && folders[i] && !library; i++)
        library = open_newest(folders[i], name, newest_major);
    return library;
}

/* A driver loads the machine code of any toolkit of its own major release or an earlier one. */
static int newest_major_for(int driver_release)
{
    return driver_release ? WW_MIN(driver_release / 100, NEWEST_MAJOR) : NEWEST_MAJOR;
}

void *ww_toolkit_open_nvrtc(int driver_release, char **warning, ww_err *err)
{
    int newest = newest_major_for(driver_release);
    const char *home = ww_getenv("CUDA_HOME");
    void *library = home ? open_newest(home, NVRTC, newest) : NULL;

    if (home && !library)
        *warning = ww_format("CUDA_HOME is ignored, since '%s' has no NVRTC %s", home,
                             newest == NEWEST_MAJOR ? "12 or 13" : "12, which this driver needs");
    if (library || (library = open_elsewhere(NVRTC, newest)))
        return library;
    if (newest == NEWEST_MAJOR)
        ww_err_set(err, WW_ERR_UNSUPPORTED,
                   "cannot find NVRTC (libnvrtc.so.13 or .12), which compiles the kernels; "
                   "install the CUDA Toolkit, or set CUDA_HOME to it");
    else
        ww_err_set(
            err, WW_ERR_UNSUPPORTED,
            "the NVIDIA driver supports CUDA only up to %d.%d; upgrade it%s", driver_release / 100,
            driver_release % 100,
            newest < OLDEST_MAJOR
                ? " to one that supports CUDA 12"
                : ", or set CUDA_HOME to a CUDA 12 Toolkit, since no libnvrtc.so.12 was found");
    return NULL;
}

void *ww_toolkit_open_cupti(int driver_release, ww_err *err)
{
    int newest = newest_major_for(driver_release);
    const char *home = ww_getenv("CUDA_HOME");
    void *library = home ? open_newest(home, CUPTI, newest) : NULL;

    if (!library && !(library = open_elsewhere(CUPTI, newest)))
        ww_err_set(err, WW_ERR_UNSUPPORTED,
                   "cannot find CUPTI (" CUPTI ".so.%d); install it with the CUDA Toolkit, or set "
                   "CUDA_HOME to a toolkit that has it",
                   newest);
    return library;
}

static void add_if_present(const char *folder, const char *below, ww_strings *options)
{
    char *path = ww_format("%s/%s", folder, below), *real = realpath(path, NULL);

    if (real)
        *WW_PUSH(options) = ww_format("-I%s", real);
    free(real);
    free(path);
}

/* Links are resolved first, because conda's lib only links to targets/ARCH/lib. */
void ww_toolkit_include_options(const char *library, ww_strings *options)
{
    /* NVIDIA's and conda's layout, Debian's, and that of Fedora's packagers. */
    static const char *const places[] = {"../include", "../../include", "../include/cuda"};
    char *real = realpath(library, NULL);
    const char *beside = real ? dirname(real) : NULL;
    bool found = false;

    for (size_t i = 0; beside && i < WW_COUNT(places) && !found; i++) {
        char *folder = ww_format("%s/%s", beside, places[i]);
        char *header = ww_format("%s/cuda_fp16.h", folder);

        found = !access(header, F_OK);
        if (found) {
            add_if_present(folder, ".", options);
            add_if_present(folder, "cccl", options);
        }
        free(header);
        free(folder);
    }
    free(real);
}
