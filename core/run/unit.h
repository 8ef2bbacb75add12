/* Units of measurement, as users and their tools spell them: "ms", "MiB", "TFLOPS", "tokens/s". */
#ifndef WW_CORE_RUN_UNIT_H
#define WW_CORE_RUN_UNIT_H

#include <warpwatch/better.h>

#include "core/base/text.h"

#define WW_TIME_UNIT "ns"

extern const char *const ww_better_names[WW_BETTER_COUNT];

/* Sets `factor` to the size of `from` in `to`. False if they measure different things. A unit that
 * is not known here converts only to itself. */
bool ww_unit_factor(const char *from, const char *to, double *factor);

/* The size in nanoseconds of a duration such as "ms" or "us/iter"; 0 for any other unit. */
double ww_unit_ns(const char *unit);

/* Higher for a rate, lower for a duration, a size or an energy, and otherwise none. */
ww_better ww_unit_better(const char *unit);

/* Appends a value with four significant digits, and durations and sizes with the prefix that suits
 * them: "59.10 µs", "1.500 GiB", "119.2 tokens/s". */
void ww_buf_quantity(ww_buf *out, double value, const char *unit);

#endif
