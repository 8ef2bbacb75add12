#include "server/drive/night/doubt.h"

#include <stdlib.h>

#include "server/judge/reports/report.h"

/* On a second night, programs that give one time each leave the noise unknown, and so nothing
 * judged. A rerun shows the noise. */
static json_t *list_doubts(const json_t *report)
{
    json_t *doubts = json_copy(json_object_get(report, "in_doubt")), *entry;
    size_t i;

    if (json_array_size(doubts) || !ww_json_is(report, "outcome", WW_OUTCOME_NOTHING))
        return doubts;
    json_array_foreach (json_object_get(report, "not_judged"), i, entry)
        if (ww_starts_with(ww_json_member(entry, "reason"), "not enough data") &&
            !ww_json_is(entry, "reason", WW_NO_BASE))
            json_array_append(doubts, entry);
    return doubts;
}

static void add_owner(const char *name, size_t program, const ww_result *result, json_t *owners)
{
    if (!json_object_get(owners, name))
        json_object_set_new(owners, name,
                            json_pack("[Is]", (json_int_t)program, result->benchmark));
}

/* Maps each name that a report may have for a benchmark to its program and its plain name. */
static json_t *find_owners(const ww_suite *suite, const ww_runs *runs)
{
    json_t *owners = json_object();

    for (const ww_run *run = runs->at; run < runs->at + runs->count; run++) {
        size_t signer = ww_suite_find_signer(suite, run);
        const char *program = ww_run_program(run);

        for (size_t i = 0; i < run->results.count; i++) {
            const ww_result *result = &run->results.at[i];
            char *qualified = ww_format("%s/%s", program ? program : "", result->benchmark);

            add_owner(result->benchmark, signer, result, owners);
            add_owner(qualified, signer, result, owners);
            free(qualified);
        }
    }
    return owners;
}

json_t *ww_share_out_doubts(const json_t *report, const ww_suite *suite, const ww_runs *runs)
{
    json_t *doubts = list_doubts(report), *owners = find_owners(suite, runs), *entry;
    json_t *shares = json_array();
    size_t i;

    for (i = 0; i < suite->count; i++)
        json_array_append_new(shares, json_array());
    json_array_foreach (doubts, i, entry) {
        const json_t *owner = json_object_get(owners, ww_json_member(entry, "benchmark"));

        if (!owner)
            continue;
        json_t *series = json_copy(entry);
        json_object_set(series, "benchmark", json_array_get(owner, 1));
        json_array_append_new(
            json_array_get(shares, (size_t)json_integer_value(json_array_get(owner, 0))), series);
    }
    json_decref(owners);
    json_decref(doubts);
    return shares;
}
