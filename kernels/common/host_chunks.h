/* The steps that host versions are made of. Each handles a chunk of at most WW_CHUNK items, so that
 * the type is chosen outside its loop and its flags, which are 0 or 1, stay in the cache. */
#ifndef WW_KERNELS_COMMON_HOST_CHUNKS_H
#define WW_KERNELS_COMMON_HOST_CHUNKS_H

#include "core/base/alloc.h"
#include "kernels/common/host_protocols.h"
#include "kernels/common/values.h"

enum {
    WW_CHUNK = 1024
};

typedef struct {
    uint64_t first;
    size_t count;
} ww_chunk;

/* for (ww_chunk chunk = {0}; ww_next_chunk(tile, &chunk);) goes through a tile. */
static inline bool ww_next_chunk(const ww_host_tile *tile, ww_chunk *chunk)
{
    chunk->first = chunk->count ? chunk->first + chunk->count : tile->begin;
    chunk->count = WW_MIN(WW_CHUNK, tile->end - chunk->first);
    return chunk->count;
}

/* Flags where runs start, as ww_starts_run does, for the chunk and one more index. So `flags` marks
 * the first items of the runs, and `flags + 1` their last. */
void ww_mark_runs(ww_type type, const void *keys, uint64_t items, ww_chunk chunk,
                  uint8_t flags[WW_CHUNK + 1]);

size_t ww_count_flags(const uint8_t *flags, size_t count);

/* Adds the flags to a total like that of list_work.cuh: their number, and the position after the
 * last. */
void ww_count_marks(ww_chunk chunk, const uint8_t *flags, ww_total *total);

/* Lists the flags' places in the chunk, and returns their number. */
size_t ww_list_marks(ww_chunk chunk, const uint8_t *flags, uint16_t places[WW_CHUNK]);

/* Writes the chunk's flagged items to `output`, from the index `at` on, and returns their number.
 */
size_t ww_compact(ww_type type, const void *items, ww_chunk chunk, const uint8_t *flags,
                  void *output, uint64_t at);

/* A scan in progress. */
typedef struct {
    ww_type type;
    ww_operator op;
    bool exclusive;
    ww_value start; /* what `running` returns to at a head */
    ww_value running;
} ww_scanner;

/* Writes a result for each of the chunk's values, from the start of `results`. `heads` may be NULL.
 */
void ww_scan_chunk(ww_scanner *scanner, const void *values, ww_chunk chunk, const uint8_t *heads,
                   void *results);

#endif
