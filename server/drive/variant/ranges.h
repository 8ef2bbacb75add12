/* The compile-time parameters of a user's program, and the values that each may take. */
#ifndef WW_SERVER_DRIVE_VARIANT_RANGES_H
#define WW_SERVER_DRIVE_VARIANT_RANGES_H

#include "core/base/text.h"

typedef struct {
    char *macro, *label;
    int first, last, step; /* `last` is one of the values */
    ww_strings list;       /* the values, in place of those numbers */
} ww_range;

typedef struct {
    ww_range *at;
    size_t count;
} ww_ranges;

/* Adds MACRO=START:END[:STEP] or MACRO=A,B,C. A macro that is there already gets the new values and
 * keeps its label. */
int ww_ranges_add(ww_ranges *ranges, const char *text, ww_err *err);

/* Adds a source file's comments of the form `// %RANGE% MACRO label START:END:STEP`. */
int ww_ranges_read(ww_ranges *ranges, const char *path, ww_err *err);

/* The number of its values. */
size_t ww_range_size(const ww_range *range);

/* Refuses what a header could not define. */
int ww_check_macro(const char *macro, ww_err *err);
int ww_check_macro_value(const char *value, ww_err *err);

void ww_ranges_free(ww_ranges *ranges);

#endif
