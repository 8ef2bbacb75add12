/* A 128-bit fingerprint (FNV-1a) for cache keys and identities. It guards against accidents, not
 * against someone who wants a collision. Stored values depend on it, so it must never change. */
#ifndef WW_CORE_BASE_HASH_H
#define WW_CORE_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* A zeroed ww_hash has seen nothing. */
typedef struct {
    unsigned __int128 state;
} ww_hash;

enum {
    WW_HASH_TEXT_SIZE = 33
};

void ww_hash_add(ww_hash *hash, const void *bytes, size_t size);

/* Includes the terminator, so that "ab", "c" differs from "a", "bc". */
void ww_hash_add_text(ww_hash *hash, const char *text);
void ww_hash_text(const ww_hash *hash, char hex[WW_HASH_TEXT_SIZE]);

/* Both halves folded into 64 bits. */
static inline uint64_t ww_hash_64(const ww_hash *hash)
{
    return (uint64_t)(hash->state ^ hash->state >> 64);
}

#endif
