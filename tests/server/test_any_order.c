/* Changes follow from the stored runs alone: not from their order, nor from when they were
 * analysed. The histories are long enough for checkpoints, and hold all that can disturb one. */
#include <stdio.h>
#include <stdlib.h>

#include "core/base/json.h"
#include "server/judge/analysis/analyse.h"
#include "server/store/changes.h"
#include "tests/support/nights.h"
#include "tests/support/test.h"

enum {
    SEEDS = 3,
    DAYS = 170,
    SERIES = 4,
};

typedef struct {
    ww_random random;
    double us[SERIES];
    const char *params[SERIES];
    bool broken[SERIES];
    ww_runs runs;
} project;

static bool one_in(project *p, uint64_t count)
{
    return ww_random_below(&p->random, count) == 0;
}

static void develop(project *p)
{
    static const char *const tunings[] = {"{'items': 4}", "{'items': 8}", "{'items': 16}"};

    for (size_t i = 0; i < SERIES; i++) {
        if (one_in(p, 25)) {
            p->us[i] *= 1 + 0.05 * normal_noise(&p->random);
            p->params[i] = tunings[ww_random_below(&p->random, WW_COUNT(tunings))];
        }
        p->broken[i] ^= one_in(p, p->broken[i] ? 4 : 80);
    }
}

static void measure(project *p, made_run run)
{
    static const char *const policies[SERIES] = {"default", "lookahead", "lookback", "default"};
    made_result results[SERIES];
    size_t count = 0;

    run.card = one_in(p, 3) ? "b" : "a";
    run.driver = run.day * 24 + run.hour < 2400 ? "570" : "575";
    for (size_t i = 0; i < SERIES; i++) {
        double us = p->us[i] * (1 + 0.003 * heavy_noise(&p->random) + (*run.card == 'b') * 0.01);
        bool crashed = p->broken[i] || one_in(p, 100);

        if (!one_in(p, 15))
            results[count++] =
                (made_result){us, i < 3 ? "rle" : "scan", policies[i], .params = p->params[i],
                              .status = crashed         ? WW_STATUS_CRASHED
                                        : one_in(p, 60) ? WW_STATUS_SKIPPED
                                                        : WW_STATUS_OK};
    }
    add_made_run(&p->runs, &run, results, count);
}

static ww_runs make_history(uint64_t seed)
{
    project p = {{seed}, {100, 100, 104, 50}};

    for (int day = 0; day < DAYS; day++) {
        char parent[16], side[16];

        snprintf(parent, sizeof parent, "c%d", day);
        snprintf(side, sizeof side, "side%d", day);
        develop(&p);
        if (!one_in(&p, 20)) /* otherwise the ancestry has a hole */
            measure(&p, (made_run){day});
        if (one_in(&p, 8))
            measure(&p, (made_run){day, (int)ww_random_below(&p.random, 400)});
        if (one_in(&p, 20))
            measure(&p, (made_run){day, 1, side, parent, one_in(&p, 2) ? "main" : "topic"});
    }
    return p.runs;
}

/* Ids stem from where a change was first seen, which does depend on the order. */
static char *changes_after(const ww_runs *runs, size_t analyse_every)
{
    ww_err err;
    ww_db *db = ww_db_open_in_memory(&err);
    json_t *change;
    size_t i;

    for (i = 0; i < runs->count; i++) {
        assert_ok(ww_db_add_runs(db, &(ww_runs){&runs->at[i], 1}, NULL, &err), &err);
        if (i % analyse_every == 0 || i + 1 == runs->count)
            assert_ok(ww_analyse(db, &err), &err);
    }
    json_t *changes = ww_db_list_changes(db, &(ww_change_filter){0}, &err);
    assert_true(json_array_size(changes) > 10);
    json_array_foreach (changes, i, change)
        json_object_del(change, "id");
    char *text = json_dumps(changes, JSON_INDENT(1));
    json_decref(changes);
    ww_db_close(db);
    return text;
}

/* Swaps each run with one of the `reach` before it. */
static void shuffle(ww_runs *runs, size_t reach, ww_random *random)
{
    for (size_t i = 1; i < runs->count; i++) {
        size_t other = i - ww_random_below(random, WW_MIN(i, reach) + 1);
        ww_run run = runs->at[i];

        runs->at[i] = runs->at[other];
        runs->at[other] = run;
    }
}

TEST(the_same_runs_in_any_order_give_the_same_changes)
{
    const struct {
        size_t reach, analyse_every;
    } arrivals[] = {{0, 1}, {5, 1}, {30, 3}, {SIZE_MAX - 1, 10}};

    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        ww_runs runs = make_history(seed);
        char *at_once = changes_after(&runs, SIZE_MAX);

        for (size_t i = 0; i < WW_COUNT(arrivals); i++) {
            shuffle(&runs, arrivals[i].reach, &(ww_random){seed});
            char *changes = changes_after(&runs, arrivals[i].analyse_every);
            if (!ww_same_text(changes, at_once))
                fail_msg("seed %d, arrival %zu:\n%s\nbut at once:\n%s", (int)seed, i, changes,
                         at_once);
            free(changes);
        }
        free(at_once);
        ww_runs_free(&runs);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_runs_in_any_order_give_the_same_changes),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
