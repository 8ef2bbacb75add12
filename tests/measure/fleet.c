#include "tests/measure/fleet.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/timestamp.h"
#include "tests/support/nights.h"

enum {
    FIRST_NIGHT = 1735696800, /* 2025-01-01T02:00:00Z */
    DAY = 86400,
    COMMITS_A_DAY = 8,
    COMMITS_BEFORE = 2000, /* so that even the first run lists all the ancestors that it may */
    NIGHTS_AN_EVENT = 4,
    NIGHTS_TO_REVERT = 3,
    NIGHTS_A_DRIVER = 120,
    ROUNDS = 3,
    SAMPLES_A_ROUND = 20,
    TIMER_TICK_NS = 32,
    VARIANTS = 4, /* values of a benchmark's first axis */
    SIZES = 4,    /* and of its second */
};

static const struct {
    const char *name;
    double bytes_per_ns;
} gpus[] = {{"NVIDIA H100 80GB HBM3", 3000},
            {"NVIDIA H200", 4300},
            {"NVIDIA A100-SXM4-80GB", 1800},
            {"NVIDIA L40S", 750}};

static const struct {
    const char *name, *axes[3], *variants[VARIANTS], *shapes[4];
    size_t sizes;
} benchmarks[] = {
    {"rle_encode",
     {"T", "Elements", "MaxSegSize"},
     {"I8", "I16", "I32", "I64"},
     {"2", "16", "256"},
     SIZES},
    {"three_way_partition",
     {"T", "Elements", "Entropy"},
     {"I8", "I16", "I32", "I64"},
     {"1.000", "0.201"},
     SIZES},
    {"batched_copy", {"Alignment", "Bytes"}, {"1", "2", "4", "8"}, {""}, SIZES + 1},
};

typedef enum {
    DEFAULT,
    LOOKBACK,
    LOOKAHEAD,
    CUB,
    COPY,
    POLICIES
} policy;

static const struct {
    const char *name;
    ww_role role;
    double launch_ns, share_of_peak;
} policies[POLICIES] = {{"default"},
                        {"lookback", WW_ROLE_CANDIDATE, 6000, 0.78},
                        {"lookahead", WW_ROLE_CANDIDATE, 7500, 0.92},
                        {"cub", WW_ROLE_PEER, 8500, 0.55},
                        {"copy", WW_ROLE_CEILING, 4000, 1}};

typedef struct {
    size_t gpu, benchmark, variant, size, shape;
    policy policy;
} series;

/* What the events so far have made of an algorithm. */
typedef struct {
    double factor;
    int retunings, edits;
    bool broken;
} fate;

static ww_random seeded(uint64_t purpose, uint64_t number)
{
    ww_random random = {purpose << 48 ^ number};

    random.state = ww_random_bits(&random);
    return random;
}

static char *sha_of(int commit)
{
    ww_random random = seeded(1, (uint64_t)commit);
    uint64_t a = ww_random_bits(&random), b = ww_random_bits(&random);

    return ww_format("%016" PRIx64 "%016" PRIx64 "%08" PRIx64, a, b, ww_random_bits(&random) >> 32);
}

/* An event concerns one algorithm for one variant of one benchmark, on one GPU or on all. */
static void apply_event(int event, int night, const series *of, policy algorithm, fate *so_far)
{
    ww_random random = seeded(2, (uint64_t)event);
    size_t benchmark = ww_random_below(&random, WW_COUNT(benchmarks));
    size_t variant = ww_random_below(&random, VARIANTS);
    size_t gpu = ww_random_below(&random, 2 * WW_COUNT(gpus));
    policy hit = LOOKBACK + (policy)ww_random_below(&random, 2);
    double kind = ww_random_fraction(&random), size = 0.03 + 0.12 * ww_random_fraction(&random);
    bool breaks = kind < 0.1, reverted = ww_random_below(&random, 2) || breaks;

    if (benchmark != of->benchmark || variant != of->variant || hit != algorithm ||
        (gpu < WW_COUNT(gpus) && gpu != of->gpu) ||
        (reverted && night >= event * NIGHTS_AN_EVENT + NIGHTS_TO_REVERT))
        return;
    so_far->broken |= breaks;
    so_far->factor *= kind < 0.75 ? 1 + size : 1 - size / 2;
    ++*(gpu < WW_COUNT(gpus) ? &so_far->retunings : &so_far->edits);
}

static json_t *make_params(policy algorithm, int retunings)
{
    if (algorithm == LOOKAHEAD)
        return json_pack("{sss{sisisi}}", "algorithm", "lookahead", "lookahead",
                         "threads_per_block", 256, "items_per_thread", 32 - retunings, "stages", 3);
    if (algorithm != LOOKBACK)
        return NULL;
    return json_pack("{sss{sisisssssss{sssisi}}}", "algorithm", "lookback", "lookback",
                     "threads_per_block", 256, "items_per_thread", 14 + retunings, "load_algorithm",
                     "direct", "load_modifier", "ca", "scan_algorithm", "warp_scans",
                     "lookback_delay", "algorithm", "fixed_delay", "ns", 350, "l2_write_latency",
                     450);
}

