#include "kernels/common/predicates.h"

#include "kernels/runtime/device/types.h"

/* Calls X(relation, C's operator) for every relation but WW_CUSTOM. */
#define EACH_RELATION(X)                                                                           \
    X(WW_LESS, <)                                                                                  \
    X(WW_LESS_OR_EQUAL, <=)                                                                        \
    X(WW_GREATER, >)                                                                               \
    X(WW_GREATER_OR_EQUAL, >=)                                                                     \
    X(WW_EQUAL, ==)                                                                                \
    X(WW_NOT_EQUAL, !=)

int ww_check_predicate(const ww_predicate *predicate, bool on_gpu, ww_err *err)
{
    if ((unsigned)predicate->relation > WW_CUSTOM)
        return WW_FAIL(err, "'relation' must be a ww_relation, not %d", predicate->relation);
    if (predicate->relation != WW_CUSTOM && (predicate->expression || predicate->function))
        return WW_FAIL(err, "an 'expression' or a 'function' needs the relation WW_CUSTOM");
    if (predicate->relation == WW_CUSTOM && on_gpu && !predicate->expression)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED, "WW_CUSTOM needs an 'expression' on a GPU");
    if (predicate->relation == WW_CUSTOM && !on_gpu && !predicate->function)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED, "WW_CUSTOM needs a 'function' on the host");
    return 0;
}

void ww_declare_predicate(ww_buf *source, int index, const char *name,
                          const ww_predicate *predicate)
{
#define COMPARISON(relation, OP) [relation] = "x " #OP " bound",
    static const char *const comparisons[] = {EACH_RELATION(COMPARISON)};
    bool compares = predicate->relation != WW_CUSTOM;

    if (!compares && !predicate->expression) /* it is for the host */
        return;
    ww_buf_printf(source,
                  "#include \"kernels/runtime/device/portable.h\"\n"
                  "struct ww_predicate_%d { typedef ww_item T; enum { IS_COMPARISON = %d };\n"
                  "static WW_INLINE bool test(T x, T bound) { return (\n"
                  "#line 1 \"%s\"\n%s\n); } };\n",
                  index, compares, name,
                  compares ? comparisons[predicate->relation] : predicate->expression);
}

/* The relation is chosen outside the loop, so that the compiler can vectorise it.
 * NOLINTBEGIN(bugprone-macro-parentheses): Item is a type */
#define MARK_ALL(relation, OP)                                                                     \
    case relation:                                                                                 \
        for (size_t i = 0; i < count; i++)                                                         \
            flags[i] = items[i] OP bound;                                                          \
        break;

#define DEFINE_MARK(type, Item)                                                                    \
    static void mark_##type(const ww_predicate *predicate, const void *input, uint64_t first,      \
                            size_t count, uint8_t *restrict flags)                                 \
    {                                                                                              \
        const Item *items = (const Item *)input + first, bound = *(const Item *)&predicate->bound; \
                                                                                                   \
        switch (predicate->relation) {                                                             \
            EACH_RELATION(MARK_ALL)                                                                \
        default:                                                                                   \
            for (size_t i = 0; i < count; i++)                                                     \
                flags[i] = predicate->function(&items[i], &predicate->bound);                      \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
WW_EACH_TYPE(DEFINE_MARK)

void ww_mark_passing(const ww_predicate *predicate, ww_type type, const void *items, uint64_t first,
                     size_t count, uint8_t *flags)
{
#define ROW(type, Item) [type] = mark_##type,
    static void (*const mark[])(const ww_predicate *, const void *, uint64_t, size_t,
                                uint8_t *) = {WW_EACH_TYPE(ROW)};

    mark[type](predicate, items, first, count, flags);
}
