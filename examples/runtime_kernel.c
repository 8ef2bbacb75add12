/* A kernel compiled at run time, with the type axis as a typedef and the policy as constants.
 * Try: --policy default,unroll=2 --policy default,threads=1024, or --tune copy.json */
#include <warpwatch/bench.h>

static const char source[] =
    "extern \"C\" __global__ void copy(T *to, const T *from, int64_t count) {\n"
    "    int64_t first = (int64_t)blockIdx.x * ww_policy::threads * ww_policy::unroll;\n"
    "    T items[ww_policy::unroll];\n"
    "    for (int i = 0; i < ww_policy::unroll; i++)\n"
    "        if (int64_t at = first + i * ww_policy::threads + threadIdx.x; at < count)\n"
    "            items[i] = from[at];\n"
    "    for (int i = 0; i < ww_policy::unroll; i++)\n"
    "        if (int64_t at = first + i * ww_policy::threads + threadIdx.x; at < count)\n"
    "            to[at] = items[i];\n"
    "}\n";

typedef struct {
    int threads, unroll;
} policy;

static const ww_policy_field fields[] = {
    {WW_FIELD(policy, threads), 32, 1024, 32},
    {WW_FIELD(policy, unroll), 1, 32},
    {0},
};
static const ww_policy_type policy_type = {"copy", sizeof(policy), fields};

typedef struct {
    void *to, *from;
    int64_t count;
} problem;

static int set_up(ww_state *state, void *data, ww_err *err)
{
    problem *p = data;
    size_t size = ww_type_size(ww_state_type(state, "T"));

    p->count = ww_state_int(state, "Elements");
    unsigned char *items = ww_state_temporary(state, p->count * size, err);
    if (!items)
        return -1;
    for (size_t i = 0; i < p->count * size; i++)
        items[i] = i % 61;
    if (!(p->from = ww_state_input(state, "from", items, p->count * size, err)) ||
        !(p->to = ww_state_output(state, "to", p->count * size, err)))
        return -1;
    ww_state_set_items(state, p->count);
    ww_state_set_bytes(state, 2 * p->count * size);
    return ww_state_expect(state, p->to, items, p->count, size, err);
}

static int prepare(ww_state *state, void *data, ww_err *err)
{
    const ww_kernel **kernel = ww_state_policy_data(state);

    *kernel = ww_state_kernel(state, source, "copy", err);
    return *kernel ? 0 : -1;
}

static int launch(ww_state *state, void *data, ww_err *err)
{
    problem *p = data;
    const policy *chosen = ww_state_policy(state);
    const ww_kernel **kernel = ww_state_policy_data(state);
    ww_launch shape = {.grid = {p->count / (chosen->threads * chosen->unroll) + 1},
                       .block = {chosen->threads},
                       .args = (void *[]){&p->to, &p->from, &p->count}};

    return ww_device_launch(ww_state_device(state), *kernel, &shape, err);
}

static const ww_axis axes[] = {
    {"T", WW_AXIS_TYPE, "[I8,F32]"},
    {"Elements", WW_AXIS_POW2, "[20,24]"},
    {0},
};

static const ww_bench_policy policies[] = {
    {"default", "threads=256,unroll=1"},
    {"unrolled", "unroll=8"},
    WW_COPY_CEILING,
    {0},
};

static const ww_benchmark benchmark = {
    .name = "copy",
    .runs_on = WW_ON_GPU,
    .axes = axes,
    .policies = policies,
    .policy_type = &policy_type,
    .data_size = sizeof(problem),
    .policy_data_size = sizeof(ww_kernel *),
    .set_up = set_up,
    .prepare = prepare,
    .launch = launch,
};

int main(int argc, char **argv)
{
    return ww_bench_main(&benchmark, 1, argc, argv);
}
