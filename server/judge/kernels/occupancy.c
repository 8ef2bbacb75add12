#include "server/judge/kernels/occupancy.h"

#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"

/* The limits of an SM of compute capability 8.0, 9.0 and 10.0. */
enum {
    WARP = 32,
    THREADS = 2048,
    BLOCKS = 32,
    REGISTER_FILES = 4,
    REGISTERS_PER_FILE = 16384,
    REGISTER_UNIT = 256, /* a warp's registers are allocated in multiples of this */
    SHARED_UNIT = 128,
    SHARED_RESERVED = 1024, /* for each block */
};

static const struct {
    const char *model;
    json_int_t shared_bytes;
} models[] = {{" A100", 164 << 10}, {" H100", 228 << 10}, {"H200", 228 << 10}, {"B200", 228 << 10}};

/* Capped, so that products of a file's figures cannot overflow. */
static json_int_t figure(const json_t *launch, const char *key)
{
    return WW_MIN(ww_json_int(launch, key), 1 << 24);
}

static json_int_t round_up(json_int_t value, json_int_t unit)
{
    return (value + unit - 1) / unit * unit;
}

static json_int_t calculate_blocks(const json_t *launch, json_int_t warps, const char *device)
{
    json_int_t registers = round_up(figure(launch, "registers") * WARP, REGISTER_UNIT);
    json_int_t shared = round_up(figure(launch, "shared_bytes") + SHARED_RESERVED, SHARED_UNIT);

    for (size_t i = 0; i < WW_COUNT(models) && device && registers; i++) {
        if (!strstr(device, models[i].model))
            continue;
        json_int_t most_warps =
            WW_MIN(THREADS / WARP, REGISTER_FILES * (REGISTERS_PER_FILE / registers));

        return WW_MIN(WW_MIN(BLOCKS, most_warps / warps), models[i].shared_bytes / shared);
    }
    return 0;
}

ww_occupancy ww_occupancy_of(const json_t *launch, const char *device)
{
    json_int_t threads = round_up(figure(launch, "threads"), WARP);
    json_int_t blocks = figure(launch, "blocks_per_sm"),
               most = figure(launch, "max_threads_per_sm");

    if (threads && (!blocks || !most)) {
        blocks = calculate_blocks(launch, threads / WARP, device);
        most = THREADS;
    }
    return threads ? (ww_occupancy){blocks, (double)(blocks * threads) / (double)most}
                   : (ww_occupancy){0};
}
