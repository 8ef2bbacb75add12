/* A libcuda.so.1 that describes one GPU, or $DRIVER_GPUS, and can do nothing with them.
 * $DRIVER_VERSION is what cuDriverGetVersion answers. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

int cuDriverGetVersion(int *version)
{
    const char *text = getenv("DRIVER_VERSION");

    *version = text ? (int)strtol(text, NULL, 10) : 0;
    return 0;
}

int cuDeviceGetCount(int *count)
{
    const char *text = getenv("DRIVER_GPUS");

    *count = text ? (int)strtol(text, NULL, 10) : 1;
    return 0;
}

int cuDeviceGetName(char *name, int size)
{
    snprintf(name, (size_t)size, "Stand-in");
    return 0;
}

int cuDeviceGetUuid_v2(unsigned char *uuid)
{
    memset(uuid, 1, 16);
    return 0;
}

int cuDeviceGetAttribute(int *value)
{
    *value = 9;
    return 0;
}

int cuDeviceGet(int *device)
{
    *device = 0;
    return 0;
}

int cuInit(void)
{
    return 0;
}
