/* The batched_copy suites. Their axes, input and byte count follow CCCL's benchmark, so figures
 * compare. */
#include <pthread.h>

#include <warpwatch/batched_copy.h>

#include "copy_input.h"
#include "helpers.h"
#include "suites.h"

static const char input_source[] = {
#include "copy_input.h.inc"
};

enum {
    SLICES = 16
};

typedef struct {
    ww_batched_copy_args args;
    char *source, *destination;
    size_t bytes; /* of all buffers */
} problem;

static copy_recipe recipe_for(uint64_t bytes, uint64_t least, uint64_t most, uint64_t spacing)
{
    copy_recipe recipe = {least, most, .pairs = bytes / (least + most), .spacing = spacing};
    uint64_t left = bytes % (least + most), last = drawn_size(recipe, recipe.pairs);

    if (left > most && last < left - most) /* or the other would be too large */
        last = left - most;
    recipe.last_sizes[0] = last && last < left ? last : left;
    recipe.last_sizes[1] = left - recipe.last_sizes[0];
    recipe.buffers = spacing * (2 * recipe.pairs + (left != 0) + (recipe.last_sizes[1] != 0));
    recipe.size_bytes = most > UINT32_MAX ? sizeof(uint64_t) : sizeof(uint32_t);
    return recipe;
}

/* Returns the array of pointers to buffers that fill `payload`. */
static void *pack(ww_state *state, copy_recipe recipe, const char *name, char *payload,
                  uint64_t shuffle, ww_err *err)
{
    uint64_t chunks = recipe.buffers / CHUNK_BUFFERS + 1, *offsets;
    size_t bytes = chunks * sizeof *offsets;

    recipe.payload = payload;
    recipe.shuffle = shuffle;
    if (!(recipe.pointers =
              ww_state_input(state, name, NULL, recipe.buffers * sizeof(void *), err)) ||
        !(recipe.chunk_offsets = ww_state_input(state, "offsets", NULL, bytes, err)) ||
        generate(state, GENERATOR_OF(input_source, measure_chunk), &recipe, chunks, err) ||
        !(offsets = downloaded(state, recipe.chunk_offsets, bytes, err)))
        return NULL;
    for (uint64_t chunk = 0, before = 0; chunk < chunks; chunk++) {
        before += offsets[chunk];
        offsets[chunk] = before - offsets[chunk];
    }
    if (ww_device_upload(ww_state_device(state), recipe.chunk_offsets, offsets, bytes, err) ||
        generate(state, GENERATOR_OF(input_source, place_chunk), &recipe, chunks, err))
        return NULL;
    return recipe.pointers;
}

static int make_problem(ww_state *state, problem *p, int64_t most, int64_t percent, bool shuffles,
                        uint64_t spacing, ww_err *err)
{
    int64_t bytes = ww_state_int(state, "Elements");
    ww_batched_copy_args *args = &p->args;

    if (bytes < 0 || bytes > (int64_t)1 << 42)
        return WW_SKIP(err, "Elements must be from 0 to 2^42");
    if (most < 1 || most > (int64_t)1 << 42 || percent < 0 || percent > 100)
        return WW_SKIP(
            err, "MaxBufferSize must be from 1 to 2^42, and MinBufferSizeRatio from 0 to 100");
    copy_recipe recipe =
        recipe_for((uint64_t)bytes, (uint64_t)(most * percent / 100), (uint64_t)most, spacing);
    uint64_t words = (uint64_t)bytes / sizeof words + 1;

    if (recipe.buffers > 1ULL << 31) /* the algorithm would refuse too, but only after the set-up */
        return WW_SKIP(err, "these sizes make %llu buffers, and the limit is 2^31",
                       (unsigned long long)recipe.buffers);
    p->bytes = (size_t)bytes;
    *args = (ww_batched_copy_args){most > UINT32_MAX ? WW_U64 : WW_U32, recipe.buffers};
    if (!(p->source = recipe.payload =
              ww_state_input(state, "source", NULL, words * sizeof words, err)) ||
        !(p->destination = ww_state_output(state, "destination", p->bytes, err)) ||
        !(args->sizes = recipe.sizes =
              ww_state_input(state, "sizes", NULL, recipe.buffers * recipe.size_bytes, err)) ||
        generate(state, GENERATOR_OF(input_source, fill_word), &recipe, words, err) ||
        generate(state, GENERATOR_OF(input_source, put_size), &recipe, recipe.buffers, err) ||
        !(args->sources = pack(state, recipe, "sources", p->source, shuffles ? 1 : 0, err)) ||
        !(args->destinations =
              pack(state, recipe, "destinations", p->destination, shuffles ? 2 : 0, err)))
        return -1;
    ww_state_set_type(state, args->size_type);
    ww_state_set_items(state, args->buffers);
    ww_state_set_bytes(state,
                       2 * p->bytes + args->buffers * (2 * sizeof(void *) + recipe.size_bytes));
    record_host_compiler(state);
    return 0;
}

static int set_up_uniform(ww_state *state, void *data, ww_err *err)
{
    return make_problem(state, data, ww_state_int(state, "MaxBufferSize"),
                        ww_state_int(state, "MinBufferSizeRatio"),
                        ww_state_int(state, "Randomize") != 0, 1, err);
}

static int set_up_large(ww_state *state, void *data, ww_err *err)
{
    int64_t bytes = ww_state_int(state, "Elements");

    return make_problem(state, data, bytes ? bytes : 1, 99, false, 1, err);
}

