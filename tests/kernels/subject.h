/* An algorithm under test, and the checks that every one gets on every kind of device. */
#ifndef WW_TESTS_KERNELS_SUBJECT_H
#define WW_TESTS_KERNELS_SUBJECT_H

#include <warpwatch/batched_copy.h>

#include "tests/kernels/bed.h"

/* Everything that makes a kernel. */
typedef struct {
    ww_type type;
    unsigned options; /* a number that the algorithm's cases read their way; 0 is as in its suite */
    union {
        ww_tile_policy tile;
        ww_batched_copy_policy copy;
        int any[64];
    } policy;
} variant;

typedef struct {
    const ww_policy_type *policy_type;
    ww_type first_type;
    int types; /* how many, from that one on */

    /* The bytes that a block works on at once, by which random policies are kept small. */
    size_t (*block_bytes)(const variant *tried);

    int (*prepare)(ww_device *device, const variant *tried, ww_err *err);
    void (*check_edges)(ww_device *device, const variant *tried, ww_random *random);

    /* An input of any shape that fills from half as many blocks to that many. */
    void (*check_random)(ww_device *device, const variant *tried, int most_blocks, int launches,
                         ww_random *random);
} subject;

/* What the selector picks for that many items. */
variant shipped_variant(const subject *algorithm, ww_device *device, ww_type type,
                        ww_algorithm wanted, uint64_t items);

/* Draws every field from its range. Consecutive numbers take the types in turn. */
variant random_variant(const subject *algorithm, int number, ww_algorithm wanted,
                       size_t most_block_bytes, ww_random *random);

/* Compiles them in parallel, which is quicker than one by one on first use. */
void compile_variants(const subject *algorithm, ww_device *device, const variant *variants,
                      size_t count);

/* "TEXT; I32, options 0, {...}", for the caller to free. Frees the text. */
char *describe_case(const subject *algorithm, const variant *tried, char *text);

typedef struct {
    int policies;
    size_t most_block_bytes;
    int most_blocks;
    uint64_t seed;
} random_trials;

/* Checks the edges and random inputs under random variants. */
void check_random_policies(const subject *algorithm, ww_device *device, ww_algorithm wanted,
                           random_trials trials);

typedef struct {
    uint64_t items; /* that the selector is asked about */
    int types;      /* how many of the algorithm's, from its first; 0 for all */
    int most_blocks, launches;
    bool has_edges;
} shipped_trials;

/* Checks the shipped tuning of each algorithm that the device can run. */
void check_shipped(const subject *algorithm, ww_device *device, shipped_trials trials);

/* Random policies of both algorithms, on one host thread and on several. */
void check_on_host(const subject *algorithm, size_t most_block_bytes, int most_blocks);
ww_device *open_host(int threads);

bool can_run(const subject *algorithm, const ww_device *device, ww_algorithm wanted);

/* `block_bytes` for an algorithm with a ww_tile_policy. */
size_t tile_bytes(const variant *tried);

/* The next item of an input: often special, or only one bit away from the last, which is the
 * hardest case for code that compares packed items. */
void next_item(ww_type type, uint64_t *item, ww_random *random);

#endif
