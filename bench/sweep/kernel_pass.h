/* Records what each result launches, in a worker of its own that times nothing. */
#ifndef WW_BENCH_SWEEP_KERNEL_PASS_H
#define WW_BENCH_SWEEP_KERNEL_PASS_H

#include "bench/sweep/session.h"

/* Gives the tallies' results that are ok their kernels, and adds the code of those to
 * `machine_code`. What fails here leaves results without kernels, and one line says why. */
void ww_record_kernels(const ww_session *timing, ww_tally *tallies, size_t count,
                       json_t *machine_code);

#endif
