/* Run-time compilation, which needs NVRTC but no GPU. */
#include "tests/support/sandbox.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/text.h"
#include "kernels/runtime/cubin.h"
#include "kernels/runtime/kernel_cache.h"
#include "kernels/runtime/thread_pool.h"
#include "kernels/runtime/tunings.h"
#include "tests/kernels/rle_cases.h"
#include "tests/shim/shim_device.h"

#define KERNEL(body) "extern \"C\" __global__ void k(int *p) { " body " }\n"

/* Compiles for the GPU that the device stands for, with a check that the shared memory fits it. */
static int compile_only(ww_device *device, ww_kernel *kernel, ww_err *err)
{
    char *source =
        ww_format("%sstatic_assert(sizeof(ww_protocol<rle_work>::shared_type) <= %zu);\n",
                  kernel->source, device->info.shared_bytes);
    ww_buf cubin = {0};
    int rc = ww_nvrtc_compile(source, device->info.compute_capability, &cubin, err) ||
             ww_cubin_hash(&cubin, kernel->entry, &kernel->code_hash, err);

    ww_buf_free(&cubin);
    free(source);
    return rc ? -1 : 0;
}

static ww_device *open_compiler(int compute_capability)
{
    static ww_device_ops ops;
    ww_device *device = shim_open(compute_capability, 1);

    ops = *device->ops;
    ops.load = compile_only;
    device->ops = &ops;
    return device;
}

/* Returns how many different kernels they make. */
static size_t compile_all(ww_device *device, const rle_variant *variants, size_t count)
{
    ww_strings hashes = {0};
    char hash[WW_HASH_TEXT_SIZE];

    rle_compile(device, variants, count);
    for (const ww_kernel *kernel = device->kernels; kernel; kernel = kernel->next) {
        if (kernel->status == WW_KERNEL_FAILED && kernel->error.kind == WW_ERR_UNSUPPORTED)
            skip(); /* an older NVRTC */
        assert_ok(kernel->status != WW_KERNEL_LOADED, &kernel->error);
        ww_hash_text(&kernel->code_hash, hash);
        if (!ww_strings_contain(&hashes, hash))
            ww_strings_add(&hashes, hash);
    }
    count = hashes.count;
    ww_strings_free(&hashes);
    ww_device_close(device);
    return count;
}

TEST(the_shipped_tunings_compile_for_every_architecture_and_fit_it)
{
    static const int architectures[] = {75, 80, 86, 89, 90, 100, 120};
    ww_err err;
    const ww_tunings *shipped = ww_shipped_tunings(&err);

    assert_ok(!shipped, &err);
    for (size_t a = 0; a < WW_COUNT(architectures); a++) {
        ww_device *device = open_compiler(architectures[a]);
        struct {
            rle_variant *at;
            size_t count;
        } variants = {0};

        for (size_t row = 0; row < shipped->count; row++) /* for its size class */
            for (int type = 0; type < WW_TYPE_COUNT; type++)
                for (int algorithm = 0; algorithm < (architectures[a] >= 90 ? 2 : 1); algorithm++)
                    *WW_PUSH(&variants) =
                        rle_shipped_variant(device, type, algorithm, shipped->at[row].max_items);
        assert_in_range(compile_all(device, variants.at, variants.count), 6, 100);
        free(variants.at);
    }
}

static void assert_each_changes_the_code(ww_rle_policy base, const char *const *overrides,
                                         size_t count)
{
    rle_variant variants[32];
    ww_err err;

    for (size_t i = 0; i <= count; i++) {
        variants[i] = (rle_variant){WW_I32, WW_U32, base};
        if (i < count)
            assert_ok(ww_policy_override(&ww_rle_encode_policy_type, overrides[i],
                                         &variants[i].policy, &err),
                      &err);
    }
    assert_int_equal(compile_all(open_compiler(90), variants, count + 1), count + 1);
}

TEST(every_field_changes_the_machine_code)
{
    static const char *const lookback[] = {
        "threads_per_block=64",
        "items_per_thread=4",
        "load_algorithm=vectorize",
        "load_algorithm=warp_transpose",
        "load_modifier=ca",
        "load_modifier=cg",
        "load_modifier=cs",
        "load_modifier=ldg",
        "scan_algorithm=raking",
        "lookback_delay.ns=10",
        "lookback_delay.l2_write_latency=10",
        "lookback_delay.algorithm=no_delay",
        "lookback_delay.algorithm=exponential_backoff",
        "lookback_delay.algorithm=exponential_backoff_jitter",
        "lookback_delay.algorithm=exponential_backoff_jitter_window",
        "lookback_delay.algorithm=exponential_backon",
        "lookback_delay.algorithm=exponential_backon_jitter",
        "lookback_delay.algorithm=exponential_backon_jitter_window"};
    static const char *const lookahead[] = {
        "threads_per_block=64", "items_per_thread=4", "stages=4",
        "tiles_ahead=2",        "blocks_per_sm=2",    "poll_ns=100"};

    assert_each_changes_the_code(
        (ww_rle_policy){WW_LOOKBACK,
                        .lookback = {128, 8, .lookback_delay = {WW_FIXED_DELAY, 350, 450}}},
        lookback, WW_COUNT(lookback));
    assert_each_changes_the_code((ww_rle_policy){WW_LOOKAHEAD, .lookahead = {160, 8, 3, 1, 1}},
                                 lookahead, WW_COUNT(lookahead));
}

