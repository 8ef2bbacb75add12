/* The named values of policy fields. Host code and kernels both include this file. */
#ifndef WARPWATCH_CHOICES_H
#define WARPWATCH_CHOICES_H

/* How a tile learns where its output starts. */
typedef enum {
    WW_ALGORITHM_ANY = -1, /* only in a question to a selector */
    WW_LOOKBACK,           /* one tile per block, which waits for the tiles before it */
    WW_LOOKAHEAD,          /* resident blocks that load and count ahead of their stores */
} ww_algorithm;

typedef enum {
    WW_LOAD_DIRECT,         /* each thread loads its own items, one by one */
    WW_LOAD_VECTORIZE,      /* each thread loads its own items, in the widest pieces that fit */
    WW_LOAD_WARP_TRANSPOSE, /* a warp loads neighbouring 16-byte pieces and exchanges them */
} ww_load_algorithm;

/* The cache operator of a global load. */
typedef enum {
    WW_MODIFIER_DEFAULT,
    WW_MODIFIER_CA,
    WW_MODIFIER_CG,
    WW_MODIFIER_CS,
    WW_MODIFIER_LDG,
} ww_load_modifier;

typedef enum {
    WW_SCAN_WARP_SCANS, /* every warp scans; one barrier */
    WW_SCAN_RAKING,     /* one warp scans for the block; two barriers */
} ww_scan_algorithm;

/* How the pause between polls changes. Backoff doubles it and backon halves it. Jitter draws it
 * from zero to that value, and a jitter window from between that value and the next. */
typedef enum {
    WW_NO_DELAY,
    WW_FIXED_DELAY,
    WW_EXPONENTIAL_BACKOFF,
    WW_EXPONENTIAL_BACKOFF_JITTER,
    WW_EXPONENTIAL_BACKOFF_JITTER_WINDOW,
    WW_EXPONENTIAL_BACKON,
    WW_EXPONENTIAL_BACKON_JITTER,
    WW_EXPONENTIAL_BACKON_JITTER_WINDOW,
} ww_delay_algorithm;

#endif
