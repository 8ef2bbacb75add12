/* What Linux says about this machine, and about this process's share of it. */
#ifndef WW_KERNELS_RUNTIME_HOST_HOST_FACTS_H
#define WW_KERNELS_RUNTIME_HOST_HOST_FACTS_H

#include <stddef.h>

/* For the caller to free. */
char *ww_cpu_model(void);

/* The bytes that can still be used: the machine's, or fewer under a container's or a job's limit.
 * SIZE_MAX if unknown. */
size_t ww_available_memory(void);

#endif
