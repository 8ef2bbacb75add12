/* Brackets the declarations that the library exports, with C linkage. */
#ifndef WARPWATCH_API_H
#define WARPWATCH_API_H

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
