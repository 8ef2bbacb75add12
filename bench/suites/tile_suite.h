/* What the suites of the algorithms that pass once over an array share. */
#ifndef WW_BENCH_SUITES_TILE_SUITE_H
#define WW_BENCH_SUITES_TILE_SUITE_H

#include <warpwatch/operator.h>

#include "helpers.h"
#include "suites.h"
#include "tile_input.h"

/* A member of the algorithm's args that points to `count` elements in device memory. */
typedef struct {
    void **member;
    size_t element_size;
    uint64_t count;
    bool is_output;
    uint64_t written; /* the elements of an output that the algorithm must write */
} suite_array;

/* In a suite's data, after the args. */
typedef struct {
    suite_array at[6];
    size_t count;
} suite_arrays;

/* Reads the axes T and Elements, and tells the harness of them. */
int begin_state(ww_state *state, ww_type *type, uint64_t *items, ww_err *err);

/* Each allocates an array, and sets the member of the args. An output has space for `count`
 * elements, of which the algorithm must write the first `written`. */
int add_input(ww_state *state, suite_arrays *arrays, const char *name, const void *member,
              ww_type type, uint64_t count, ww_err *err);
int add_output(ww_state *state, suite_arrays *arrays, const char *name, void *member, ww_type type,
               uint64_t count, uint64_t written, ww_err *err);
int add_count(ww_state *state, suite_arrays *arrays, const char *name, uint64_t **member,
              uint64_t elements, ww_err *err);

/* Inputs with contents: runs by the axis MaxSegSize, and random values. */
int add_keys(ww_state *state, suite_arrays *arrays, const void **member, ww_type type,
             uint64_t items, input_counts *counts, ww_err *err);
int add_values(ww_state *state, suite_arrays *arrays, const char *name, const void **member,
               ww_type type, uint64_t items, ww_err *err);

/* Fills the recipe's items with runs, or else with items, of which its percentage is chosen. */
int fill_chosen(ww_state *state, tile_recipe recipe, bool as_runs, input_counts *counts,
                ww_err *err);

/* Tells the harness the bytes: those of the inputs, and the written ones. Call it before add_count.
 */
void count_bytes(ww_state *state, const suite_arrays *arrays);

/* The position of the axis's value among `names`, which end with NULL; -1 skips the state. */
int choice_on_axis(ww_state *state, const char *axis, const char *const *names, ww_err *err);
int operator_on_axis(ww_state *state, ww_operator *op, ww_err *err);

/* `copy` is a copy of `args`. The first gives it arrays in host memory, with the inputs' contents.
 * The second expects of the device what the reference then wrote there. */
int mirror_arrays(ww_state *state, const suite_arrays *arrays, const void *args, void *copy,
                  ww_err *err);
int expect_arrays(ww_state *state, const suite_arrays *arrays, const void *args, const void *copy,
                  ww_err *err);

/* clang-format off */
#define ELEMENTS_AXIS {"Elements", WW_AXIS_POW2, "[16:28:4]", "[16,20]"}
#define INTEGERS_AXIS {"T", WW_AXIS_TYPE, "[I8,I16,I32,I64]", "I32"}
#define RUNS_AXIS {"MaxSegSize", WW_AXIS_INT, "[2,16,256]", "16"}
#define OPERATOR_AXIS {"Operator", WW_AXIS_STRING, "sum"}
#define EXCLUSIVE_AXIS {"Exclusive", WW_AXIS_INT, "1"}
/* clang-format on */

/* Defines the type of the data that `set_up` gets. */
#define TILE_SUITE_DATA(name)                                                                      \
    typedef struct {                                                                               \
        ww_##name##_args args;                                                                     \
        suite_arrays arrays;                                                                       \
    } suite_data

/* The usual `reference` hook. */
#define TILE_REFERENCE(name)                                                                       \
    static int reference(ww_state *state, void *data, ww_err *err)                                 \
    {                                                                                              \
        const suite_data *own = data;                                                              \
        ww_##name##_args right = own->args;                                                        \
                                                                                                   \
        if (mirror_arrays(state, &own->arrays, &own->args, &right, err) ||                         \
            ww_##name##_reference(&right, err))                                                    \
            return -1;                                                                             \
        return expect_arrays(state, &own->arrays, &own->args, &right, err);                        \
    }

/* Defines NAME_benchmark, from the suite's `axes`, `set_up` and `reference`. */
#define TILE_SUITE(algorithm, what)                                                                \
    ALGORITHM_HOOKS(ww_##algorithm);                                                               \
    const ww_benchmark algorithm##_benchmark = {                                                   \
        .name = #algorithm,                                                                        \
        .description = (what),                                                                     \
        .axes = axes,                                                                              \
        .policies = policies,                                                                      \
        .policy_type = &ww_##algorithm##_policy_type,                                              \
        .data_size = sizeof(suite_data),                                                           \
        .policy_data_size = sizeof(ww_##algorithm##_args),                                         \
        .set_up = set_up,                                                                          \
        .prepare = prepare,                                                                        \
        .reference = reference,                                                                    \
        .launch = launch,                                                                          \
    }

#endif
