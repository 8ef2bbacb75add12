/* Run-length encoding of one tile on the host. */
#include "kernels/algorithms/rle_encode/rle.h"
#include "kernels/runtime/device/types.h"

enum {
    SHORT_RUN = 32
};

/* NOLINTBEGIN(bugprone-macro-parentheses): Key and Length are types */
#define DEFINE_COUNT(type, Key)                                                                    \
    static ww_totals count_##type(const void *context, const ww_host_tile *tile)                   \
    {                                                                                              \
        const ww_tiled_input *input = &((const ww_rle_params *)context)->input;                    \
        const Key *keys = input->base;                                                             \
        bool is_last = tile->end == input->end; /* its last item ends a run, with no neighbour */  \
        ww_u32 runs = is_last;                                                                     \
        ww_u64 end = tile->end;                                                                    \
                                                                                                   \
        for (ww_u64 i = tile->begin; i < tile->end - is_last; i++)                                 \
            runs += keys[i] != keys[i + 1];                                                        \
        while (runs && !is_last && keys[end - 1] == keys[end])                                     \
            end--;                                                                                 \
        return (ww_totals){runs, runs ? end : 0};                                                  \
    }

/* The end of a short run cannot be predicted. So instead of branching on it, every item writes the
 * current run as if it ended there. In a tile of long runs, the items between ends are skipped. */
#define DEFINE_EMIT(name, Key, Length)                                                             \
    static void name(const void *context, const ww_host_tile *tile)                                \
    {                                                                                              \
        const ww_rle_params *params = context;                                                     \
        const Key *restrict keys = params->input.base;                                             \
        Key *restrict unique = params->unique_keys;                                                \
        Length *restrict lengths = params->run_lengths;                                            \
        ww_u64 run = tile->before.first, start = tile->before.second, end = tile->own.second;      \
                                                                                                   \
        bool skips = tile->own.first * SHORT_RUN < tile->end - tile->begin;                        \
        if (!tile->own.first)                                                                      \
            return;                                                                                \
        for (ww_u64 next = tile->begin + 1; next < end; next++) {                                  \
            while (skips && next + 1 < end && keys[next - 1] == keys[next])                        \
                next++;                                                                            \
            ww_u64 ends = keys[next - 1] != keys[next];                                            \
                                                                                                   \
            unique[run] = keys[next - 1];                                                          \
            lengths[run] = (Length)(next - start);                                                 \
            run += ends;                                                                           \
            start += (next - start) & -ends;                                                       \
        }                                                                                          \
        unique[run] = keys[end - 1];                                                               \
        lengths[run] = (Length)(end - start);                                                      \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define DEFINE_WORK(type, Key)                                                                     \
    DEFINE_COUNT(type, Key)                                                                        \
    DEFINE_EMIT(emit_32_##type, Key, uint32_t)                                                     \
    DEFINE_EMIT(emit_64_##type, Key, uint64_t)
WW_EACH_TYPE(DEFINE_WORK)

ww_host_work ww_rle_host_work(const ww_rle_encode_args *args, const ww_rle_params *params)
{
#define ROW(type, Key)                                                                             \
    [type] = {{NULL, count_##type, emit_32_##type, ww_rle_combine},                                \
              {NULL, count_##type, emit_64_##type, ww_rle_combine}},
    static const ww_host_work works[WW_TYPE_COUNT][2] = {WW_EACH_TYPE(ROW)};
    ww_host_work work = works[args->key_type][args->length_type == WW_U64];

    work.params = params;
    return work;
}
