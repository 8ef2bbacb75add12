/* The cases that rle_encode must get right on every device. */
#ifndef WW_TESTS_KERNELS_RLE_CASES_H
#define WW_TESTS_KERNELS_RLE_CASES_H

#include <warpwatch/rle_encode.h>

#include "core/random.h"
#include "tests/support/test.h"

typedef struct {
    ww_type key_type, length_type;
    ww_rle_policy policy;
} rle_variant;

typedef struct {
    uint64_t items;
    uint64_t max_run; /* lengths are uniform from 1 to this; 0 for one run of everything */
    size_t skew;      /* of the input, in items from an aligned address */
} rle_input;

/* Compares with the reference, bit for bit, and checks that nothing else was written. */
void rle_check(ww_device *device, const rle_variant *variant, rle_input input, ww_random *random);

/* No item and one; a tile, one fewer and one more; a run across tiles; each unaligned too. */
void rle_check_edges(ww_device *device, const rle_variant *variant, ww_random *random);

/* Any size up to `most_tiles`, run length and alignment. */
void rle_check_random(ww_device *device, const rle_variant *variant, int most_tiles,
                      ww_random *random);

/* Draws every field from its range, until a tile has at most `most_tile_bytes`. The key type is the
 * `number`th, so that consecutive numbers cover them all. */
rle_variant rle_random_variant(int number, ww_algorithm algorithm, size_t most_tile_bytes,
                               ww_random *random);

/* What the selector picks for that many items. */
rle_variant rle_shipped_variant(ww_device *device, ww_type type, ww_algorithm algorithm,
                                uint64_t items);

/* Compiles them in parallel, which is quicker than one by one on first use. */
void rle_compile(ww_device *device, const rle_variant *variants, size_t count);

#endif
