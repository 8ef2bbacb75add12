/* The operations as one thread does them, on items of any type. */
#ifndef WW_KERNELS_COOPERATIVE_SERIAL_H
#define WW_KERNELS_COOPERATIVE_SERIAL_H

#include <warpwatch/cooperative.h>

/* The sum, the minimum or the maximum of at least one item, or whether any is not zero. */
void ww_serial_reduce(ww_coop_operation operation, ww_type type, const void *items, size_t count,
                      void *out);

/* Either scan. `before` is the sum of all earlier items, or NULL if there are none. */
void ww_serial_scan(ww_coop_operation operation, ww_type type, const void *before,
                    const void *items, size_t count, void *out);

/* Sorts the items as keys, which are unsigned and in the items' order. */
void ww_serial_sort(ww_type type, const void *items, size_t count, uint64_t *keys);

/* `items` may be the memory of the keys. */
void ww_items_from_keys(ww_type type, const uint64_t *keys, size_t count, void *items);

#endif
