/* What makes a task valid, whoever runs it. */
#ifndef WW_KERNELS_COOPERATIVE_TASK_H
#define WW_KERNELS_COOPERATIVE_TASK_H

#include <warpwatch/cooperative.h>

extern const char *const ww_group_names[WW_GROUP_COUNT];

/* The part of ww_coop_check that needs no policy. */
int ww_coop_check_task(const ww_coop_task *task, int ranks, ww_err *err);

#endif
