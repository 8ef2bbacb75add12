/* Finds the runs of equal keys among a thread's items. A head is the first item of a run, and a
 * tail the last. */
#ifndef WW_KERNELS_COMMON_RUNS_CUH
#define WW_KERNELS_COMMON_RUNS_CUH

#include "kernels/common/own_items.cuh"

template <class Key>
class ww_runs
{
    static constexpr int PER_WORD = ww_own_items<Key>::PER_WORD, WORDS = ww_own_items<Key>::WORDS;

    ww_mask differs = {}; /* from the next item */
    bool first_differs;   /* from the previous one */

  public:
    WW_INLINE ww_runs(const ww_array<Key, true> &array, const ww_own_items<Key> &keys)
    {
        Key after = array.items()[ww_first_own() + WW_PER_THREAD];

        first_differs = array.items()[ww_first_own() - 1] != keys[0];
        if constexpr (PER_WORD == 1) {
#pragma unroll
            for (int i = 0; i < WW_PER_THREAD; i++)
                differs.set_if(keys[i] != (i + 1 < WW_PER_THREAD ? keys[i + 1] : after), i);
        } else { /* narrow keys are bound by instructions, so a word of them is compared at once */
#pragma unroll
            for (int i = WORDS - 1; i >= 0; i--) {
                ww_u32 next = __funnelshift_r(
                    keys.words[i], i + 1 < WORDS ? keys.words[i + 1] : after, 32 / PER_WORD);

                differs.shift_in<PER_WORD>(i, ww_nonzero_items<PER_WORD>(keys.words[i] ^ next));
            }
        }
    }

    WW_INLINE explicit ww_runs(const ww_array<Key, true> &array)
        : ww_runs(array, ww_own_items<Key>(array))
    {
    }

    WW_INLINE ww_mask tails(const ww_span &span) const
    {
        ww_mask mask = differs;
        ww_u32 last = span.items - 1 - ww_first_own();

        if (span.is_last && last < WW_PER_THREAD) {
#pragma unroll
            for (int i = 0; i < ww_mask::WORDS; i++)
                mask.words[i] |= __funnelshift_lc(0, 1, last - 32 * i); /* no bit past 31 */
        }
        mask.clip(span);
        return mask;
    }

    WW_INLINE ww_mask heads(const ww_span &span) const
    {
        ww_mask mask;

#pragma unroll
        for (int i = 0; i < ww_mask::WORDS; i++) {
            ww_u32 carry =
                i ? differs.words[i - 1] >> 31 : first_differs || (!span.start && !threadIdx.x);

            mask.words[i] = (differs.words[i] << 1 | carry) & ww_bits_below(WW_PER_THREAD - 32 * i);
        }
        mask.clip(span);
        return mask;
    }
};

#endif
