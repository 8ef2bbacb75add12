/* The steps from a call to a launch that every algorithm takes. */
#ifndef WW_KERNELS_COMMON_PLAN_H
#define WW_KERNELS_COMMON_PLAN_H

#include "kernels/runtime/device/device.h"

enum {
    WW_SCRATCH_ALIGNMENT = 128 /* which an algorithm adds to what it asks for */
};

/* The message names the argument. */
int ww_check_pointer(const char *name, const void *pointer, size_t alignment, ww_err *err);

/* Fills `policy` with the given one or, if that is NULL, the selector's. It is valid, and its
 * algorithm suits the device. */
int ww_choose_policy(ww_device *device, const ww_policy_type *policy_type, ww_type type,
                     uint64_t items, const void *given, void *policy, ww_err *err);

typedef struct {
    const char *folder; /* below kernels/ */
    const ww_policy_type *policy_type;
    const void *policy;
    const char *declarations; /* CUDA source that goes before the policy's constants */
} ww_variant;

/* The kernel `entry` in a file of the variant's folder. */
const ww_kernel *ww_variant_kernel(ww_device *device, const ww_variant *variant, const char *file,
                                   const char *entry, ww_err *err);

/* The aligned start of the caller's scratch memory; NULL if that has too few bytes. */
char *ww_claim_scratch(void *scratch, size_t bytes, size_t needed, ww_err *err);

/* How many of the launch's blocks the GPU holds at once, with at most that many on an SM. */
int ww_resident_blocks(ww_device *device, const ww_kernel *kernel, const ww_launch *launch,
                       int most_per_sm, unsigned *blocks, ww_err *err);

#endif
