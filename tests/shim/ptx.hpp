/* The part of cuda.hpp that replaces inline PTX: <warpwatch/cooperative/ptx.cuh>, and then
 * kernels/runtime/device/ptx.cuh. */
#define WARPWATCH_COOPERATIVE_PTX_CUH
#define WW_KERNELS_RUNTIME_DEVICE_PTX_CUH

namespace ww::detail
{

inline void refuse(const char *reason)
{
    shim->refuse(reason);
}

inline unsigned add_if(bool condition, unsigned a, unsigned b)
{
    return condition ? a + b : a;
}

inline unsigned load_acquire(const unsigned *word)
{
    static thread_local unsigned previous;
    unsigned value = __atomic_load_n(word, __ATOMIC_ACQUIRE);

    if (value == previous && threadIdx.x % 32 == 0)
        shim->pause();
    return previous = value;
}

inline void add_release(unsigned *word, unsigned value)
{
    __atomic_fetch_add(word, value, __ATOMIC_RELEASE);
    shim->stall();
}

/* clang-format off */
inline unsigned cluster_blocks() { return shim->place()->cluster_blocks; }
inline unsigned cluster_block_rank() { return blockIdx.x % cluster_blocks(); }
inline void cluster_sync() { shim->cluster_sync(); }
inline void *cluster_map(void *shared, unsigned block) { return shim->cluster_map(shared, block); }
inline void cluster_sync_shared() { shim->cluster_sync(); }
inline unsigned shared_address(const void *pointer) { return (const char *)pointer - (char *)shim->place()->shared; }
/* clang-format on */

/* An mbarrier counts its phases in its upper half: what it expects and what arrives make 2^32. */
inline void mbarrier_init(ww_u64 *mbarrier)
{
    *mbarrier = 0;
}

inline void mbarrier_invalidate(ww_u64 *mbarrier)
{
    if ((ww_u32)*mbarrier)
        refuse("an mbarrier is invalidated before its bytes have arrived");
}

inline void mbarrier_expect(ww_u64 *mbarrier, unsigned bytes)
{
    __atomic_fetch_add(mbarrier, (1ULL << 32) - bytes, __ATOMIC_RELAXED);
}

template <bool FROM_OTHER_BLOCKS>
bool mbarrier_test(ww_u64 *mbarrier, unsigned parity)
{
    shim->finish_loads(mbarrier);
    if ((__atomic_load_n(mbarrier, __ATOMIC_ACQUIRE) >> 32) % 2 != parity)
        return true;
    shim->yield();
    return false;
}

inline void cluster_send(ww_u64 *mbarrier, unsigned block, ww_u64 *to, ww_u64 value)
{
    *(ww_u64 *)cluster_map(to, block) = value;
    __atomic_fetch_add((ww_u64 *)cluster_map(mbarrier, block), sizeof value, __ATOMIC_RELEASE);
}

} // namespace ww::detail

#define ww_bulk_load shim->bulk_load

/* clang-format off */
template <class T> T *ww_global(T *pointer) { return pointer; }
inline void ww_prefetch(const void *) {}
inline void *ww_shared_memory() { return shim->place()->shared; }
/* clang-format on */

inline void *ww_shared_pointer(ww_u32 address)
{
    return (char *)ww_shared_memory() + address;
}

inline ww_u32 ww_take_one_of(ww_u32 mask, ww_u32 first_bit, ww_u32 either_bit, ww_u32 (&next)[3],
                             ww_u32 step)
{
    return (next[mask & either_bit ? !(mask & first_bit) : 2] += step) - step;
}

inline ww_u32 ww_take_either(ww_u32 mask, ww_u32 bit, ww_u32 &up, ww_u32 &down, ww_u32 step)
{
    return mask & bit ? (up += step) - step : (down -= step) + step;
}

inline ww_u32 ww_fetch_add_release(ww_u32 *word, ww_u32 value)
{
    shim->stall();
    return __atomic_fetch_add(word, value, __ATOMIC_RELEASE);
}

static ww_u32 *ww_grid_barrier_word()
{
    static ww_u32 word;

    return &word;
}

template <int ID, int THREADS>
void ww_barrier()
{
    shim->barrier(ID, THREADS);
}

inline void ww_load_relaxed_pair(const ww_u64 *words, ww_u64 &a, ww_u64 &b)
{
    a = __atomic_load_n(words, __ATOMIC_RELAXED);
    b = __atomic_load_n(words + 1, __ATOMIC_RELAXED);
}

/* Torn on purpose, as the memory model allows. */
inline void ww_store_relaxed_pair(ww_u64 *words, ww_u64 a, ww_u64 b)
{
    shim->stall();
    __atomic_store_n(words, a, __ATOMIC_RELAXED);
    shim->stall();
    __atomic_store_n(words + 1, b, __ATOMIC_RELAXED);
}
