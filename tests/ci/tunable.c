/* A program for `warpwatch tune`, whose made-up times are best at ITEMS=6 and THREADS=96. Some
 * variants do not build, crash, hang, or are fast because they are wrong. UNUSED changes nothing.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#if TUNE_BASE || !defined(ITEMS)
#define ITEMS 4
#define THREADS 128
#endif

// %RANGE% ITEMS ipt 2:8:2
// %RANGE% THREADS tpb 64:128:32

#if ITEMS == 2 && THREADS == 64
#error too small a tile
#endif

int main(int argc, char **argv)
{
    int is_wrong = ITEMS == 8 && THREADS == 128;
    double time = 100 + 10 * abs(ITEMS - 6) + abs(THREADS - 96) / 4.0;
    struct timespec now;

    if (argc > 1)
        return !strcmp(argv[1], "--verify") && is_wrong;
    if (ITEMS == 2 && THREADS == 96)
        abort();
    if (ITEMS == 2 && THREADS == 128)
        pause();
    clock_gettime(CLOCK_MONOTONIC, &now);
    time *= (is_wrong ? 0.5 : 1) + (double)(now.tv_nsec / 1000 % 100) * 2e-5;
    printf("copy n=1 %f us\n", time);
    /* This one is a rate, and the best variant gains less in it. */
    printf("copy n=2 %f GB/s\n", 1e5 / (time + 100));
    return 0;
}
