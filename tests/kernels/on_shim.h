/* What the tests of algorithms on the shim share. */
#ifndef WW_TESTS_KERNELS_ON_SHIM_H
#define WW_TESTS_KERNELS_ON_SHIM_H

#include "tests/kernels/subject.h"
#include "tests/shim/shim_device.h"

typedef struct {
    int compute_capability, processors;
    int policies, most_blocks;
} shim_trials;

/* Random policies of one algorithm, on a shim of its own. */
static inline void check_on_shim(const subject *algorithm, ww_algorithm wanted, shim_trials trials)
{
    ww_device *device = shim_open(trials.compute_capability, trials.processors);

    check_random_policies(algorithm, device, wanted,
                          (random_trials){trials.policies, 12 << 10, trials.most_blocks,
                                          (uint64_t)trials.processors});
    ww_device_close(device);
}

#endif
