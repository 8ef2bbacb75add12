/* The right answer, as plainly as it can be put. */
#include "kernels/algorithms/rle_encode/rle.h"
#include "kernels/runtime/device/types.h"

static void put_length(const ww_rle_encode_args *args, uint64_t run, uint64_t length)
{
    if (args->length_type == WW_U32)
        ((uint32_t *)args->run_lengths)[run] = (uint32_t)length;
    else
        ((uint64_t *)args->run_lengths)[run] = length;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): Key is a type */
#define DEFINE_ENCODE(type, Key)                                                                   \
    static uint64_t encode_##type(const ww_rle_encode_args *args)                                  \
    {                                                                                              \
        const Key *keys = args->keys;                                                              \
        uint64_t runs = 0, length = 0;                                                             \
                                                                                                   \
        for (uint64_t i = 0; i < args->items; i++) {                                               \
            length++;                                                                              \
            if (i + 1 == args->items || keys[i] != keys[i + 1]) {                                  \
                ((Key *)args->unique_keys)[runs] = keys[i];                                        \
                put_length(args, runs++, length);                                                  \
                length = 0;                                                                        \
            }                                                                                      \
        }                                                                                          \
        return runs;                                                                               \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
WW_EACH_TYPE(DEFINE_ENCODE)

int ww_rle_encode_reference(const ww_rle_encode_args *args, ww_err *err)
{
#define ROW(type, Key) [type] = encode_##type,
    static uint64_t (*const encode[WW_TYPE_COUNT])(const ww_rle_encode_args *) = {
        WW_EACH_TYPE(ROW)};

    if (ww_rle_check_args(args, err))
        return -1;
    *args->run_count = encode[args->key_type](args);
    return 0;
}