static int set_up_sparse(ww_state *state, void *data, ww_err *err)
{
    int64_t spacing = ww_state_int(state, "OneIn");

    if (spacing < 1 || spacing > 1 << 16)
        return WW_SKIP(err, "OneIn must be from 1 to 2^16");
    return make_problem(state, data, ww_state_int(state, "MaxBufferSize"), 0, false,
                        (uint64_t)spacing, err);
}

/* Some of the buffers, whose pointers still lead to the device's payloads. */
typedef struct {
    const problem *whole;
    ww_batched_copy_args args;
    char *source, *destination; /* the host's copies of those */
    pthread_t thread;
    bool has_thread;
    int status;
    ww_err err;
} slice;

static void *copy_slice(void *untyped)
{
    slice *own = untyped;
    char **sources = (char **)own->args.sources, **destinations = (char **)own->args.destinations;

    for (uint64_t i = 0; i < own->args.buffers; i++) {
        sources[i] = own->source + (sources[i] - own->whole->source);
        destinations[i] = own->destination + (destinations[i] - own->whole->destination);
    }
    own->status = ww_batched_copy_reference(&own->args, &own->err);
    return NULL;
}

/* A hundred million shuffled buffers are as many cache misses, so threads share the reference. */
static int copy_in_slices(const slice *all, ww_err *err)
{
    slice slices[SLICES];
    int status = 0;

    for (uint64_t i = 0; i < SLICES; i++) {
        uint64_t first = all->args.buffers * i / SLICES;
        slice *one = &slices[i];

        *one = *all;
        one->args.buffers = all->args.buffers * (i + 1) / SLICES - first;
        one->args.sources += first;
        one->args.destinations += first;
        one->args.sizes = (const char *)all->args.sizes + first * ww_type_size(all->args.size_type);
        one->has_thread = !pthread_create(&one->thread, NULL, copy_slice, one);
    }
    for (slice *one = slices; one < slices + SLICES; one++) {
        if (one->has_thread)
            pthread_join(one->thread, NULL);
        else
            copy_slice(one);
        if (one->status && !status++)
            *err = one->err;
    }
    return status ? -1 : 0;
}

static int reference(ww_state *state, void *data, ww_err *err)
{
    const problem *p = data;
    size_t pointer_bytes = p->args.buffers * sizeof(void *);
    slice all = {p, p->args};

    if (!(all.source = downloaded(state, p->source, p->bytes, err)) ||
        !(all.destination = ww_state_temporary(state, p->bytes, err)) ||
        !(all.args.sizes = downloaded(state, p->args.sizes,
                                      p->args.buffers * ww_type_size(p->args.size_type), err)) ||
        !(all.args.sources = downloaded(state, p->args.sources, pointer_bytes, err)) ||
        !(all.args.destinations = downloaded(state, p->args.destinations, pointer_bytes, err)) ||
        copy_in_slices(&all, err))
        return -1;
    return ww_state_expect(state, p->destination, all.destination, p->bytes, 1, err);
}

ALGORITHM_HOOKS(ww_batched_copy);

static const ww_axis uniform_axes[] = {
    {"Elements", WW_AXIS_POW2, "[25:29:2]", "22"},
    {"MaxBufferSize", WW_AXIS_INT, "[8,64,256,1024,65536]", "[64,65536]"},
    {"MinBufferSizeRatio", WW_AXIS_INT, "[1,99]", "1"},
    {"Randomize", WW_AXIS_INT, "[0,1]"},
    {0},
};

static const ww_axis large_axes[] = {{"Elements", WW_AXIS_POW2, "[28,29]", "24"}, {0}};

static const ww_axis sparse_axes[] = {
    {"Elements", WW_AXIS_POW2, "27", "20"},
    {"MaxBufferSize", WW_AXIS_INT, "[256,4000,16000]", "4000"},
    {"OneIn", WW_AXIS_INT, "20"},
    {0},
};

/* Small buffers cost by their number, and the more so when each is a cache miss. */
static double uniform_launch_ns(ww_state *state)
{
    double bytes = (double)ww_state_int(state, "Elements");
    double mean_size = (double)ww_state_int(state, "MaxBufferSize") *
                       (100 + (double)ww_state_int(state, "MinBufferSizeRatio")) / 200;

    return bytes / 1800 + bytes / mean_size / (ww_state_int(state, "Randomize") ? 30 : 100);
}

#define COMMON_MEMBERS                                                                             \
    .policies = policies, .policy_type = &ww_batched_copy_policy_type,                             \
    .data_size = sizeof(problem), .policy_data_size = sizeof(ww_batched_copy_args),                \
    .prepare = prepare, .reference = reference, .launch = launch

const ww_benchmark batched_copy_benchmark = {
    .name = "batched_copy",
    .description = "Elements bytes in buffers of uniform size, packed in order or shuffled",
    .axes = uniform_axes,
    .set_up = set_up_uniform,
    .launch_ns = uniform_launch_ns,
    COMMON_MEMBERS,
};

const ww_benchmark batched_copy_large_benchmark = {
    .name = "batched_copy_large",
    .description = "one buffer with 99 to 100% of Elements bytes, and one with the rest",
    .axes = large_axes,
    .set_up = set_up_large,
    COMMON_MEMBERS,
};

const ww_benchmark batched_copy_sparse_benchmark = {
    .name = "batched_copy_sparse",
    .description = "Elements bytes in one of each OneIn buffers, with the others empty",
    .axes = sparse_axes,
    .set_up = set_up_sparse,
    COMMON_MEMBERS,
};
