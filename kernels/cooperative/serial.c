#include "kernels/cooperative/serial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/runtime/device/types.h"

#define IS_FLOATING(type) ((type) == WW_F32 || (type) == WW_F64)
#define IS_BELOW(a, b) ((a) < (b) || ((a) == (b) && signbit((double)(a)) && !signbit((double)(b))))

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type */
#define DEFINE_LOOPS(type, T)                                                                      \
    static T combine_##type(ww_coop_operation operation, T a, T b)                                 \
    {                                                                                              \
        if (operation == WW_COOP_MIN)                                                              \
            return isnan((double)a) || IS_BELOW(b, a) ? b : a;                                     \
        if (operation == WW_COOP_MAX)                                                              \
            return isnan((double)a) || IS_BELOW(a, b) ? b : a;                                     \
        return IS_FLOATING(type) ? a + b : (T)((uint64_t)a + (uint64_t)b);                         \
    }                                                                                              \
                                                                                                   \
    static void reduce_##type(ww_coop_operation operation, const T *items, size_t count, T *out)   \
    {                                                                                              \
        T total = items[0];                                                                        \
                                                                                                   \
        for (size_t i = 1; i < count; i++)                                                         \
            total = combine_##type(operation, total, items[i]);                                    \
        *out = total;                                                                              \
    }                                                                                              \
                                                                                                   \
    static bool any_of_##type(const T *items, size_t count)                                        \
    {                                                                                              \
        while (count && items[count - 1] == 0)                                                     \
            count--;                                                                               \
        return count;                                                                              \
    }                                                                                              \
                                                                                                   \
    static void scan_##type(bool is_inclusive, const T *before, const T *items, size_t count,      \
                            T *out)                                                                \
    {                                                                                              \
        T total = is_inclusive ? (T)-0.0 : 0; /* adding to -0.0 changes nothing */                 \
                                                                                                   \
        if (before)                                                                                \
            total = combine_##type(WW_COOP_SUM, total, *before);                                   \
        for (size_t i = 0; i < count; i++) {                                                       \
            T through = combine_##type(WW_COOP_SUM, total, items[i]);                              \
                                                                                                   \
            out[i] = is_inclusive ? through : total;                                               \
            total = through;                                                                       \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
WW_EACH_TYPE(DEFINE_LOOPS)

void ww_serial_reduce(ww_coop_operation operation, ww_type type, const void *items, size_t count,
                      void *out)
{
#define REDUCE_IF(name, T)                                                                         \
    if (type == (name) && operation == WW_COOP_ANY_OF)                                             \
        *(bool *)out = any_of_##name(items, count);                                                \
    else if (type == (name))                                                                       \
        reduce_##name(operation, items, count, out);
    WW_EACH_TYPE(REDUCE_IF)
}

void ww_serial_scan(ww_coop_operation operation, ww_type type, const void *before,
                    const void *items, size_t count, void *out)
{
#define SCAN_IF(name, T)                                                                           \
    if (type == (name))                                                                            \
        scan_##name(operation == WW_COOP_INCLUSIVE_SCAN, before, items, count, out);
    WW_EACH_TYPE(SCAN_IF)
}

/* The bits that differ between an item and its key. Those of a negative float count downwards. */
static uint64_t flipped_bits(ww_type type, uint64_t bits, bool is_key)
{
    uint64_t sign = 1ULL << (8 * ww_type_size(type) - 1);
    bool is_negative = (bits & sign) == (is_key ? 0 : sign);

    if (IS_FLOATING(type))
        return is_negative ? sign | (sign - 1) : sign;
    return type <= WW_I64 ? sign : 0;
}

static int by_key(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;

    return (left > right) - (left < right);
}

void ww_serial_sort(ww_type type, const void *items, size_t count, uint64_t *keys)
{
    size_t size = ww_type_size(type);

    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;

        memcpy(&bits, (const char *)items + i * size, size);
        keys[i] = bits ^ flipped_bits(type, bits, false);
    }
    qsort(keys, count, sizeof *keys, by_key);
}

void ww_items_from_keys(ww_type type, const uint64_t *keys, size_t count, void *items)
{
    size_t size = ww_type_size(type);

    for (size_t i = 0; i < count; i++) {
        uint64_t bits = keys[i] ^ flipped_bits(type, keys[i], true);

        memcpy((char *)items + i * size, &bits, size);
    }
}
