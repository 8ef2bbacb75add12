#include "tests/measure/suite.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "server/judge/reports/report.h"

/* The scale of each series' noise is one of these. The samples do not give it away: they always
 * spread by half a percent. */
static const double noises[] = {0.001, 0.003, 0.01};

int store_night(made_suite *suite, ww_db *db, ww_err *err)
{
    made_result *results = ww_alloc(suite->series, sizeof *results);
    ww_strings sizes = {0};
    ww_runs runs = {0};

    if (!suite->us)
        suite->us = ww_alloc(suite->series, sizeof *suite->us);
    for (size_t i = 0; i < suite->series; i++) {
        double noise = noises[i % WW_COUNT(noises)] * heavy_noise(&suite->random);

        if (!suite->nights)
            suite->us[i] = 100;
        else if (ww_random_fraction(&suite->random) < suite->step_chance)
            suite->us[i] *= exp(0.1 * normal_noise(&suite->random));
        *WW_PUSH(&sizes) = ww_format("%zu", i);
        results[i] = (made_result){suite->us[i] * exp(noise), .size = sizes.at[i]};
    }
    add_made_run(&runs, &(made_run){suite->nights++}, results, suite->series);
    int rc = ww_db_add_runs(db, &runs, NULL, err);
    ww_runs_free(&runs);
    ww_strings_free(&sizes);
    free(results);
    return rc;
}

int check_night(ww_db *db, bool *red, size_t *slowdowns, ww_err *err)
{
    json_t *report = ww_check(db, &(ww_check_request){.fail_on.only_new = true}, err), *change;
    size_t i;

    if (!report)
        return -1;
    *red = ww_json_is(report, "outcome", WW_OUTCOME_REGRESSION);
    *slowdowns = 0;
    json_array_foreach (json_object_get(report, "changes"), i, change)
        *slowdowns += ww_json_is(change, "direction", "slower") &&
                      json_is_true(json_object_get(change, "new"));
    json_decref(report);
    return 0;
}
