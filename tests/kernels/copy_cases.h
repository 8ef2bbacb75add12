/* The cases that batched_copy must get right on every device. */
#ifndef WW_TESTS_KERNELS_COPY_CASES_H
#define WW_TESTS_KERNELS_COPY_CASES_H

#include "tests/kernels/subject.h"

extern const subject copy_subject;

/* Every alignment of the source and of the destination from 0 to 15, with each of these sizes. */
void copy_check_alignments(ww_device *device, const variant *tried, size_t least, size_t most,
                           ww_random *random);

/* One buffer of `huge` bytes somewhere among that many of up to 8. */
void copy_check_huge_among_tiny(ww_device *device, const variant *tried, size_t huge, size_t tiny,
                                ww_random *random);

/* That many buffers of up to `most` bytes, two of them large. Lookahead must leave them as they are
 * when they form two streams, and sort them when they are shuffled. */
void copy_check_sorting(ww_device *device, const variant *tried, size_t count, size_t most,
                        ww_random *random);

/* The same with a few thousand, which the device sorts because it is told that its cache is small.
 * Their numbers lie around whole tiles of the sort, and the last has more windows than bins. */
void copy_check_sorting_for_a_small_cache(ww_device *device, ww_random *random);

#endif
