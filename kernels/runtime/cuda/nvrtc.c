#include "kernels/runtime/cuda/nvrtc.h"

#include <dlfcn.h>
#include <glob.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/alloc.h"
#include "core/base/text.h"
#include "kernels/runtime/cuda/symbols.h"

enum {
    NVRTC_INVALID_OPTION = 5,
    LOG_BYTES_SHOWN = 800,
};

typedef struct {
    int (*version)(int *major, int *minor);
    const char *(*error_string)(int result);
    int (*create)(void **program, const char *source, const char *name, int header_count,
                  const char *const *headers, const char *const *header_names);
    int (*destroy)(void **program);
    int (*compile)(void *program, int option_count, const char *const *options);
    int (*log_size)(void *program, size_t *size);
    int (*log)(void *program, char *text);
    int (*cubin_size)(void *program, size_t *size);
    int (*cubin)(void *program, char *bytes);
} nvrtc_functions;

static const ww_symbol symbols[] = {
    {"nvrtcVersion", offsetof(nvrtc_functions, version)},
    {"nvrtcGetErrorString", offsetof(nvrtc_functions, error_string)},
    {"nvrtcCreateProgram", offsetof(nvrtc_functions, create)},
    {"nvrtcDestroyProgram", offsetof(nvrtc_functions, destroy)},
    {"nvrtcCompileProgram", offsetof(nvrtc_functions, compile)},
    {"nvrtcGetProgramLogSize", offsetof(nvrtc_functions, log_size)},
    {"nvrtcGetProgramLog", offsetof(nvrtc_functions, log)},
    {"nvrtcGetCUBINSize", offsetof(nvrtc_functions, cubin_size)},
    {"nvrtcGetCUBIN", offsetof(nvrtc_functions, cubin)},
    {0},
};

static nvrtc_functions nvrtc;
static char version[24]; /* empty until the library is open */
static int release;      /* 1300 for 13.0 */
static ww_strings include_options;
static off_t library_bytes; /* tells patch releases apart, which the version does not */
static ww_err open_error;

static void *open_first_match(const char *folder, const char *pattern)
{
    char *path = ww_format("%s/lib64/%s", folder, pattern);
    glob_t matches = {0};
    void *library = glob(path, 0, NULL, &matches) ? NULL : dlopen(matches.gl_pathv[0], RTLD_NOW);

    globfree(&matches);
    free(path);
    return library;
}

/* NVRTC opens its built-ins by name and does not look beside itself, so they are opened first. */
static void *open_in_toolkit(const char *folder)
{
    if (!folder || !open_first_match(folder, "libnvrtc-builtins.so.1[23].*"))
        return NULL;
    return open_first_match(folder, "libnvrtc.so.1[23]");
}

static void inspect_toolkit(void)
{
    static const char *const folders[] = {"include", "include/cccl"};
    Dl_info library = {0};
    struct stat file;

    dladdr((void *)nvrtc.version, &library);
    const char *slash = library.dli_fname ? strrchr(library.dli_fname, '/') : NULL;
    if (slash && !stat(library.dli_fname, &file))
        library_bytes = file.st_size;
    for (size_t i = 0; slash && i < WW_COUNT(folders); i++) {
        char *beside = ww_format("%.*s/../%s", (int)(slash - library.dli_fname), library.dli_fname,
                                 folders[i]);
        char *folder = realpath(beside, NULL);

        if (folder)
            *WW_PUSH(&include_options) = ww_format("-I%s", folder);
        free(folder);
        free(beside);
    }
}

static void open_once(void)
{
    void *library = open_in_toolkit(ww_getenv("CUDA_HOME"));
    int major = 0, minor = 0;

    library = library ? library : dlopen("libnvrtc.so.13", RTLD_NOW);
    library = library ? library : dlopen("libnvrtc.so.12", RTLD_NOW);
    library = library ? library : open_in_toolkit("/usr/local/cuda");
    if (!library) {
        ww_err_set(&open_error, WW_ERR_UNSUPPORTED,
                   "cannot find NVRTC (libnvrtc.so.13 or .12), which compiles the kernels; "
                   "install the CUDA Toolkit, or set CUDA_HOME to it");
    } else if (ww_bind_symbols(library, symbols, &nvrtc, &open_error)) {
        ww_err_prefix(&open_error, "cannot use NVRTC");
    } else {
        nvrtc.version(&major, &minor);
        snprintf(version, sizeof version, "%d.%d", major, minor);
        release = major * 100 + minor;
        inspect_toolkit();
    }
}

