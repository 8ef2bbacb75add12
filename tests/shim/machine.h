/* What a kernel that was compiled for the CPU calls in place of a GPU (fibers.c). */
#ifndef WW_TESTS_SHIM_MACHINE_H
#define WW_TESTS_SHIM_MACHINE_H

#include <stdbool.h>

/* Launches are one-dimensional, so a size has a y and z of 1. */
typedef struct {
    unsigned x, y, z;
} shim_dim;

typedef struct {
    shim_dim thread, block, block_size, grid_size;
    void *shared;
    unsigned cluster_blocks;
} shim_place;

typedef struct {
    const shim_place *(*place)(void);
    void (*barrier)(int id, unsigned threads);

    /* Waits for the whole warp, and returns every lane's value. */
    const unsigned long long *(*exchange)(unsigned long long value);

    /* Now and then stalls this block, so that others overtake it. */
    void (*stall)(void);

    /* Lets other blocks run, between polls for what they write. */
    void (*pause)(void);

    /* Ends the process with the reason, as a failed assert ends a kernel. */
    void (*refuse)(const char *reason);

    /* False for this block's shared memory and its threads' stacks. */
    bool (*is_global)(const void *pointer);

    void (*cluster_sync)(void);
    void *(*cluster_map)(void *shared, unsigned block);

    void (*bulk_load)(void *to, const void *from, unsigned bytes, unsigned long long *mbarrier);

    /* Carries out the bulk loads that count on this mbarrier. */
    void (*finish_loads)(unsigned long long *mbarrier);

    /* Lets the block's other threads run. */
    void (*yield)(void);
} shim_machine;

/* What the compiled kernel exports as shim_entry. */
typedef void shim_kernel(const shim_machine *machine, void **args);

#endif
