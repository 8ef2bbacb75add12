/* Theoretical occupancy: how much of a kernel fits a streaming multiprocessor at once. */
#ifndef WW_SERVER_JUDGE_KERNELS_OCCUPANCY_H
#define WW_SERVER_JUDGE_KERNELS_OCCUPANCY_H

#include <jansson.h>

/* Both are 0 where they are unknown. */
typedef struct {
    json_int_t blocks_per_sm;
    double share; /* of the SM's warps */
} ww_occupancy;

/* The driver's answer, if the launch has it. Otherwise it is calculated from the launch's
 * resources, for the models of GPU whose limits are known here. `device` may be NULL. */
ww_occupancy ww_occupancy_of(const json_t *launch, const char *device);

#endif
