#include "bench/plan/targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/common/channel.h"
#include "bench/common/tables.h"
#include "bench/plan/axis_values.h"
#include "core/base/alloc.h"
#include "kernels/runtime/cuda/nvrtc.h"

/* Only workers open a GPU: a card in exclusive mode allows one context. */
static int add_target(ww_targets *targets, int index, ww_err *err)
{
    for (size_t i = 0; i < targets->count; i++)
        if (targets->at[i].index == index)
            return 0;
    ww_target *target = WW_PUSH(targets);
    target->index = index;
    if (index != WW_HOST_INDEX)
        return ww_gpu_describe(index, &target->info, err);
    ww_device *host = ww_device_open_host(0, err);
    if (!host)
        return -1;
    target->info = *ww_device_describe(host);
    ww_device_close(host);
    return 0;
}

static int add_gpus(ww_targets *targets, int count, ww_err *err)
{
    for (int i = 0; i < count; i++)
        if (add_target(targets, i, err))
            return -1;
    return 0;
}

static int add_numbered(ww_targets *targets, const char *text, ww_err *err)
{
    char *list = ww_format(text[0] == '[' ? "%s" : "[%s]", text);
    ww_strings numbers = {0};
    int rc = ww_axis_values_parse(WW_AXIS_INT, list, &numbers, err);

    for (size_t i = 0; i < numbers.count && !rc; i++) {
        int64_t index = -1;

        ww_parse_int(numbers.at[i], &index);
        rc = index >= 0 && index <= INT32_MAX ? add_target(targets, (int)index, err)
                                              : WW_FAIL(err, "there is no GPU %s", numbers.at[i]);
    }
    ww_strings_free(&numbers);
    free(list);
    return rc;
}

int ww_targets_add(ww_targets *targets, const char *text, ww_err *err)
{
    static const char *const words[] = {"gpu", "host", "all"};

    if (!strcmp(text, "cpu"))
        text = "host";
    if (strchr("[0123456789", text[0]))
        return add_numbered(targets, text, err);
    if (ww_find_name("device", text, words, WW_COUNT(words), sizeof *words, err) < 0)
        return -1;
    int gpus = strcmp(text, "host") ? ww_gpu_count(err) : 0;
    if (!strcmp(text, "gpu"))
        return gpus ? add_gpus(targets, gpus, err) : -1;
    return add_gpus(targets, gpus, err) ? -1 : add_target(targets, WW_HOST_INDEX, err);
}

static size_t host_only_jobs(const ww_plan *plan)
{
    size_t count = 0;

    for (size_t i = 0; i < plan->jobs.count; i++)
        count += plan->jobs.at[i].benchmark->runs_on == WW_ON_HOST;
    return count;
}

static int add_default(const ww_plan *plan, ww_targets *targets, ww_err *err)
{
    if (host_only_jobs(plan) == plan->jobs.count)
        return add_target(targets, WW_HOST_INDEX, err);
    int gpus = ww_gpu_count(err);

    if (!gpus)
        fprintf(stderr, "No GPU: %s. Measuring on the host.\n", err->message);
    if (add_gpus(targets, gpus, err))
        return -1;
    if (gpus && !host_only_jobs(plan))
        return 0;
    int rc = add_target(targets, WW_HOST_INDEX, err);
    targets->at[targets->count - 1].is_implied = gpus;
    return rc;
}

static bool takes_any(const ww_targets *targets, const ww_target *target, const ww_plan *plan)
{
    for (size_t i = 0; i < plan->jobs.count; i++)
        if (ww_target_takes(targets, target, &plan->jobs.at[i]))
            return true;
    return false;
}

int ww_targets_choose(const ww_strings *texts, const ww_plan *plan, ww_targets *targets,
                      ww_err *err)
{
    for (size_t i = 0; i < texts->count; i++)
        if (ww_targets_add(targets, texts->at[i], err))
            return WW_FAIL_IN(err, "-d %s", texts->at[i]);
    if (!texts->count && add_default(plan, targets, err))
        return -1;
    if (ww_nvrtc_warning())
        fprintf(stderr, "warning: %s\n", ww_nvrtc_warning());
    for (size_t i = 0; i < targets->count; i++)
        targets->at[i].is_idle = !takes_any(targets, &targets->at[i], plan);
    return 0;
}

bool ww_target_takes(const ww_targets *targets, const ww_target *target, const ww_job *job)
{
    ww_runs_on runs_on = job->benchmark->runs_on;

    if (job->devices && !json_object_get(job->devices, target->info.name))
        return false;
    if (target->is_implied)
        return runs_on == WW_ON_HOST;
    if (ww_runs_here(runs_on, target->info.is_gpu))
        return true;
    for (size_t i = 0; i < targets->count; i++)
        if (ww_runs_here(runs_on, targets->at[i].info.is_gpu))
            return false;
    return true;
}
