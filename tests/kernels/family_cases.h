/* The cases that scan, select, reduce_by_key, scan_by_key and non_trivial_runs must get right on
 * every device. */
#ifndef WW_TESTS_KERNELS_FAMILY_CASES_H
#define WW_TESTS_KERNELS_FAMILY_CASES_H

#include <warpwatch/non_trivial_runs.h>
#include <warpwatch/reduce_by_key.h>
#include <warpwatch/scan.h>
#include <warpwatch/scan_by_key.h>
#include <warpwatch/select.h>

#include "tests/kernels/rle_cases.h"

enum {
    FAMILY = 5
};

extern const subject scan_subject, select_subject, reduce_by_key_subject, scan_by_key_subject,
    non_trivial_runs_subject;
extern const subject *const family[FAMILY];

/* The options of a variant. Each algorithm reads those that it has; `kind` is an operator or a
 * selection, and `flag` makes a scan inclusive, keeps the rejected items or widens the offsets. */
#define FAMILY_OPTIONS(kind, flag, value_type)                                                     \
    ((kind) + 3 * (flag) + 6 * (((value_type) + WW_TYPE_COUNT - WW_I32) % WW_TYPE_COUNT))

run_check scan_check, select_check, reduce_by_key_check, scan_by_key_check, non_trivial_runs_check;

/* A sum of floating-point numbers that round, by each algorithm that has one: every launch must
 * give the bits of the first, wherever the input lies. */
void check_sums_repeat(ww_device *device, const ww_tile_policy *policy, uint64_t items,
                       int launches);

/* The shipped selector must give a policy that fits, also for the widest values and with flags. */
void check_wide_second_inputs(ww_device *device, uint64_t items);

#endif