static bool same_code(const char *a, const char *b)
{
    const char *sources[] = {a, b};
    ww_hash hashes[2] = {0};
    ww_err err;

    for (int i = 0; i < 2; i++) {
        ww_buf cubin = {0};

        assert_ok(ww_nvrtc_compile(sources[i], 80, &cubin, &err) ||
                      ww_cubin_hash(&cubin, "k", &hashes[i], &err),
                  &err);
        ww_buf_free(&cubin);
    }
    return hashes[0].state == hashes[1].state;
}

TEST(the_code_hash_follows_the_code_and_nothing_else)
{
    assert_true(
        same_code(KERNEL("assert(p); *p = 1;"),
                  "// a comment\n#line 70 \"/another/path.cu\"\n" KERNEL("assert(p);\n*p = 1;")));
    assert_true(same_code(KERNEL("*p = 1;"),
                          KERNEL("*p = 1;") "__global__ void other(int *p) { *p = 5; }"));
    assert_false(same_code(KERNEL("*p = 1;"), KERNEL("*p = 2;")));
    assert_false(same_code("__constant__ int c[] = {1, 2};" KERNEL("*p = c[*p];"),
                           "__constant__ int c[] = {1, 3};" KERNEL("*p = c[*p];")));
}

TEST(a_mistake_in_the_source_shows_the_compilers_words)
{
    ww_buf cubin = {0};
    ww_err err;

    assert_int_equal(ww_nvrtc_compile(KERNEL("*p = missing;"), 80, &cubin, &err), -1);
    assert_int_equal(err.kind, WW_ERR_FAILED);
    assert_contains(err.message, "identifier \"missing\" is undefined");
}

static void fetch_cubin(void *cubins, int thread, int threads)
{
    ww_err err;

    (void)threads;
    ww_cached_cubin(KERNEL("*p = 1;"), 80, (ww_buf *)cubins + thread, &err);
}

/* The cache holds the cubin, and after it a checksum. */
static void rewrite_entry(const char *text, bool with_checksum)
{
    glob_t entries;
    ww_hash checksum = {0};

    assert_int_equal(glob("cache/*", 0, NULL, &entries), 0);
    assert_int_equal(entries.gl_pathc, 1);
    FILE *file = fopen(entries.gl_pathv[0], "wb");
    ww_hash_add(&checksum, text, strlen(text));
    fputs(text, file);
    fwrite(&checksum, sizeof checksum, with_checksum, file);
    fclose(file);
    globfree(&entries);
}

TEST(the_cache_serves_concurrent_jobs_and_survives_damage)
{
    ww_buf cubins[7] = {0};
    ww_err err;
    ww_pool *pool = ww_pool_start(4, &err);

    setenv("WARPWATCH_CACHE", "cache", 1);
    ww_pool_run(pool, 4, fetch_cubin, cubins);
    ww_pool_stop(pool);
    rewrite_entry("an entry that was cut short on its way to the disk", false);
    fetch_cubin(cubins, 4, 0);
    rewrite_entry("from the cache", true);
    fetch_cubin(cubins, 6, 0);
    write_file("not-a-folder", "");
    setenv("WARPWATCH_CACHE", "not-a-folder/cache", 1);
    fetch_cubin(cubins, 5, 0);

    assert_string_equal(cubins[6].data, "from the cache");
    assert_memory_equal(cubins[0].data, "\177ELF", 4);
    for (int i = 1; i < 6; i++)
        assert_memory_equal(cubins[i].data, cubins[0].data, cubins[0].size);
    for (size_t i = 0; i < WW_COUNT(cubins); i++)
        ww_buf_free(&cubins[i]);
}

TEST(a_source_that_includes_a_users_file_is_never_stale)
{
    char *folder = getcwd(NULL, 0);
    char *source = ww_format("#define H \"%s/n.h\"\n# include H\n" KERNEL("*p = N;"), folder);
    ww_buf before = {0}, after = {0};
    ww_err err;

    write_file("n.h", "#define N 1\n");
    assert_ok(ww_cached_cubin(source, 80, &before, &err), &err);
    write_file("n.h", "#define N 2\n");
    assert_ok(ww_cached_cubin(source, 80, &after, &err), &err);
    assert_memory_not_equal(before.data, after.data, WW_MIN(before.size, after.size));
    ww_buf_free(&before);
    ww_buf_free(&after);
    free(source);
    free(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shipped_tunings_compile_for_every_architecture_and_fit_it),
        cmocka_unit_test(every_field_changes_the_machine_code),
        cmocka_unit_test(the_code_hash_follows_the_code_and_nothing_else),
        cmocka_unit_test(a_mistake_in_the_source_shows_the_compilers_words),
        SANDBOXED(the_cache_serves_concurrent_jobs_and_survives_damage),
        SANDBOXED(a_source_that_includes_a_users_file_is_never_stale),
    };
    ww_err err;

    if (ww_nvrtc_version(&err))
        return cmocka_run_group_tests(tests, NULL, NULL);
    printf("skipped: %s\n", err.message);
    return EXIT_SKIPPED;
}
