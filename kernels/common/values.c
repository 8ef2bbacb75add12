#include "kernels/common/values.h"

ww_value ww_identity(ww_type type, ww_operator op)
{
    uint64_t all = UINT64_MAX >> (64 - 8 * ww_type_size(type));
    uint64_t highest = type <= WW_I64 ? all >> 1 : all;

    if (type == WW_F32)
        return (ww_value){.f32 = op == WW_SUM ? -0.0F : NAN};
    if (type == WW_F64)
        return (ww_value){.f64 = op == WW_SUM ? -0.0 : NAN};
    return (ww_value){.u64 = op == WW_SUM ? 0 : op == WW_MINIMUM ? highest : all ^ highest};
}

/* NOLINTBEGIN(bugprone-macro-parentheses): Item is a type */
#define DEFINE_COMBINE(type, Item)                                                                 \
    static ww_value combine_##type(ww_operator op, ww_value first, ww_value second)                \
    {                                                                                              \
        Item a, b;                                                                                 \
                                                                                                   \
        memcpy(&a, &first, sizeof a);                                                              \
        memcpy(&b, &second, sizeof b);                                                             \
        a = op == WW_SUM       ? WW_APPLY_SUM(Item, a, b)                                          \
            : op == WW_MINIMUM ? WW_APPLY_MINIMUM(Item, a, b)                                      \
                               : WW_APPLY_MAXIMUM(Item, a, b);                                     \
        return ww_item_at(type, &a, 0);                                                            \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
WW_EACH_TYPE(DEFINE_COMBINE)

ww_value ww_combine(ww_type type, ww_operator op, ww_value a, ww_value b)
{
#define ROW(type, Item) [type] = combine_##type,
    static ww_value (*const combine[])(ww_operator, ww_value, ww_value) = {WW_EACH_TYPE(ROW)};

    return combine[type](op, a, b);
}
