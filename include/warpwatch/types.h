/* The element types that algorithms work on. */
#ifndef WARPWATCH_TYPES_H
#define WARPWATCH_TYPES_H

#include <stddef.h>
#include <stdint.h>

#include <warpwatch/error.h>

WW_BEGIN_API

typedef enum {
    WW_I8,
    WW_I16,
    WW_I32,
    WW_I64,
    WW_U8,
    WW_U16,
    WW_U32,
    WW_U64,
    WW_F32,
    WW_F64,
    WW_TYPE_COUNT,
} ww_type;

/* One element of any of them. */
typedef union {
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
} ww_value;

/* "I8", "F64" and so on. */
const char *ww_type_name(ww_type type);
size_t ww_type_size(ww_type type);
int ww_type_parse(const char *name, ww_type *type, ww_err *err);

WW_END_API
#endif
