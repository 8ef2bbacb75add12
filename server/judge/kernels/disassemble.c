#include "server/judge/kernels/disassemble.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/base64.h"
#include "core/base/file.h"
#include "core/base/process.h"

/* A line holds an address in a comment, the instruction, and a semicolon. */
static void read_listing(char *listing, ww_strings *instructions)
{
    for (char *line; (line = strsep(&listing, "\n"));) {
        const char *start = strstr(line, "*/"), *end = start ? strchr(start, ';') : NULL;
        char *text = end ? ww_trimmed(start + 2, (size_t)(end - start - 2)) : NULL;

        if (text && strcmp(text, "NOP"))
            ww_strings_add(instructions, text);
        free(text);
    }
}

/* The toolkit's programs are often not in $PATH. */
static int run_nvdisasm(const char *architecture, const char *path, ww_process *process,
                        ww_err *err)
{
    char *in_toolkit = ww_format("%s/bin/nvdisasm", ww_getenv("CUDA_HOME") ? ww_getenv("CUDA_HOME")
                                                                           : "/usr/local/cuda");
    const char *argv[] = {access(in_toolkit, X_OK) ? "nvdisasm" : in_toolkit, "--binary",
                          architecture, path, NULL};
    int rc = ww_process_run(argv, process, err);
    const char *complaint = ww_buf_text(&process->err);

    free(in_toolkit);
    if (rc)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED,
                          "nvdisasm is not installed; it comes with the CUDA Toolkit, and must be "
                          "in $CUDA_HOME/bin or $PATH");
    if (process->status)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED, "nvdisasm cannot read this code for %s: %.*s",
                          architecture, (int)strcspn(complaint, "\n"), complaint);
    return 0;
}

int ww_disassemble(const json_t *code, ww_strings *instructions, ww_err *err)
{
    int fd = memfd_create("machine-code", MFD_CLOEXEC);

    if (fd < 0)
        return WW_FAIL(err, "cannot make a file for nvdisasm: %s", strerror(errno));
    char *architecture = ww_format("SM%lld", ww_json_int(code, "sm"));
    char *path = ww_format("/proc/%d/fd/%d", getpid(), fd);
    ww_process process = {0};
    ww_buf bytes = {0};

    ww_base64_decode(ww_json_member(code, "base64"), &bytes);
    bool failed = ww_write_all(fd, bytes.data, bytes.size, err) ||
                  run_nvdisasm(architecture, path, &process, err);
    if (!failed)
        read_listing(process.out.data, instructions);
    ww_process_free(&process);
    ww_buf_free(&bytes);
    free(path);
    free(architecture);
    close(fd);
    return failed ? -1 : 0;
}
