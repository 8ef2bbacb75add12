/* Selection: its arguments, its work on a tile on the host, and its reference. A total counts the
 * selected items. */
#include <warpwatch/select.h>

#include "kernels/common/host_chunks.h"
#include "kernels/common/predicates.h"
#include "kernels/common/tile_algorithm.h"

static int describe(const void *untyped, bool on_gpu, ww_tile_call *call, ww_err *err)
{
    const ww_select_args *args = untyped;
    static const char *const macros[] = {"WW_BY_PREDICATE", "WW_BY_FLAGS", "WW_BY_RUN"};
    bool tests = args->selection == WW_SELECT_IF;

    *call = (ww_tile_call){args->items,
                           {{"input", args->type, args->input}},
                           {{"output", args->type, args->output}},
                           {"count", WW_U64, args->count},
                           1,
                           {args->predicate.bound}};
    if (ww_check_type("type", args->type, err))
        return -1;
    if ((unsigned)args->selection > WW_SELECT_UNIQUE)
        return WW_FAIL(err, "'selection' must be a ww_selection, not %d", args->selection);
    if (tests && ww_check_predicate(&args->predicate, on_gpu, err))
        return WW_FAIL_IN(err, "predicate");
    if (args->selection == WW_SELECT_FLAGGED)
        call->inputs[1] = (ww_array_arg){"flags", WW_U8, args->flags};
    else if (args->flags)
        return WW_FAIL(err, "'flags' needs the selection WW_SELECT_FLAGGED");
    ww_buf_printf(&call->declarations,
                  "#define %s\nconstexpr bool WW_KEEPS_REJECTED = %d;\ntypedef %s ww_item;\n",
                  macros[args->selection], args->keeps_rejected,
                  tests ? ww_type_builtin(args->type) : ww_type_for_equality(args->type));
    if (tests)
        ww_declare_predicate(&call->declarations, 0, "predicate", &args->predicate);
    return 0;
}

static void choose(const ww_select_args *args, ww_chunk chunk, uint8_t chosen[WW_CHUNK + 1])
{
    if (args->selection == WW_SELECT_IF)
        ww_mark_passing(&args->predicate, args->type, args->input, chunk.first, chunk.count,
                        chosen);
    else if (args->selection == WW_SELECT_FLAGGED)
        ww_mark_passing(&(ww_predicate){WW_NOT_EQUAL}, WW_U8, args->flags, chunk.first, chunk.count,
                        chosen);
    else
        ww_mark_runs(args->type, args->input, args->items, chunk, chosen);
}

static void put_rejected(const ww_select_args *args, uint64_t rejected_before, ww_value item)
{
    ww_put_item(args->type, args->output, args->items - 1 - rejected_before, item);
}

static ww_total count(const void *args, const ww_host_tile *tile)
{
    ww_total total = {0};
    uint8_t chosen[WW_CHUNK + 1];

    for (ww_chunk chunk = {0}; ww_next_chunk(tile, &chunk);) {
        choose(args, chunk, chosen);
        total.count += ww_count_flags(chosen, chunk.count);
    }
    return total;
}

static void emit(const void *untyped, const ww_host_tile *tile)
{
    const ww_select_args *args = untyped;
    uint64_t selected = tile->before.count, rejected = tile->begin - selected, others[WW_CHUNK];
    uint8_t chosen[WW_CHUNK + 1];

    for (ww_chunk chunk = {0}; ww_next_chunk(tile, &chunk);) {
        choose(args, chunk, chosen);
        selected += ww_compact(args->type, args->input, chunk, chosen, args->output, selected);
        if (!args->keeps_rejected)
            continue;
        for (size_t i = 0; i < chunk.count; i++)
            chosen[i] ^= 1;
        size_t kept = ww_compact(args->type, args->input, chunk, chosen, others, 0);
        for (size_t i = 0; i < kept; i++)
            put_rejected(args, rejected++, ww_item_at(args->type, others, i));
    }
    if (tile->end == args->items)
        *args->count = selected;
}

static void reference(const void *untyped)
{
    const ww_select_args *args = untyped;
    uint64_t selected = 0;

    for (uint64_t i = 0; i < args->items; i++) {
        ww_value item = ww_item_at(args->type, args->input, i);
        bool chosen = args->selection == WW_SELECT_IF
                          ? ww_passes(&args->predicate, args->type, args->input, i)
                      : args->selection == WW_SELECT_FLAGGED
                          ? args->flags[i] != 0
                          : ww_starts_run(args->type, args->input, args->items, i);

        if (chosen)
            ww_put_item(args->type, args->output, selected++, item);
        else if (args->keeps_rejected)
            put_rejected(args, i - selected, item);
    }
    *args->count = selected;
}

static const ww_tile_algorithm algorithm = {describe, count, emit, reference};

WW_TILE_ALGORITHM(select, algorithm, ww_tile_policy_check)
