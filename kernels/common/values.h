/* Single items of any type in host memory, for the references and for the totals of tiles. */
#ifndef WW_KERNELS_COMMON_VALUES_H
#define WW_KERNELS_COMMON_VALUES_H

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include <warpwatch/operator.h>

#include "kernels/runtime/device/types.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): Item is a type */

/* The operators as expressions. Integers are added without a sign, so that they wrap around. */
#define WW_IS_REAL(Item) ((Item)0.5 != 0)
#define WW_PRECEDES(Item, a, b)                                                                    \
    ((a) < (b) || (WW_IS_REAL(Item) && (a) == (b) && signbit((double)(a))))
#define WW_IS_NAN(Item, a) (WW_IS_REAL(Item) && isnan((double)(a)))
#define WW_APPLY_SUM(Item, a, b)                                                                   \
    (WW_IS_REAL(Item) ? (Item)((a) + (b)) : (Item)((uint64_t)(a) + (uint64_t)(b)))
#define WW_APPLY_MINIMUM(Item, a, b) (WW_IS_NAN(Item, a) || WW_PRECEDES(Item, b, a) ? (b) : (a))
#define WW_APPLY_MAXIMUM(Item, a, b) (WW_IS_NAN(Item, a) || WW_PRECEDES(Item, a, b) ? (b) : (a))

static inline ww_value ww_item_at(ww_type type, const void *items, uint64_t index)
{
    ww_value value = {.u64 = 0};

#define CASE(type, Item)                                                                           \
    case type:                                                                                     \
        memcpy(&value, (const Item *)items + index, sizeof(Item));                                 \
        break;
    switch (type) {
        WW_EACH_TYPE(CASE)
    default:
        break;
    }
#undef CASE
    return value;
}

static inline void ww_put_item(ww_type type, void *items, uint64_t index, ww_value value)
{
#define CASE(type, Item)                                                                           \
    case type:                                                                                     \
        memcpy((Item *)items + index, &value, sizeof(Item));                                       \
        break;
    switch (type) {
        WW_EACH_TYPE(CASE)
    default:
        break;
    }
#undef CASE
}

/* Whether a run of equal keys starts at that index, which may be one past the last. */
static inline bool ww_starts_run(ww_type type, const void *keys, uint64_t items, uint64_t index)
{
    if (!index || index == items)
        return true;
#define CASE(type, Item)                                                                           \
    case type:                                                                                     \
        return ((const Item *)keys)[index - 1] != ((const Item *)keys)[index];
    switch (type) {
        WW_EACH_TYPE(CASE)
    default:
        return true;
    }
#undef CASE
}
/* NOLINTEND(bugprone-macro-parentheses) */

/* Writes a length or an offset as WW_U32 or WW_U64. */
static inline void ww_put_number(ww_type type, void *numbers, uint64_t index, uint64_t number)
{
    if (type == WW_U32)
        ((uint32_t *)numbers)[index] = (uint32_t)number;
    else
        ((uint64_t *)numbers)[index] = number;
}

ww_value ww_identity(ww_type type, ww_operator op);
ww_value ww_combine(ww_type type, ww_operator op, ww_value a, ww_value b);

#endif