const char *ww_nvrtc_version(ww_err *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, open_once);
    if (!*version) {
        *err = open_error;
        return NULL;
    }
    return version;
}

static ww_strings options_for(int compute_capability)
{
    ww_strings options = {0};

    *WW_PUSH(&options) = ww_format("--gpu-architecture=sm_%d", compute_capability);
    ww_strings_add(&options, "--std=c++17");
    ww_strings_add(&options, "-DNDEBUG");
    ww_strings_add(&options, "--no-source-include"); /* the cache would not see such files change */
    if (release >= 1209) {
        ww_strings_add(&options, "--no-cache");       /* its own would initialise the driver */
        ww_strings_add(&options, "--frandom-seed=1"); /* or symbols carry the process id */
    }
    for (size_t i = 0; i < include_options.count; i++)
        ww_strings_add(&options, include_options.at[i]);
    return options;
}

void ww_nvrtc_fingerprint(const char *source, int compute_capability, ww_hash *hash)
{
    ww_strings inputs = options_for(compute_capability);

    ww_hash_add(hash, &library_bytes, sizeof library_bytes);
    ww_strings_add(&inputs, version);
    ww_strings_add(&inputs, source);
    for (size_t i = 0; i < inputs.count; i++)
        ww_hash_add_text(hash, inputs.at[i]);
    for (const ww_embedded *file = ww_kernel_sources; file->name; file++) {
        ww_hash_add_text(hash, file->name);
        ww_hash_add_text(hash, file->data);
    }
    ww_strings_free(&inputs);
}

/* A public header has the name that it has once it is installed. */
static const char *include_name(const char *path)
{
    return ww_starts_with(path, "include/") ? path + strlen("include/") : path;
}

static int create_program(const char *source, void **program)
{
    size_t count = 0;

    while (ww_kernel_sources[count].name)
        count++;
    const char **texts = ww_alloc(count, sizeof *texts), **names = ww_alloc(count, sizeof *names);
    for (size_t i = 0; i < count; i++) {
        texts[i] = ww_kernel_sources[i].data;
        names[i] = include_name(ww_kernel_sources[i].name);
    }
    /* The name ends up in symbols, so a fixed one keeps the code the same everywhere. */
    int result = nvrtc.create(program, source, "warpwatch.cu", (int)count, texts, names);
    free(names);
    free(texts);
    return result;
}

static int fail_with_log(void *program, int result, ww_err *err)
{
    size_t size = 0;

    nvrtc.log_size(program, &size);
    char *log = ww_alloc(size + 1, 1);
    nvrtc.log(program, log);
    /* The only option that varies is the architecture, which an old NVRTC may not know. */
    ww_err_set(err, result == NVRTC_INVALID_OPTION ? WW_ERR_UNSUPPORTED : WW_ERR_FAILED, "%.*s",
               LOG_BYTES_SHOWN, *log ? log : nvrtc.error_string(result));
    free(log);
    return -1;
}

static int take_cubin(void *program, ww_buf *cubin)
{
    size_t size = 0;
    int result = nvrtc.cubin_size(program, &size);
    char *bytes = ww_alloc(size, 1);

    if (!result && !(result = nvrtc.cubin(program, bytes)))
        ww_buf_add(cubin, bytes, size);
    free(bytes);
    return result;
}

int ww_nvrtc_compile(const char *source, int compute_capability, ww_buf *cubin, ww_err *err)
{
    if (!ww_nvrtc_version(err))
        return -1;
    ww_strings options = options_for(compute_capability);
    void *program = NULL;
    int result = create_program(source, &program);

    if (!result)
        result = nvrtc.compile(program, (int)options.count, (const char *const *)options.at);
    if (!result)
        result = take_cubin(program, cubin);
    if (result) {
        fail_with_log(program, result, err);
        ww_err_prefix(err, "NVRTC %s cannot compile for sm_%d", version, compute_capability);
    }
    nvrtc.destroy(&program);
    ww_strings_free(&options);
    return result ? -1 : 0;
}
