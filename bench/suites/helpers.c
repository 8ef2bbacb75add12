#include "helpers.h"

#include <stdio.h>
#include <string.h>

static const char common_source[] = {
#include "common_input.h.inc"
};

enum {
    THREADS_PER_BLOCK = 64,
    MAX_BLOCKS = 1 << 16,
};

int generate(ww_state *state, generator steps, const void *recipe, uint64_t count, ww_err *err)
{
    ww_device *device = ww_state_device(state);
    size_t size = sizeof common_source + strlen(steps.source);
    uint64_t blocks = count / THREADS_PER_BLOCK + 1;

    if (!ww_device_describe(device)->is_gpu) {
        steps.on_host(recipe, count);
        return 0;
    }
    char *source = ww_state_temporary(state, size, err);
    if (!source)
        return -1;
    snprintf(source, size, "%s%s", common_source, steps.source);
    const ww_kernel *kernel = ww_state_kernel(state, source, steps.kernel, err);
    ww_launch launch = {{blocks < MAX_BLOCKS ? (unsigned)blocks : MAX_BLOCKS},
                        {THREADS_PER_BLOCK},
                        (void *[]){(void *)recipe, &count}};
    return kernel ? ww_device_launch(device, kernel, &launch, err) : -1;
}

void *downloaded(ww_state *state, const void *memory, size_t bytes, ww_err *err)
{
    void *copy = ww_state_temporary(state, bytes, err);

    return copy && !ww_device_download(ww_state_device(state), copy, memory, bytes, err) ? copy
                                                                                         : NULL;
}

void record_host_compiler(ww_state *state)
{
    if (!ww_device_describe(ww_state_device(state))->is_gpu)
        ww_state_set_environment(state, "compiler", __VERSION__);
}
