/* Element types as C spells them. */
#ifndef WW_KERNELS_RUNTIME_DEVICE_TYPES_H
#define WW_KERNELS_RUNTIME_DEVICE_TYPES_H

#include <stdint.h>

#include <warpwatch/types.h>

/* Calls X(type, C type) for every ww_type. */
#define WW_EACH_TYPE(X)                                                                            \
    X(WW_I8, int8_t)                                                                               \
    X(WW_I16, int16_t)                                                                             \
    X(WW_I32, int32_t)                                                                             \
    X(WW_I64, int64_t)                                                                             \
    X(WW_U8, uint8_t)                                                                              \
    X(WW_U16, uint16_t)                                                                            \
    X(WW_U32, uint32_t)                                                                            \
    X(WW_U64, uint64_t)                                                                            \
    X(WW_F32, float)                                                                               \
    X(WW_F64, double)

/* The message names the argument. */
int ww_check_type(const char *name, ww_type type, ww_err *err);

/* "int8_t", "double" and so on. */
const char *ww_type_in_c(ww_type type);

/* "signed char", "double" and so on, which need no header. */
const char *ww_type_builtin(ww_type type);

/* A C type whose == is this type's. Signed integers get their unsigned twin, to share its kernel.
 */
const char *ww_type_for_equality(ww_type type);

#endif
