/* Series without noise, such as the bytes that a kernel allocates. Their steps need no statistics.
 */
#ifndef WW_SERVER_JUDGE_DETECT_EXACT_H
#define WW_SERVER_JUDGE_DETECT_EXACT_H

#include "server/judge/detect/detect.h"

/* True if the series has never varied by itself: no samples or reruns disagree, and every value
 * but the newest was measured at least twice in a row. */
bool ww_is_exact(const ww_point *points, size_t count, const ww_sensitivity *sensitivity);

/* As ww_find_steps and ww_compare_ends, for such a series. */
ww_steps ww_find_exact_steps(const ww_point *points, size_t count, double floor);
ww_difference ww_compare_exactly(const ww_point *before, const ww_point *after, double floor);

#endif
