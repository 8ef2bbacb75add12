#include "server/drive/night/device.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/process.h"
#include "server/formats/importer.h"

char *ww_local_gpu_models(void)
{
    static const char *const query[] = {"nvidia-smi", "--query-gpu=name", "--format=csv,noheader",
                                        NULL};
    ww_strings names = {0};
    ww_buf models = {0};
    ww_process tool;

    if (!ww_process_run(query, &tool, &(ww_err){0}) && !tool.status)
        ww_split(ww_buf_text(&tool.out), '\n', &names);
    ww_strings_sort(&names);
    for (size_t i = 0; i < names.count; i++)
        if (*names.at[i] && (!i || strcmp(names.at[i], names.at[i - 1])))
            ww_buf_printf(&models, "%s%s", models.size ? " and " : "", names.at[i]);
    ww_strings_free(&names);
    ww_process_free(&tool);
    return ww_buf_take(&models);
}

static bool is_unknown(const ww_run *run)
{
    return !strcmp(run->device.name, WW_UNKNOWN_DEVICE);
}

/* nvbench's CPU-only benchmarks are already named after the GPU beside them. */
bool ww_run_lacks_gpu(const ww_run *run)
{
    return ww_run_is_converted(run) && !ww_starts_with(run->device.name, "host of ") &&
           (ww_same_text(run->device.kind, "cpu") || is_unknown(run));
}

void ww_run_add_gpu(ww_run *run, const char *models)
{
    if (!*models)
        return;
    char *name = is_unknown(run) ? ww_format("%s", models)
                                 : ww_format("%s with %s", run->device.name, models);
    ww_run_name_device(run, name);
    free(name);
}