/* Short kernels are noisier, and one sample in twenty is disturbed. */
static void make_samples(double ns, ww_random *random, ww_result *result)
{
    double noise = 0.001 + 0.004 * 8000 / (8000 + ns),
           level = ns * exp(noise * normal_noise(random));

    for (int round = 0; round < ROUNDS; round++) {
        double of_round = level * exp(noise / 2 * normal_noise(random));

        *WW_PUSH(&result->round_sizes) = SAMPLES_A_ROUND;
        for (int i = 0; i < SAMPLES_A_ROUND; i++) {
            double spread = ww_random_below(random, 20) ? 4 * noise : 40 * noise;
            double sample = of_round * (1 + spread * ww_random_fraction(random));

            *WW_PUSH(&result->samples_ns) = TIMER_TICK_NS * rint(sample / TIMER_TICK_NS);
        }
    }
}

static json_t *make_axes(const series *of, int64_t items)
{
    const char *const *names = benchmarks[of->benchmark].axes;
    json_t *axes = json_pack("{ssso}", names[0], benchmarks[of->benchmark].variants[of->variant],
                             names[1], json_sprintf("%" PRId64, items));

    if (names[2])
        json_object_set_new(axes, names[2],
                            json_string(benchmarks[of->benchmark].shapes[of->shape]));
    return axes;
}

static ww_result make_result(int night, const series *of, ww_random *random)
{
    int64_t items = 1LL << (28 - 4 * (benchmarks[of->benchmark].sizes - 1 - of->size));
    policy algorithm = of->policy ? of->policy : items > 1 << 20 ? LOOKAHEAD : LOOKBACK;
    fate so_far = {1};

    for (int event = 1; event * NIGHTS_AN_EVENT <= night; event++)
        apply_event(event, night, of, algorithm, &so_far);
    ww_random code =
        seeded(3 + algorithm, of->benchmark << 32 | of->variant << 16 | (size_t)so_far.edits);
    uint64_t code_hash = ww_random_bits(&code);
    ww_result result = {
        .benchmark = ww_strdup(benchmarks[of->benchmark].name),
        .axes = make_axes(of, items),
        .policy = ww_strdup(policies[of->policy].name),
        .policy_params = make_params(algorithm, so_far.retunings),
        .role = policies[of->policy].role,
        .code_hash = ww_format("%016" PRIx64 "%016" PRIx64, code_hash, ~code_hash),
        .status = so_far.broken ? WW_STATUS_WRONG : WW_STATUS_OK,
        .message = so_far.broken ? ww_strdup("item 4096 differs from the reference") : NULL,
        .bytes = (items << of->variant) + (items << of->variant) / (1 + 2 * (int64_t)of->shape),
        .items = items,
        .sm_clock_mhz = 1980,
        .stop_reason = ww_strdup("stdrel"),
    };
    double rate = gpus[of->gpu].bytes_per_ns * policies[algorithm].share_of_peak;

    if (!so_far.broken)
        make_samples(so_far.factor * (policies[algorithm].launch_ns + (double)result.bytes / rate),
                     random, &result);
    return result;
}

static void make_results(int night, series of, ww_run *run)
{
    ww_random random = seeded(16 + of.gpu, (uint64_t)night << 8 | of.benchmark);

    for (of.variant = 0; of.variant < VARIANTS; of.variant++)
        for (of.size = 0; of.size < benchmarks[of.benchmark].sizes; of.size++)
            for (of.shape = 0; benchmarks[of.benchmark].shapes[of.shape]; of.shape++)
                for (of.policy = 0; of.policy < POLICIES; of.policy++)
                    *WW_PUSH(&run->results) = make_result(night, &of, &random);
}

static ww_commit make_commit(int night)
{
    int number = COMMITS_BEFORE + night * COMMITS_A_DAY;
    ww_commit commit = {sha_of(number), ww_strdup("main"),
                        ww_timestamp_format(FIRST_NIGHT + (time_t)night * DAY - DAY / 4),
                        ww_format("Merge pull request #%d", number)};

    for (int back = 1; back <= WW_MAX_ANCESTORS; back++)
        *WW_PUSH(&commit.ancestors) = sha_of(number - back);
    return commit;
}

void make_fleet_night(int night, ww_runs *runs)
{
    for (size_t gpu = 0; gpu < WW_COUNT(gpus); gpu++) {
        ww_run *run = WW_PUSH(runs);
        ww_random id = seeded(32 + gpu, (uint64_t)night);

        run->id = ww_format("%016" PRIx64 "%016x", ww_random_bits(&id), night);
        run->started_at = ww_timestamp_format(FIRST_NIGHT + (time_t)night * DAY + (time_t)gpu);
        run->commit = make_commit(night);
        run->device.name = ww_strdup(gpus[gpu].name);
        run->device.kind = ww_strdup("gpu");
        run->device.uuid = ww_format("GPU-%08zx-0000-4000-8000-000000000000", gpu + 1);
        run->device.driver = ww_format("%d.82.07", 560 + 5 * (night / NIGHTS_A_DRIVER));
        run->environment = json_pack("{ssss}", "toolkit", "13.0", "cccl", "3.2.0");
        for (size_t benchmark = 0; benchmark < WW_COUNT(benchmarks); benchmark++)
            make_results(night, (series){gpu, benchmark}, run);
    }
}
