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

#endif
