#include "server/judge/reports/accept.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/run/accept.h"

/* Main measures the change again, and may find it a little larger. */
#define HEADROOM 1.1
#define LEAST_HEADROOM 0.02
#define ROUNDING_PERCENT 5.0

static bool matches(const char *pattern, const char *name)
{
    return !strcmp(pattern, name) || !fnmatch(pattern, name, FNM_NOESCAPE);
}

/* How much worse a change is, as a fraction; NAN for one that no line can accept. */
static double size_of(const json_t *change)
{
    const json_t *fraction = json_object_get(change, "change");

    if (!ww_json_is(change, "direction", "slower") ||
        !(ww_json_is(change, "kind", "step") || ww_json_is(change, "kind", "missing")))
        return NAN;
    return json_is_number(fraction) ? fabs(json_number_value(fraction)) : WW_NO_SIZE;
}

void ww_apply_acceptances(const json_t *lines, json_t *change, const char *plain_name)
{
    json_t *line;
    size_t i;

    json_array_foreach (lines, i, line) {
        const char *pattern = ww_json_member(line, "pattern"),
                   *reason = ww_json_member(line, "reason");

        if (ww_json_is(change, "state", "open") &&
            ww_json_is(change, "kind", ww_json_member(line, "kind")) &&
            size_of(change) <= ww_json_real(line, "limit") &&
            (matches(pattern, ww_json_member(change, "benchmark")) ||
             matches(pattern, plain_name))) {
            char *by = ww_format("commit %.8s", ww_json_member(line, "commit"));

            json_object_update_new(change, json_pack("{ssss?so}", "state", "acknowledged", "note",
                                                     *reason ? reason : NULL, "triaged_by",
                                                     ww_json_text(by)));
            free(by);
        }
    }
}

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
            ww_json_flag(change, "new") && size_of(change) > ww_json_real(largest, benchmark))
            json_object_set_new(largest, benchmark, json_real(size_of(change)));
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
