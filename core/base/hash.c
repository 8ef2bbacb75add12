#include "core/base/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define U128(high, low) ((unsigned __int128)(high) << 64 | (low))
#define OFFSET_BASIS U128(0x6c62272e07bb0142, 0x62b821756295c58d)
#define PRIME U128(0x0000000001000000, 0x000000000000013b)

/* The state is kept xor the offset basis, which makes zero the starting value. */
void ww_hash_add(ww_hash *hash, const void *bytes, size_t size)
{
    unsigned __int128 state = hash->state ^ OFFSET_BASIS;

    for (size_t i = 0; i < size; i++)
        state = (state ^ ((const unsigned char *)bytes)[i]) * PRIME;
    hash->state = state ^ OFFSET_BASIS;
}

void ww_hash_add_text(ww_hash *hash, const char *text)
{
    ww_hash_add(hash, text, strlen(text) + 1);
}

void ww_hash_text(const ww_hash *hash, char hex[WW_HASH_TEXT_SIZE])
{
    unsigned __int128 state = hash->state ^ OFFSET_BASIS;

    snprintf(hex, WW_HASH_TEXT_SIZE, "%016" PRIx64 "%016" PRIx64, (uint64_t)(state >> 64),
             (uint64_t)state);
}
