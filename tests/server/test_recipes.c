/* Runs each recipe of docs/sql.md on the project below, and expects the answer that the page shows.
 */
#include "core/base/file.h"
#include "tests/support/reports.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    NIGHTS = 12,
    RETUNED = 8, /* from this night on, lookahead has two stages on the H100 */
    SAMPLES = 20,
};

enum {
    DEFAULT,
    LOOKBACK,
    LOOKAHEAD,
    CUB,
    COPY,
    POLICIES
};

static const struct {
    const char *device;
    int elements, chosen; /* the policy that `default` is */
    double us[POLICIES];
} states[] = {
    {"H100", 1 << 16, LOOKBACK, {0, 8, 10, 12, 6}},
    {"H100", 1 << 24, LOOKAHEAD, {0, 60, 48, 96, 43.2}},
    {"L40S", 1 << 16, LOOKBACK, {0, 10, 12.5, 14, 7}},
    {"L40S", 1 << 24, LOOKBACK, {0, 200, 160, 240, 120}},
};

/* Every other night is slower by the wobble, and the last samples by the tail. */
static const struct {
    size_t state;
    int policy;
    double wobble, tail;
    int tail_samples;
} flaws[] = {{2, CUB, 0.008, 1.2, 3}, {0, CUB, 0.006, 1.5, 1}, {0, COPY, 0.004, 1.05, 2}};

static void add_samples(int night, size_t state, int policy, double us, ww_result *result)
{
    double wobble = 0.0002, tail = 1;
    int tail_samples = 0;

    for (size_t i = 0; i < WW_COUNT(flaws); i++) {
        if (flaws[i].state == state && flaws[i].policy == policy) {
            wobble = flaws[i].wobble;
            tail = flaws[i].tail;
            tail_samples = flaws[i].tail_samples;
        }
    }
    for (int i = 0; i < SAMPLES; i++)
        *WW_PUSH(&result->samples_ns) = round(1000 * us * (night % 2 ? 1 : 1 + wobble) *
                                              (i < SAMPLES - tail_samples ? 1 : tail));
}

static ww_result make_result(int night, size_t state, int policy)
{
    static const char *const names[] = {"default", "lookback", "lookahead", "cub", "copy"};
    int algorithm = policy == DEFAULT ? states[state].chosen : policy;
    bool retuned = night >= RETUNED && state == 1 && algorithm == LOOKAHEAD;
    ww_result result = {
        .benchmark = ww_strdup("rle_encode"),
        .axes = json_pack("{so}", "Elements", json_sprintf("%d", states[state].elements)),
        .policy = ww_strdup(names[policy]),
        .policy_params = json_pack("{sss{si}}", "algorithm", names[algorithm], names[algorithm],
                                   "stages", retuned ? 2 : 3),
        .role = policy == CUB    ? WW_ROLE_PEER
                : policy == COPY ? WW_ROLE_CEILING
                                 : WW_ROLE_CANDIDATE,
        .bytes = 6 * (int64_t)states[state].elements,
    };

    add_samples(night, state, policy, retuned ? 54 : states[state].us[algorithm], &result);
    return result;
}

/* A second benchmark is skipped on one GPU, and crashes on the other in the last night. */
static void add_night(int night, const char *device, ww_runs *runs)
{
    made_result scan = {100};

    if (!strcmp(device, "L40S"))
        scan = (made_result){.status = WW_STATUS_SKIPPED, .message = "needs sm_90"};
    else if (night == NIGHTS - 1)
        scan = (made_result){.status = WW_STATUS_CRASHED, .message = "illegal address"};
    add_made_run(runs,
                 &(made_run){night, .device = device,
                             .subject = night == RETUNED ? "Retune lookahead" : "Unroll the scan"},
                 &scan, 1);
    for (size_t state = 0; state < WW_COUNT(states); state++)
        for (int policy = 0; policy < POLICIES && !strcmp(states[state].device, device); policy++)
            *WW_PUSH(&runs->at[runs->count - 1].results) = make_result(night, state, policy);
}

/* The newest run is a pull request's, which no recipe may take for main's. */
static void store_project(void)
{
    ww_runs runs = {0};

    for (int night = 0; night <= NIGHTS; night++) {
        add_night(night, "H100", &runs);
        if (night < NIGHTS)
            add_night(night, "L40S", &runs);
    }
    runs.at[runs.count - 1].commit.pull_request = ww_strdup("7");
    store_runs(&runs);
}

/* The text of the next block of this language, which moves `page` past it; NULL if there is none.
 */
static char *next_block(const char **page, const char *language)
{
    char *fence = ww_format("\n```%s\n", language);
    const char *start = strstr(*page, fence);

    start = start ? start + strlen(fence) : NULL;
    free(fence);
    if (!start)
        return NULL;
    *page = strstr(start, "```\n");
    return ww_strndup(start, (size_t)(*page - start));
}

/* Returns how many there were. */
static int run_recipes(const char *language, const char *(*run)(const char *recipe))
{
    char *path = ww_format("%s/docs/sql.md", getenv("WW_SOURCE")), *recipe;
    ww_buf page = {0};
    int count = 0;
    ww_err err;

    assert_ok(ww_file_read(path, SIZE_MAX, &page, &err), &err);
    store_project();
    for (const char *rest = page.data; (recipe = next_block(&rest, language)); count++) {
        char *shown = next_block(&rest, "text");

        assert_string_equal(run(recipe), shown);
        free(shown);
        free(recipe);
    }
    ww_buf_free(&page);
    free(path);
    return count;
}

static const char *run_sql(const char *recipe)
{
    const char *table = RUN(0, "warpwatch", "query", recipe)->out.data;

    assert_string_not_equal(query(WW_DEFAULT_DB, recipe), ""); /* plain SQLite runs it too */
    return table;
}

static const char *run_python(const char *recipe)
{
    RUN(0, "warpwatch", "changes");
    return RUN(0, "python3", "-c", recipe)->out.data;
}

TEST(each_sql_recipe_gives_the_answer_shown)
{
    assert_int_equal(run_recipes("sql", run_sql), 9);
}

TEST(the_pandas_recipe_gives_the_answer_shown)
{
    if (*RUN(0, "sh", "-c", "python3 -c 'import pandas' || echo missing")->out.data)
        skip();
    assert_int_equal(run_recipes("python", run_python), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(each_sql_recipe_gives_the_answer_shown),
        SANDBOXED(the_pandas_recipe_gives_the_answer_shown),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
