/* The nightly runs of a made-up GPU library: 100 states of three benchmarks under five policies on
 * four GPUs. Every few nights a commit makes some of it slower, faster or broken, and half of those
 * commits are reverted. A night depends on its number alone. */
#ifndef WW_TESTS_MEASURE_FLEET_H
#define WW_TESTS_MEASURE_FLEET_H

#include "core/run/run.h"

enum {
    FLEET_RESULTS_A_NIGHT = 2000
};

/* Appends one run for each GPU. Nights count from 0. */
void make_fleet_night(int night, ww_runs *runs);

#endif
