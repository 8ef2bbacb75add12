#include "server/formats/directions.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/run/metric.h"

/* `pattern` is NULL for the metrics without a direction. */
static void direct_result(ww_result *result, const char *pattern, const char *better)
{
    ww_metrics metrics = result->metrics ? ww_result_metrics(result) : (ww_metrics){0};

    for (const ww_metric *metric = metrics.at; metric < metrics.at + metrics.count; metric++) {
        json_t *entry = json_object_get(result->metrics, metric->name);
        bool matches =
            pattern ? ww_matches(pattern, metric->name) : metric->better == WW_BETTER_NONE;

        if (matches && json_is_number(entry))
            json_object_set_new(result->metrics, metric->name,
                                json_pack("{sOss}", "value", entry, "better", better));
        else if (matches && entry)
            json_object_set_new(entry, "better", json_string(better));
    }
    free(metrics.at);
}

int ww_direct_metrics(const ww_strings *texts, ww_runs *runs, ww_err *err)
{
    for (size_t t = 0; t < texts->count; t++) {
        const char *text = texts->at[t], *equals = strrchr(text, '=');
        const char *better = equals ? equals + 1 : text;

        if (ww_find_name("direction", better, ww_better_names, WW_BETTER_COUNT,
                         sizeof *ww_better_names, err) < 0)
            return WW_FAIL_IN(err, "--better");
        char *pattern = equals ? ww_strndup(text, (size_t)(equals - text)) : NULL;

        for (size_t r = 0; r < runs->count; r++)
            for (size_t i = 0; i < runs->at[r].results.count; i++)
                direct_result(&runs->at[r].results.at[i], pattern, better);
        free(pattern);
    }
    return 0;
}

static bool is_unjudged(const ww_result *result)
{
    if (!result->metrics || result->samples_ns.count)
        return false;
    ww_metrics metrics = ww_result_metrics(result);
    bool unjudged = metrics.count && metrics.at[0].better == WW_BETTER_NONE;

    free(metrics.at);
    return unjudged;
}

const ww_result *ww_find_unjudged(const ww_runs *runs)
{
    for (size_t r = 0; r < runs->count; r++)
        for (size_t i = 0; i < runs->at[r].results.count; i++)
            if (is_unjudged(&runs->at[r].results.at[i]))
                return &runs->at[r].results.at[i];
    return NULL;
}
