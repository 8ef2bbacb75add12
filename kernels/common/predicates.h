/* A ww_predicate on the host, and as source for a kernel. */
#ifndef WW_KERNELS_COMMON_PREDICATES_H
#define WW_KERNELS_COMMON_PREDICATES_H

#include <warpwatch/predicate.h>

#include "core/base/buf.h"

/* It must have the form that a GPU or the host needs. */
int ww_check_predicate(const ww_predicate *predicate, bool on_gpu, ww_err *err);

/* Appends the class ww_predicate_INDEX, for items of the typedef ww_item. A compiler's message
 * about its expression points to `name`. */
void ww_declare_predicate(ww_buf *source, int index, const char *name,
                          const ww_predicate *predicate);

/* Sets a flag of 0 or 1 for each of `count` items from the index `first` on. */
void ww_mark_passing(const ww_predicate *predicate, ww_type type, const void *items, uint64_t first,
                     size_t count, uint8_t *flags);

static inline bool ww_passes(const ww_predicate *predicate, ww_type type, const void *items,
                             uint64_t index)
{
    uint8_t flag;

    ww_mark_passing(predicate, type, items, index, 1, &flag);
    return flag;
}

#endif
