#include "kernels/common/host_chunks.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): Item is a type */
#define SCAN_ALL(Item, APPLY)                                                                      \
    for (size_t i = 0; i < chunk.count; i++) {                                                     \
        Item before = heads[i] ? start : running, value = items[i];                                \
                                                                                                   \
        running = APPLY(Item, before, value);                                                      \
        ((Item *)results)[i] = exclusive ? before : running;                                       \
    }

/* Whether an item is flagged cannot be predicted. So compact copies every one, and moves on only
 * after those that are. */
#define DEFINE_STEPS(type, Item)                                                                   \
    static void mark_##type(const void *keys, uint64_t first, size_t count,                        \
                            uint8_t *restrict flags)                                               \
    {                                                                                              \
        const Item *items = (const Item *)keys + first;                                            \
                                                                                                   \
        for (size_t i = 1; i < count; i++)                                                         \
            flags[i] = items[i - 1] != items[i];                                                   \
    }                                                                                              \
                                                                                                   \
    static size_t compact_##type(const void *items, ww_chunk chunk, const uint8_t *flags,          \
                                 void *output, uint64_t at)                                        \
    {                                                                                              \
        Item kept[WW_CHUNK];                                                                       \
        size_t count = 0;                                                                          \
                                                                                                   \
        for (size_t i = 0; i < chunk.count; i++) {                                                 \
            kept[count] = ((const Item *)items)[chunk.first + i];                                  \
            count += flags[i];                                                                     \
        }                                                                                          \
        memcpy((Item *)output + at, kept, count * sizeof *kept);                                   \
        return count;                                                                              \
    }                                                                                              \
                                                                                                   \
    static void scan_##type(ww_scanner *scanner, const void *values, ww_chunk chunk,               \
                            const uint8_t *heads, void *results)                                   \
    {                                                                                              \
        const Item *items = (const Item *)values + chunk.first;                                    \
        bool exclusive = scanner->exclusive;                                                       \
        Item start, running;                                                                       \
                                                                                                   \
        memcpy(&start, &scanner->start, sizeof start);                                             \
        memcpy(&running, &scanner->running, sizeof running);                                       \
        if (scanner->op == WW_SUM) {                                                               \
            SCAN_ALL(Item, WW_APPLY_SUM)                                                           \
        } else if (scanner->op == WW_MINIMUM) {                                                    \
            SCAN_ALL(Item, WW_APPLY_MINIMUM)                                                       \
        } else {                                                                                   \
            SCAN_ALL(Item, WW_APPLY_MAXIMUM)                                                       \
        }                                                                                          \
        memcpy(&scanner->running, &running, sizeof running);                                       \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
WW_EACH_TYPE(DEFINE_STEPS)

#define ROW(type, Item) [type] = {mark_##type, compact_##type, scan_##type},
static const struct {
    void (*mark)(const void *, uint64_t, size_t, uint8_t *);
    size_t (*compact)(const void *, ww_chunk, const uint8_t *, void *, uint64_t);
    void (*scan)(ww_scanner *, const void *, ww_chunk, const uint8_t *, void *);
} steps[WW_TYPE_COUNT] = {WW_EACH_TYPE(ROW)};

void ww_mark_runs(ww_type type, const void *keys, uint64_t items, ww_chunk chunk,
                  uint8_t flags[WW_CHUNK + 1])
{
    flags[0] = ww_starts_run(type, keys, items, chunk.first);
    steps[type].mark(keys, chunk.first, chunk.count, flags);
    flags[chunk.count] = ww_starts_run(type, keys, items, chunk.first + chunk.count);
}

size_t ww_count_flags(const uint8_t *flags, size_t count)
{
    uint16_t sum = 0; /* narrow, so that more are added at once */

    for (size_t i = 0; i < count; i++)
        sum += flags[i];
    return sum;
}

void ww_count_marks(ww_chunk chunk, const uint8_t *flags, ww_total *total)
{
    const uint8_t *last = memrchr(flags, 1, chunk.count);

    if (last) {
        total->count += ww_count_flags(flags, chunk.count);
        total->value.u64 = chunk.first + (uint64_t)(last - flags) + 1;
    }
}

/* It skips eight flags at a time where none is set, and has no branch for each one. */
size_t ww_list_marks(ww_chunk chunk, const uint8_t *flags, uint16_t places[WW_CHUNK])
{
    static const uint8_t none[8];
    size_t count = 0;

    for (size_t first = 0; first < chunk.count; first += sizeof none) {
        if (first + sizeof none <= chunk.count && !memcmp(flags + first, none, sizeof none))
            continue;
        for (size_t i = first; i < WW_MIN(first + sizeof none, chunk.count); i++) {
            places[count] = (uint16_t)i;
            count += flags[i];
        }
    }
    return count;
}

size_t ww_compact(ww_type type, const void *items, ww_chunk chunk, const uint8_t *flags,
                  void *output, uint64_t at)
{
    return steps[type].compact(items, chunk, flags, output, at);
}

void ww_scan_chunk(ww_scanner *scanner, const void *values, ww_chunk chunk, const uint8_t *heads,
                   void *results)
{
    static const uint8_t none[WW_CHUNK];

    steps[scanner->type].scan(scanner, values, chunk, heads ? heads : none, results);
}
