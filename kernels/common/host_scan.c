#include "kernels/common/host_scan.h"

#include "kernels/common/host_chunks.h"

/* Returns the flags of the chunk's heads, or NULL without keys. */
static const uint8_t *find_heads(const ww_scan_by_key_args *args, ww_chunk chunk,
                                 uint8_t flags[WW_CHUNK + 1])
{
    if (!args->keys)
        return NULL;
    ww_mark_runs(args->key_type, args->keys, args->items, chunk, flags);
    return flags;
}

ww_total ww_host_scan_count(const void *scan_by_key_args, const ww_host_tile *tile)
{
    const ww_scan_by_key_args *args = scan_by_key_args;
    ww_value none = ww_identity(args->value_type, args->op), unused[WW_CHUNK];
    ww_scanner scanner = {args->value_type, args->op, false, none, none};
    uint8_t flags[WW_CHUNK + 1];
    uint64_t runs = 0;

    for (ww_chunk chunk = {0}; ww_next_chunk(tile, &chunk);) {
        const uint8_t *heads = find_heads(args, chunk, flags);

        runs += heads ? ww_count_flags(heads, chunk.count) : 0;
        ww_scan_chunk(&scanner, args->values, chunk, heads, unused);
    }
    return (ww_total){runs, scanner.running};
}

void ww_host_scan_emit(const void *scan_by_key_args, const ww_host_tile *tile)
{
    const ww_scan_by_key_args *args = scan_by_key_args;
    ww_value start = args->exclusive ? args->initial : ww_identity(args->value_type, args->op);
    ww_scanner scanner = {args->value_type, args->op, args->exclusive, start,
                          ww_combine(args->value_type, args->op, start, tile->before.value)};
    uint8_t flags[WW_CHUNK + 1];

    for (ww_chunk chunk = {0}; ww_next_chunk(tile, &chunk);)
        ww_scan_chunk(&scanner, args->values, chunk, find_heads(args, chunk, flags),
                      (char *)args->output + chunk.first * ww_type_size(args->value_type));
}

void ww_host_scan_reference(const void *scan_by_key_args)
{
    const ww_scan_by_key_args *args = scan_by_key_args;
    ww_value start = args->exclusive ? args->initial : ww_identity(args->value_type, args->op);
    ww_value before = start;

    for (uint64_t i = 0; i < args->items; i++) {
        if (args->keys && ww_starts_run(args->key_type, args->keys, args->items, i))
            before = start;
        ww_value through = ww_combine(args->value_type, args->op, before,
                                      ww_item_at(args->value_type, args->values, i));

        ww_put_item(args->value_type, args->output, i, args->exclusive ? before : through);
        before = through;
    }
}
