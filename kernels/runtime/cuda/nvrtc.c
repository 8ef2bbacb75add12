#include "kernels/runtime/cuda/nvrtc.h"

#include <dlfcn.h>
#include <fts.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/alloc.h"
#include "core/base/text.h"
#include "core/cuda/cuda_driver.h"
#include "core/cuda/symbols.h"
#include "core/cuda/toolkit.h"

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
static ww_hash headers;     /* of the files in those folders */
static off_t library_bytes; /* tells patch releases apart, which the version does not */
static ww_err open_error;
static char *open_warning;

static void inspect_toolkit(void)
{
    Dl_info library = {0};
    struct stat file;

    if (!dladdr((void *)nvrtc.version, &library) || stat(library.dli_fname, &file))
        return;
    library_bytes = file.st_size;
    ww_toolkit_include_options(library.dli_fname, &include_options);
}

static void open_once(void)
{
    void *library = ww_toolkit_open_nvrtc(ww_cuda_driver_release(), &open_warning, &open_error);
    int major = 0, minor = 0;

    if (!library)
        return;
    if (ww_bind_symbols(library, symbols, &nvrtc, &open_error)) {
        ww_err_prefix(&open_error, "cannot use NVRTC");
        return;
    }
    nvrtc.version(&major, &minor);
    snprintf(version, sizeof version, "%d.%d", major, minor);
    release = major * 100 + minor;
    inspect_toolkit();
}

const char *ww_nvrtc_warning(void)
{
    return open_warning;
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

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Every worker would take a second to read the toolkit's headers. Their sizes and times of change
 * stand in for their contents: unlike a time of modification, no installer can preserve those. */
static void hash_headers_once(void)
{
    for (size_t i = 0; i < include_options.count; i++) {
        FTS *tree = fts_open((char *[]){include_options.at[i] + strlen("-I"), NULL},
                             FTS_LOGICAL | FTS_NOCHDIR, by_name);

        for (const FTSENT *file; tree && (file = fts_read(tree));) {
            if (file->fts_info != FTS_F)
                continue;
            ww_hash_add_text(&headers, file->fts_path);
            ww_hash_add(&headers, &file->fts_statp->st_size, sizeof file->fts_statp->st_size);
            ww_hash_add(&headers, &file->fts_statp->st_ctim, sizeof file->fts_statp->st_ctim);
        }
        if (tree)
            fts_close(tree);
    }
}

void ww_nvrtc_fingerprint(const char *source, int compute_capability, ww_hash *hash)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    ww_strings inputs = options_for(compute_capability);

    pthread_once(&once, hash_headers_once);
    ww_hash_add(hash, &headers, sizeof headers);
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

/* A header says so in a static_assert, whose text the log quotes. NULL if none did. */
static const char *cut_out_toolkit_requirement(char *log)
{
    char *start = strstr(log, "this CUDA Toolkit is too old");

    if (start)
        start[strcspn(start, "\"\n")] = '\0';
    return start;
}

static int fail_with_log(void *program, int result, ww_err *err)
{
    size_t size = 0;

    nvrtc.log_size(program, &size);
    char *log = ww_alloc(size + 1, 1);
    nvrtc.log(program, log);
    const char *unmet = cut_out_toolkit_requirement(log), *cause = unmet ? unmet : log;
    /* The only option that varies is the architecture, which an old NVRTC may not know. */
    ww_err_set(err, unmet || result == NVRTC_INVALID_OPTION ? WW_ERR_UNSUPPORTED : WW_ERR_FAILED,
               "%.*s", LOG_BYTES_SHOWN, *cause ? cause : nvrtc.error_string(result));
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
