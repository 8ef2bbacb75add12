#include "server/judge/reports/accept.h"

#include <math.h>
#include <string.h>

#include "core/run/accept.h"
#include "server/judge/reports/words.h"

/* Main measures the change again, and may find it a little larger. */
#define HEADROOM 1.1
#define LEAST_HEADROOM 0.02
#define ROUNDING_PERCENT 5.0

static json_t *word_line(const char *benchmark, const char *kind, double size)
{
    double limit = fmax(size * HEADROOM, size + LEAST_HEADROOM);

    if (size == WW_NO_SIZE)
        return json_sprintf(WW_ACCEPT_KEY " %s %s", benchmark, strcmp(kind, "step") ? kind : "any");
    return json_sprintf(WW_ACCEPT_KEY " %s %.0f%%", benchmark,
                        ROUNDING_PERCENT * ceil(100 * limit / ROUNDING_PERCENT));
}

/* One for each benchmark with a change of that kind. */
static void suggest(const json_t *report, const char *kind, json_t *lines)
{
    json_t *largest = json_object(), *change, *size;
    const char *benchmark;
    size_t i;

    json_array_foreach (json_object_get(report, "changes"), i, change) {
        benchmark = ww_json_member(change, "benchmark");
        if (ww_json_is(change, "kind", kind) && ww_json_flag(change, "fails") &&
            ww_json_flag(change, "new") &&
            ww_change_size(change) > ww_json_real(largest, benchmark))
            json_object_set_new(largest, benchmark, json_real(ww_change_size(change)));
    }
    json_object_foreach (largest, benchmark, size)
        json_array_append_new(lines, word_line(benchmark, kind, json_number_value(size)));
    json_decref(largest);
}

json_t *ww_suggest_acceptances(const json_t *report)
{
    json_t *lines = json_array();

    suggest(report, "step", lines);
    suggest(report, "missing", lines);
    return lines;
}
