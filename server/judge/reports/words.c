#include "server/judge/reports/words.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/run/accept.h"
#include "core/run/metric.h"

enum {
    SHORT_HASH = 8,
    SHORTEST_FULL_HASH = 20,
    WORDED_KERNELS = 2,
};

void ww_word_hash(const char *sha, ww_buf *out)
{
    size_t digits = strspn(sha, "0123456789abcdef");

    ww_buf_add(out, sha, digits >= SHORTEST_FULL_HASH && !sha[digits] ? SHORT_HASH : strlen(sha));
}

void ww_word_axes(const json_t *series, ww_buf *out)
{
    const char *name, *separator = "";
    json_t *value;

    json_object_foreach (json_object_get(series, "axes"), name, value) {
        ww_buf_printf(out, "%s%s=%s", separator, name, json_string_value(value));
        separator = " ";
    }
}

void ww_word_metric(const json_t *series, ww_buf *out)
{
    const char *metric = ww_json_member(series, "metric");

    if (metric && strcmp(metric, WW_TIME_METRIC))
        ww_buf_puts(out, metric);
}

void ww_word_quantity(const json_t *entry, const char *key, ww_buf *out)
{
    const json_t *value = json_object_get(entry, key);

    if (json_is_number(value))
        ww_buf_quantity(out, json_number_value(value), ww_json_member(entry, "unit"));
}

void ww_word_measured(const json_t *series, ww_buf *out)
{
    size_t before = out->size;

    ww_word_metric(series, out);
    ww_buf_printf(out, "%s%s%s", out->size > before ? " of " : "",
                  ww_json_member(series, "benchmark"),
                  json_object_size(json_object_get(series, "axes")) ? " " : "");
    ww_word_axes(series, out);
}

char *ww_series_name(const json_t *series)
{
    ww_buf name = {0};

    ww_word_measured(series, &name);
    ww_buf_printf(&name, " %s on %s", ww_json_member(series, "policy"),
                  ww_json_member(series, "device"));
    return ww_buf_take(&name);
}

void ww_word_size(const json_t *change, ww_buf *out)
{
    const json_t *fraction = json_object_get(change, "change");

    if (json_is_number(fraction))
        ww_buf_printf(out, "%+.1f%%", 100 * json_number_value(fraction));
    else if (ww_json_is(change, "kind", "failure") || ww_json_is(change, "kind", "missing"))
        ww_buf_puts(out, ww_json_member(change, "status"));
    else if (ww_json_real(change, "after") != 0)
        ww_buf_puts(out, "from 0");
}

static void word_value(const json_t *value, ww_buf *out)
{
    char *text = ww_json_any_text(value);

    ww_buf_puts(out, text);
    free(text);
}

static void separate(size_t start, ww_buf *out)
{
    ww_buf_puts(out, out->size > start ? "; " : "");
}

/* Another algorithm has other fields altogether; listing them would bury the one that matters. */
static void word_diff(json_t *diff, size_t start, ww_buf *out)
{
    bool new_algorithm = json_object_get(diff, "algorithm");
    const char *path;
    json_t *entry;

    json_object_foreach (diff, path, entry) {
        json_t *old = json_object_get(entry, "old"), *new = json_object_get(entry, "new");

        if (new_algorithm && (json_is_null(old) || json_is_null(new)))
            continue;
        separate(start, out);
        ww_buf_printf(out, "%s: ", path);
        word_value(old, out);
        ww_buf_puts(out, " → ");
        word_value(new, out);
    }
}

static void word_kernels(const json_t *change, size_t start, ww_buf *out)
{
    const json_t *diff = json_object_get(change, "kernel_diff");
    size_t count = json_array_size(diff);
    bool is_explained =
        ww_json_is(change, "cause", "policy") || ww_json_is(change, "cause", "code");

    if (json_is_array(diff) && !count && ww_json_is(change, "kind", "step") && !is_explained) {
        separate(start, out);
        ww_buf_puts(out, "the device code did not change");
    }
    for (size_t i = 0; i < count && i <= WORDED_KERNELS; i++) {
        const char *summary = ww_json_member(json_array_get(diff, i), "summary");

        separate(start, out);
        if (i < WORDED_KERNELS)
            ww_buf_puts(out, summary ? summary : "");
        else
            ww_buf_printf(out, "and %zu more", count - i);
    }
}

static void word_work(json_t *diff, size_t start, ww_buf *out)
{
    if (!json_object_size(diff))
        return;
    separate(start, out);
    ww_buf_puts(out, "the work changed (");
    word_diff(diff, out->size, out);
    ww_buf_puts(out, ")");
}

void ww_word_detail(const json_t *change, ww_buf *out)
{
    const char *better = ww_json_member(change, "better_policy");
    const char *message = ww_json_member(change, "message");
    size_t start = out->size;

    if (better)
        ww_buf_printf(out, "%s is faster", better);
    else if (message)
        ww_buf_puts(out, message);
    if (ww_json_flag(change, "tail")) {
        separate(start, out);
        ww_buf_puts(out, "in the slowest samples, shown by the mean");
    }
    word_diff(json_object_get(change, "policy_diff"), start, out);
    word_work(json_object_get(change, "work_diff"), start, out);
    word_kernels(change, start, out);
    word_diff(json_object_get(change, "environment_diff"), start, out);
}

void ww_word_range(const json_t *change, ww_buf *out)
{
    const char *previous = ww_json_member(change, "previous_commit");
    int64_t count = ww_json_int(change, "commit_count");
    bool gradual = ww_json_flag(change, "gradual");

    ww_word_hash(ww_json_member(change, "commit"), out);
    if (!previous || ww_json_is(change, "commit", previous) || (count == 1 && !gradual))
        return;
    ww_buf_puts(out, gradual ? " (gradually " : " (");
    if (count)
        ww_buf_printf(out, "%s the %" PRId64 " commits after ", gradual ? "over" : "or another of",
                      count);
    else
        ww_buf_puts(out, gradual ? "since " : "or another commit after ");
    ww_word_hash(previous, out);
    ww_buf_puts(out, ")");
}

double ww_change_size(const json_t *change)
{
    const json_t *fraction = json_object_get(change, "change");

    return json_is_number(fraction) ? fabs(json_number_value(fraction)) : WW_NO_SIZE;
}

bool ww_is_peer_or_ceiling(const json_t *change)
{
    return ww_json_is(change, "role", "peer") || ww_json_is(change, "role", "ceiling");
}

bool ww_is_older_change(const json_t *change)
{
    return json_is_false(json_object_get(change, "new"));
}
