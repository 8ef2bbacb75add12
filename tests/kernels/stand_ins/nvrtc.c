/* An NVRTC of release MAJOR.99 that fails every compilation, with its options as the log. */
#include <stdio.h>
#include <string.h>

#pragma GCC visibility push(default)
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

static char log_text[4096];

int nvrtcVersion(int *major, int *minor)
{
    *major = MAJOR;
    *minor = 99;
    return 0;
}

int nvrtcCompileProgram(void *program, int count, const char *const *options)
{
    (void)program;
    for (int i = 0; i < count; i++)
        snprintf(strchr(log_text, '\0'), sizeof log_text - strlen(log_text), "%s ", options[i]);
    return 6;
}

int nvrtcGetProgramLogSize(void *program, size_t *size)
{
    (void)program;
    *size = strlen(log_text) + 1;
    return 0;
}

int nvrtcGetProgramLog(void *program, char *text)
{
    (void)program;
    memcpy(text, log_text, strlen(log_text) + 1);
    return 0;
}

#define DOES_NOTHING(name)                                                                         \
    int name(void)                                                                                 \
    {                                                                                              \
        return 0;                                                                                  \
    }

DOES_NOTHING(nvrtcGetErrorString)
DOES_NOTHING(nvrtcCreateProgram)
DOES_NOTHING(nvrtcDestroyProgram)
DOES_NOTHING(nvrtcGetCUBINSize)
DOES_NOTHING(nvrtcGetCUBIN)
