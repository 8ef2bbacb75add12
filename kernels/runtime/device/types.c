#include <warpwatch/types.h>

#include "core/base/text.h"
#include "kernels/runtime/device/types.h"

static const struct {
    const char *name;
    size_t size;
    const char *builtin;
} types[WW_TYPE_COUNT] = {
    [WW_I8] = {"I8", 1, "signed char"}, [WW_U8] = {"U8", 1, "unsigned char"},
    [WW_I16] = {"I16", 2, "short"},     [WW_U16] = {"U16", 2, "unsigned short"},
    [WW_I32] = {"I32", 4, "int"},       [WW_U32] = {"U32", 4, "unsigned int"},
    [WW_I64] = {"I64", 8, "long long"}, [WW_U64] = {"U64", 8, "unsigned long long"},
    [WW_F32] = {"F32", 4, "float"},     [WW_F64] = {"F64", 8, "double"},
};

const char *ww_type_name(ww_type type)
{
    return types[type].name;
}

size_t ww_type_size(ww_type type)
{
    return types[type].size;
}

int ww_type_parse(const char *name, ww_type *type, ww_err *err)
{
    int index = ww_find_name("type", name, types, WW_TYPE_COUNT, sizeof *types, err);

    if (index < 0)
        return -1;
    *type = (ww_type)index;
    return 0;
}

int ww_check_type(const char *name, ww_type type, ww_err *err)
{
    if ((unsigned)type >= WW_TYPE_COUNT)
        return WW_FAIL(err, "'%s' must be a ww_type, not %d", name, type);
    return 0;
}

const char *ww_type_in_c(ww_type type)
{
#define ROW(type, name) [type] = #name,
    static const char *const names[WW_TYPE_COUNT] = {WW_EACH_TYPE(ROW)};

    return names[type];
}

const char *ww_type_builtin(ww_type type)
{
    return types[type].builtin;
}

const char *ww_type_for_equality(ww_type type)
{
    return ww_type_builtin(type <= WW_I64 ? type - WW_I8 + WW_U8 : type);
}
