#include "kernels/common/plan.h"

#include <string.h>

#include "core/base/alloc.h"
#include "kernels/runtime/policy/policy.h"

int ww_check_pointer(const char *name, const void *pointer, size_t alignment, ww_err *err)
{
    if (!pointer)
        return WW_FAIL(err, "'%s' is NULL", name);
    if ((uintptr_t)pointer % alignment)
        return WW_FAIL(err, "'%s' must be aligned to its element's %zu bytes", name, alignment);
    return 0;
}

int ww_choose_policy(ww_device *device, const ww_policy_type *policy_type, ww_type type,
                     uint64_t items, const void *given, void *policy, ww_err *err)
{
    ww_problem question = {policy_type, &device->info, type, items, WW_ALGORITHM_ANY};

    if (given)
        memcpy(policy, given, policy_type->size);
    if (given ? ww_policy_validate(policy_type, policy, err)
              : ww_device_select(device, &question, policy, err))
        return -1;
    return ww_policy_check_device(policy_type, ww_policy_algorithm(policy), &device->info, err);
}

const ww_kernel *ww_variant_kernel(ww_device *device, const ww_variant *variant, const char *file,
                                   const char *entry, ww_err *err)
{
    ww_buf source = {0};

    ww_buf_puts(&source, variant->declarations);
    ww_policy_constants(variant->policy_type, variant->policy, &source);
    ww_buf_printf(&source, "#include \"kernels/%s/%s\"\n", variant->folder, file);
    const ww_kernel *kernel = ww_device_kernel(device, source.data, entry, err);
    ww_buf_free(&source);
    return kernel;
}

char *ww_claim_scratch(void *scratch, size_t bytes, size_t needed, ww_err *err)
{
    if (scratch && bytes >= needed)
        return (char *)scratch + -(uintptr_t)scratch % WW_SCRATCH_ALIGNMENT;
    ww_err_set(err, WW_ERR_FAILED, "'scratch' must hold %zu bytes, not %zu", needed,
               scratch ? bytes : 0);
    return NULL;
}

int ww_resident_blocks(ww_device *device, const ww_kernel *kernel, const ww_launch *launch,
                       int most_per_sm, unsigned *blocks, ww_err *err)
{
    int per_sm = 0;

    if (device->ops->occupancy(device, kernel, launch, &per_sm, err))
        return -1;
    /* Where not even one fits, the launch says why. */
    *blocks = (unsigned)(WW_MAX(WW_MIN(per_sm, most_per_sm), 1) * device->info.processors);
    return 0;
}
