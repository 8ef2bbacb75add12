/* A variant of a program is a JSON object that gives each macro a whole number or a text, such as
 * {"ITEMS": 19, "THREADS": 512}. NULL stands for the baseline. These are its spellings. */
#ifndef WW_SERVER_DRIVE_VARIANT_MACROS_H
#define WW_SERVER_DRIVE_VARIANT_MACROS_H

#include "core/base/json.h"
#include "server/drive/variant/ranges.h"

/* A number where the text is the usual spelling of one, and otherwise a string. */
json_t *ww_macro_value(const char *text);

/* Reads "ITEMS=19,THREADS=512", or CUB's "ipt_19.tpb_512" by the labels of the ranges. If there are
 * ranges, it must set just their macros, though to any value. */
json_t *ww_macros_parse(const char *text, const ww_ranges *ranges, ww_err *err);

/* "ipt_19.tpb_512", for the caller to free. It has the macros of the ranges. */
char *ww_macros_name(const json_t *macros, const ww_ranges *ranges);

/* Appends a #define for each, or for TUNE_BASE. */
void ww_macros_define(const json_t *macros, ww_buf *out);

#endif
