/* The fuzz target's seeds, and seeded mutations of them. */
#include "tests/support/any_request.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/base/random.h"
#include "tests/support/sandbox.h"

enum {
    MUTATIONS = 40 /* of each seed */
};

static size_t below(ww_random *random, size_t bound)
{
    return (size_t)ww_random_below(random, bound);
}

/* Replaces a few bytes, or a whole value, by something that parsers and SQL trip over. */
static ww_buf mutated(const ww_buf *seed, ww_random *random)
{
    static const char *const oddities[] = {
        "",   "0", "-1",  "1e308", "1e-320", "99999999999", "null", "true", "[]", "{}", "\"\"",
        "\"", "'", "%00", "%ff",   "\xff",   "\\u0000",     "*",    "[",    "&",  "c1", "\"c8\""};
    size_t from = below(random, seed->size), length = below(random, 3);
    ww_buf result = {0};

    if (below(random, 4)) {
        from += strcspn(seed->data + from, ":=");
        from += from < seed->size;
        length = strcspn(seed->data + from, ",}&\n");
    }
    length = WW_MIN(length, seed->size - from);
    ww_buf_add(&result, seed->data, from);
    ww_buf_puts(&result, oddities[below(random, WW_COUNT(oddities))]);
    ww_buf_puts(&result, seed->data + from + length);
    return result;
}

static int try_request(const ww_buf *request)
{
    ww_err err;
    int status = any_request_try(request->data, request->size, &err);

    if (status < 0)
        fail_msg("%s\nfor the request\n%s", err.message, request->data);
    return status;
}

TEST(no_request_breaks_the_server_or_changes_what_it_may_not)
{
    char *pattern = ww_format("%s/tests/fuzz/requests/*", getenv("WW_SOURCE"));
    char *program = ww_format("%s/warpwatch", getenv("WW_BIN"));
    size_t refused = 0, answered = 0;
    ww_random random = {1};
    glob_t seeds;
    ww_err err;

    assert_int_equal(glob(pattern, 0, NULL, &seeds), 0);
    assert_ok(any_request_start(program, &err), &err);
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        ww_buf seed = {0};

        assert_ok(ww_file_read(seeds.gl_pathv[i], SIZE_MAX, &seed, &err), &err);
        if (try_request(&seed) / 100 != 2)
            fail_msg("'%s' is no longer a valid request", seeds.gl_pathv[i]);
        for (int round = 0; round < MUTATIONS; round++) {
            ww_buf request = mutated(&seed, &random);
            int status = try_request(&request);

            answered += status / 100 == 2;
            refused += status / 100 == 4;
            ww_buf_free(&request);
        }
        ww_buf_free(&seed);
    }
    any_request_stop();
    assert_true(answered > seeds.gl_pathc && refused > seeds.gl_pathc);
    globfree(&seeds);
    free(pattern);
    free(program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(no_request_breaks_the_server_or_changes_what_it_may_not),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
