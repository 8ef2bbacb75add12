#include "server/cli/print/summary.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "server/cli/print/columns.h"
#include "server/judge/reports/words.h"

#define LEAST_LISTED 0.01 /* of a benchmark's mean, where there are more than a page holds */

enum {
    LISTED_BENCHMARKS = 20,
    NAMED_BENCHMARKS = 8,
    LONGEST_SUBJECT = 60,
};

static void add_worded(ww_table *table, ww_word_function *word, const json_t *entry)
{
    ww_buf text = {0};

    word(entry, &text);
    *WW_PUSH(&table->cells) = ww_finish_line(&text);
}

static ww_section *add_section(ww_layout *layout, const char *title, const char *headings)
{
    ww_section *section = WW_PUSH(&layout->sections);

    section->title = ww_strdup(title);
    ww_add_columns(&section->table, headings);
    return section;
}

/* The device of all the benchmarks, or NULL if they differ in it. */
static const char *only_device(const json_t *benchmarks)
{
    const char *device = ww_json_member(json_array_get(benchmarks, 0), "device");

    for (size_t i = 1; i < json_array_size(benchmarks); i++)
        if (!ww_json_is(json_array_get(benchmarks, i), "device", device))
            return NULL;
    return device;
}

static void word_extremes(const json_t *benchmark, ww_buf *out)
{
    if (ww_json_real(benchmark, "series_count") > 1)
        ww_buf_printf(out, "%+.1f%% to %+.1f%%", 100 * ww_json_real(benchmark, "least"),
                      100 * ww_json_real(benchmark, "most"));
}

/* They come largest first. */
static size_t count_listed(const json_t *benchmarks)
{
    size_t count = json_array_size(benchmarks), listed = 1;

    if (count <= LISTED_BENCHMARKS)
        return count;
    while (listed < LISTED_BENCHMARKS &&
           fabs(ww_json_real(json_array_get(benchmarks, listed), "change")) >= LEAST_LISTED)
        listed++;
    return listed;
}

static void add_benchmarks(const json_t *benchmarks, ww_layout *layout)
{
    size_t count = json_array_size(benchmarks), listed = count_listed(benchmarks);
    const char *device = only_device(benchmarks);
    ww_section *section = add_section(layout, "Geometric mean of each benchmark",
                                      ">change,benchmark,metric,device,>series,their range");
    ww_buf note = {0};

    if (device) {
        ww_buf_printf(&note, "device: %s", device);
        *WW_PUSH(&section->notes) = ww_finish_line(&note);
    }
    if (listed < count)
        *WW_PUSH(&section->notes) =
            ww_format("%zu more changed by %.1f%% at most; --json lists all", count - listed,
                      100 * fabs(ww_json_real(json_array_get(benchmarks, listed), "change")));
    for (size_t i = 0; i < listed; i++) {
        const json_t *entry = json_array_get(benchmarks, i);

        ww_table_cell(&section->table, "%+.1f%%", 100 * ww_json_real(entry, "change"));
        ww_table_cell(&section->table, "%s", ww_json_member(entry, "benchmark"));
        add_worded(&section->table, ww_word_metric, entry);
        ww_table_cell(&section->table, "%s", device ? "" : ww_json_member(entry, "device"));
        ww_table_cell(&section->table, "%.0f", ww_json_real(entry, "series_count"));
        add_worded(&section->table, word_extremes, entry);
    }
}

static void word_states(const json_t *change, ww_buf *out)
{
    ww_word_axes(change, out);
    if (ww_json_real(change, "series_count") > 1)
        ww_buf_printf(out, "%sand %.0f more", out->size ? " " : "",
                      ww_json_real(change, "series_count") - 1);
}

static bool has_one_commit(const json_t *change)
{
    return ww_json_real(change, "commit_count") == 1 || !ww_json_member(change, "previous_commit");
}

static void word_commit(const json_t *change, ww_buf *out)
{
    if (!has_one_commit(change)) {
        ww_word_hash(ww_json_member(change, "previous_commit"), out);
        ww_buf_puts(out, "..");
    }
    ww_word_hash(ww_json_member(change, "commit"), out);
}

