/* What holds for the whole API.
 *
 * Leave the members of a struct that you do not set zero, as an initializer does. Later releases
 * take new members from those named `reserved`, so that a program keeps working without being built
 * again. Enums may gain values. */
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
