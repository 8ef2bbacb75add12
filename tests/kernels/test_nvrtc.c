/* Run-time compilation, which needs NVRTC but no GPU. */
#include "tests/support/sandbox.h"

#include <glob.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/cuda/cubin.h"
#include "kernels/runtime/cuda/kernel_cache.h"
#include "kernels/runtime/device/thread_pool.h"

#define KERNEL(body) "extern \"C\" __global__ void k(int *p) { " body " }\n"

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

/* The suites' input generators have such a line, for when they are compiled as C. */
TEST(a_relative_include_cannot_reach_a_users_file_and_so_is_cached)
{
    ww_buf cubin = {0};
    glob_t entries;
    ww_err err;

    setenv("WARPWATCH_CACHE", "cache", 1);
    write_file("n.h", "#define N 1\n");
    assert_int_equal(ww_cached_cubin("#include \"n.h\"\n" KERNEL("*p = N;"), 80, &cubin, &err), -1);
    assert_ok(ww_cached_cubin("#ifndef __CUDACC__\n#include \"n.h\"\n#endif\n" KERNEL("*p = 1;"),
                              80, &cubin, &err),
              &err);
    assert_int_equal(glob("cache/*.cubin", 0, NULL, &entries), 0);
    globfree(&entries);
    ww_buf_free(&cubin);
}

static void fetch_numbered(int number)
{
    char *source = ww_format(KERNEL("*p = %d;"), number);
    ww_buf cubin = {0};
    ww_err err;

    assert_ok(ww_cached_cubin(source, 80, &cubin, &err), &err);
    ww_buf_free(&cubin);
    free(source);
}

/* A process evicts when it writes its first entry. */
TEST(a_full_cache_loses_the_entries_that_were_used_longest_ago)
{
    setenv("WARPWATCH_CACHE", "cache", 1);
    fetch_numbered(1);
    RUN(0, "sh", "-ec",
        "cd cache; ls > ../used; touch -d 2001-01-01 *.cubin; truncate -s 1M mine.cubin;"
        "truncate -s 1M $(printf %032d 0).cubin; touch -d 2002-01-01 mine.cubin 0000*.cubin");
    fetch_numbered(1);
    setenv("WARPWATCH_CACHE_MB", "1", 1);
    RUN(0, "/proc/self/exe", "fetch");
    assert_string_equal(
        RUN(0, "sh", "-ec", "cd cache; ls $(cat ../used) mine.cubin > ../kept; ls | wc -l")
            ->out.data,
        "3\n");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_code_hash_follows_the_code_and_nothing_else),
        cmocka_unit_test(a_mistake_in_the_source_shows_the_compilers_words),
        SANDBOXED(the_cache_serves_concurrent_jobs_and_survives_damage),
        SANDBOXED(a_source_that_includes_a_users_file_is_never_stale),
        SANDBOXED(a_full_cache_loses_the_entries_that_were_used_longest_ago),
        SANDBOXED(a_relative_include_cannot_reach_a_users_file_and_so_is_cached),
    };
    ww_err err;

    (void)argv;
    if (argc > 1)
        return fetch_numbered(2), 0;
    if (ww_nvrtc_version(&err))
        return cmocka_run_group_tests(tests, NULL, NULL);
    printf("skipped: %s\n", err.message);
    return EXIT_SKIPPED;
}