/* The last commit of a range is no more to blame than the others, so its subject is not shown. */
static void word_subject(const json_t *change, ww_buf *out)
{
    if (ww_json_real(change, "commit_count") > 1)
        ww_buf_printf(out, "(among %.0f commits)", ww_json_real(change, "commit_count"));
    else if (ww_json_member(change, "commit_subject"))
        ww_buf_puts(out, ww_json_member(change, "commit_subject"));
    ww_buf_shorten(out, LONGEST_SUBJECT);
}

static void add_changes(const json_t *changes, bool one_device, ww_layout *layout)
{
    ww_section *section =
        add_section(layout, "Largest confirmed changes on main",
                    ">change,benchmark,axes,metric,device,cause,commit,subject,note");
    ww_table *table = &section->table;
    json_t *change;
    size_t i;

    json_array_foreach (changes, i, change) {
        const char *note = ww_json_member(change, "note");

        add_worded(table, ww_word_size, change);
        ww_table_cell(table, "%s", ww_json_member(change, "benchmark"));
        add_worded(table, word_states, change);
        add_worded(table, ww_word_metric, change);
        ww_table_cell(table, "%s", one_device ? "" : ww_json_member(change, "device"));
        ww_table_cell(table, "%s", ww_json_member(change, "cause"));
        add_worded(table, word_commit, change);
        add_worded(table, word_subject, change);
        ww_table_cell(table, "%s", note ? note : "");
    }
}

static void add_names(const char *what, const json_t *names, ww_layout *layout)
{
    size_t count = json_array_size(names);
    ww_buf text = {0};

    if (!count)
        return;
    for (size_t i = 0; i < WW_MIN(count, NAMED_BENCHMARKS); i++)
        ww_buf_printf(&text, "%s%s", i ? ", " : what, json_string_value(json_array_get(names, i)));
    if (count > NAMED_BENCHMARKS)
        ww_buf_printf(&text, " and %zu more", count - NAMED_BENCHMARKS);
    ww_buf_puts(&text, ".");
    *WW_PUSH(&layout->remarks) = ww_finish_line(&text);
}

static void word_end(const json_t *end, ww_buf *out)
{
    const char *name = ww_json_member(end, "name"), *sha = ww_json_member(end, "sha");

    ww_word_hash(name, out);
    if (!sha || ww_starts_with(sha, name))
        return;
    ww_buf_puts(out, ww_json_flag(end, "measured") ? " (" : " (nearest measured commit: ");
    ww_word_hash(sha, out);
    ww_buf_puts(out, ")");
}

static char *word_outcome(const json_t *benchmarks)
{
    size_t count = json_array_size(benchmarks), worse = 0, better = 0;
    bool all_times = true;

    if (!count)
        return ww_strdup(
            "Nothing to compare: no series was measured both before and between these revisions.");
    for (size_t i = 0; i < count; i++) {
        const json_t *entry = json_array_get(benchmarks, i);

        all_times &= ww_json_is(entry, "metric", "time");
        if (fabs(ww_json_real(entry, "change")) >= LEAST_LISTED)
            ++*(ww_json_flag(entry, "worse") ? &worse : &better);
    }
    return ww_format("%zu benchmark%s%s: %zu %s, %zu %s, %zu within %g%%.", count, ww_plural(count),
                     only_device(benchmarks) ? "" : " on their devices", better,
                     all_times ? "faster" : "better", worse, all_times ? "slower" : "worse",
                     count - better - worse, 100 * LEAST_LISTED);
}

void ww_lay_out_summary(const json_t *report, ww_layout *layout)
{
    const json_t *benchmarks = json_object_get(report, "benchmarks");
    const json_t *changes = json_object_get(report, "largest_changes");
    ww_buf text = {0};

    if (json_array_size(benchmarks))
        add_benchmarks(benchmarks, layout);
    if (json_array_size(changes))
        add_changes(changes, only_device(benchmarks), layout);
    if (!json_object_get(report, "from"))
        return;
    add_names("New: ", json_object_get(report, "added"), layout);
    add_names("No longer measured: ", json_object_get(report, "removed"), layout);
    ww_buf_puts(&text, "From ");
    word_end(json_object_get(report, "from"), &text);
    ww_buf_puts(&text, " to ");
    word_end(json_object_get(report, "to"), &text);
    ww_buf_puts(&text, ".");
    layout->subject = ww_finish_line(&text);
    layout->outcome = word_outcome(benchmarks);
}
