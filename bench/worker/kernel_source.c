/* Axes and policies become declarations, never macros: a macro named T or size would also rewrite
 * NVRTC's own header. */
#include "bench/worker/kernel_source.h"

#include <ctype.h>
#include <string.h>

#include "kernels/runtime/device/types.h"
#include "kernels/runtime/policy/policy.h"

static const char fixed_width_types[] =
    "typedef signed char int8_t; typedef unsigned char uint8_t;\n"
    "typedef short int16_t; typedef unsigned short uint16_t;\n"
    "typedef int int32_t; typedef unsigned int uint32_t;\n"
    "typedef long long int64_t; typedef unsigned long long uint64_t;\n";

static bool in_identifier(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

/* An axis that the source does not name stays out, so that its values share one kernel. */
static bool names(const char *source, const char *name)
{
    size_t length = strlen(name);

    for (size_t i = 0; i < length; i++)
        if (!in_identifier(name[i]) || isdigit((unsigned char)name[0]))
            return false;
    for (const char *at = strstr(source, name); at; at = strstr(at + 1, name))
        if ((at == source || !in_identifier(at[-1])) && !in_identifier(at[length]))
            return true;
    return false;
}

static void declare_axis(const ww_axis *axis, const char *value, ww_buf *out)
{
    ww_type type = WW_I8;
    ww_err ignored;

    switch (axis->kind) {
    case WW_AXIS_TYPE:
        ww_type_parse(value, &type, &ignored);
        ww_buf_printf(out, "typedef %s %s;\n", ww_type_in_c(type), axis->name);
        break;
    case WW_AXIS_STRING:
        ww_buf_printf(out, "constexpr const char *%s = \"", axis->name);
        for (; *value; value++)
            ww_buf_printf(out, "\\%03o", (unsigned char)*value);
        ww_buf_puts(out, "\";\n");
        break;
    default:
        ww_buf_printf(out, "constexpr %s %s = %s;\n",
                      axis->kind == WW_AXIS_FLOAT ? "double" : "long long", axis->name, value);
    }
}

void ww_state_source(const ww_state *state, const char *source, ww_buf *out)
{
    ww_buf_puts(out, fixed_width_types);
    for (const ww_axis *axis = state->benchmark->axes; axis && axis->name; axis++)
        if (names(source, axis->name))
            declare_axis(axis, ww_json_member(state->axes, axis->name), out);
    if (state->trial && state->trial->policy)
        ww_policy_constants(state->benchmark->policy_type, state->trial->policy, out);
    ww_buf_printf(out, "#line 1\n%s\n", source);
}

const ww_kernel *ww_state_kernel(ww_state *state, const char *source, const char *entry,
                                 ww_err *err)
{
    ww_buf whole = {0};

    ww_state_source(state, source, &whole);
    const ww_kernel *kernel = ww_device_kernel(state->device, whole.data, entry, err);
    ww_buf_free(&whole);
    return kernel;
}
