#include "bench/tune/names.h"

#include <inttypes.h>

#include "core/policy/field.h"

static void show_items(uint64_t items, ww_buf *out)
{
    if (items & (items - 1))
        ww_buf_printf(out, "%" PRIu64, items);
    else
        ww_buf_printf(out, "2^%d", __builtin_ctzll(items));
}

void ww_class_show(const ww_tune_class *tuned, ww_buf *out)
{
    if (tuned->has_type)
        ww_buf_printf(out, "%s, ", ww_type_name(tuned->search.problem.type));
    if (!tuned->min_items && tuned->max_items == UINT64_MAX) {
        ww_buf_puts(out, "any size");
        return;
    }
    if (tuned->min_items > 1)
        show_items(tuned->min_items - 1, out);
    ww_buf_puts(out, tuned->min_items > 1 ? " < items" : "items");
    if (tuned->max_items != UINT64_MAX) {
        ww_buf_puts(out, " <= ");
        show_items(tuned->max_items, out);
    }
}

void ww_policy_show(const ww_policy_type *type, const void *policy, const void *from, ww_buf *out)
{
    ww_policy_block block = ww_active_block(type, policy);
    const char *separator = "";

    if (from && type->blocks && ww_policy_algorithm(from) != ww_policy_algorithm(policy))
        from = NULL;
    if (!from) {
        ww_buf_puts(out, type->blocks ? ww_algorithm_names[ww_policy_algorithm(policy)]
                                      : WW_DEFAULT_POLICY);
        separator = ",";
    }
    for (const ww_policy_field *field = block.fields; field->key; field++) {
        int value = ww_policy_field_get(block, field, policy);

        if (!ww_policy_has_field(field, policy) ||
            (from && value == ww_policy_field_get(block, field, from)))
            continue;
        ww_buf_puts(out, separator);
        ww_policy_field_show(field, value, out);
        separator = ",";
    }
}
