#include "kernels/runtime/cuda/nvml.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "core/cuda/symbols.h"

enum {
    CLOCK_SM = 1,
    INSUFFICIENT_SIZE = 7,
    THERMAL_OR_POWER = 0xec, /* the other reasons for a low clock are idleness and settings */
};

typedef struct {
    int (*init)(void);
    int (*driver_version)(char *version, unsigned size);
    int (*find)(const char *uuid, void **handle);
    int (*card_of_slice)(void *slice, void **card);
    int (*clock)(void *card, int type, unsigned *mhz);
    int (*max_clock)(void *card, int type, unsigned *mhz);
    int (*clock_reasons)(void *card, unsigned long long *reasons);
    int (*processes)(void *handle, unsigned *count, void *list);
} nvml_functions;

static const ww_symbol symbols[] = {
    {"nvmlInit_v2", offsetof(nvml_functions, init)},
    {"nvmlSystemGetDriverVersion", offsetof(nvml_functions, driver_version)},
    {"nvmlDeviceGetHandleByUUID", offsetof(nvml_functions, find)},
    {"nvmlDeviceGetDeviceHandleFromMigDeviceHandle", offsetof(nvml_functions, card_of_slice)},
    {"nvmlDeviceGetClockInfo", offsetof(nvml_functions, clock)},
    {"nvmlDeviceGetMaxClockInfo", offsetof(nvml_functions, max_clock)},
    {"nvmlDeviceGetCurrentClocksEventReasons", offsetof(nvml_functions, clock_reasons),
     "nvmlDeviceGetCurrentClocksThrottleReasons"},
    {"nvmlDeviceGetComputeRunningProcesses_v3", offsetof(nvml_functions, processes)},
    {0},
};

static nvml_functions nvml;
static bool is_open;

static void open_once(void)
{
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    ww_err ignored;

    is_open = library && !ww_bind_symbols(library, symbols, &nvml, &ignored) && !nvml.init();
}

static bool available(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, open_once);
    return is_open;
}

void ww_nvml_driver_version(char *version, size_t size)
{
    if (!available() || nvml.driver_version(version, (unsigned)size))
        version[0] = '\0';
}

/* CUDA does not say whether a UUID is a card's or a slice's. */
static void *find(const char *uuid, bool *is_slice)
{
    char as_slice[64];
    void *handle = NULL;

    if (!available() || !nvml.find(uuid, &handle))
        return handle;
    snprintf(as_slice, sizeof as_slice, "MIG%s", uuid + strcspn(uuid, "-"));
    *is_slice = !nvml.find(as_slice, &handle);
    return *is_slice ? handle : NULL;
}

void *ww_nvml_card(const char *uuid)
{
    bool is_slice = false;
    void *handle = find(uuid, &is_slice);

    return is_slice && nvml.card_of_slice(handle, &handle) ? NULL : handle;
}

ww_clock_reading ww_nvml_clock(void *card, unsigned *max_sm_mhz)
{
    unsigned long long reasons = 0;
    unsigned mhz = 0;

    if (!card || nvml.clock(card, CLOCK_SM, &mhz))
        return (ww_clock_reading){0};
    if (!*max_sm_mhz && nvml.max_clock(card, CLOCK_SM, max_sm_mhz))
        *max_sm_mhz = 0;
    bool held_back =
        mhz < *max_sm_mhz && !nvml.clock_reasons(card, &reasons) && reasons & THERMAL_OR_POWER;
    return (ww_clock_reading){mhz, *max_sm_mhz, held_back};
}

unsigned ww_nvml_process_count(const char *uuid)
{
    bool is_slice = false;
    void *handle = find(uuid, &is_slice);
    unsigned count = 0;

    return handle && nvml.processes(handle, &count, NULL) == INSUFFICIENT_SIZE ? count : 0;
}
