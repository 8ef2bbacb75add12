/* What holds for the whole API.
 *
 * Create structs with an initializer, so that the members that you do not set are zero. A later
 * release may add members, for which zero keeps the old behaviour, and may add values to enums. */
#ifndef WARPWATCH_API_H
#define WARPWATCH_API_H

/* These bracket the declarations that the library exports, with C linkage. */
/* clang-format off */
#ifdef __cplusplus
#define WW_BEGIN_API extern "C" { _Pragma("GCC visibility push(default)")
#define WW_END_API _Pragma("GCC visibility pop") }
#else
#define WW_BEGIN_API _Pragma("GCC visibility push(default)")
#define WW_END_API _Pragma("GCC visibility pop")
#endif
/* clang-format on */

#endif
