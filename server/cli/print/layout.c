#include "server/cli/print/layout.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "server/cli/print/columns.h"
#include "server/cli/print/groups.h"
#include "server/cli/print/summary.h"
#include "server/judge/reports/dropped.h"
#include "server/judge/reports/headline.h"
#include "server/judge/reports/report.h"
#include "server/judge/reports/words.h"

enum {
    LISTED_SERIES = 20,
    LISTED_PER_REASON = 5,
    LISTED_BYTES = 200, /* so that one more name fits before the line is cut */
    NAMED_BENCHMARKS = 4,
    MOST_REMARKS = 10,
};

static char *group_title(const json_t *change)
{
    const char *subject = ww_json_member(change, "commit_subject");
    ww_buf title = {0};

    if (ww_json_is(change, "kind", "outpaced"))
        ww_buf_puts(&title, "Default outpaced since ");
    else if (ww_is_older_change(change))
        ww_buf_puts(&title, "Still open since ");
    ww_word_range(change, &title);
    if (ww_json_member(change, "previous_commit"))
        ww_buf_printf(&title, ", cause: %s", ww_json_member(change, "cause"));
    if (subject)
        ww_buf_printf(&title, " — %s", subject);
    return ww_finish_line(&title);
}

static char *title_without_commit(const json_t *change)
{
    return ww_format("%s, cause: %s",
                     ww_json_is(change, "kind", "outpaced") ? "Default outpaced"
                     : ww_is_older_change(change)           ? "Still open"
                                                            : "Changed",
                     ww_json_member(change, "cause"));
}

/* Where both sides are of one commit, as with uncommitted changes, that commit is not to blame. */
static bool lies_within_a_commit(const json_t *change)
{
    return ww_json_is(change, "previous_commit", ww_json_member(change, "commit"));
}

static void add_changes(ww_layout *layout, const json_t *report)
{
    ww_groups groups = ww_group_changes(json_object_get(report, "changes"));
    bool has_commits = !ww_compares_files(report) && !ww_compares_commands(report);

    for (size_t i = 0; i < groups.count; i++) {
        ww_section *section = WW_PUSH(&layout->sections);
        const json_t *worst = groups.at[i].at[0];

        section->title = has_commits && !lies_within_a_commit(worst) ? group_title(worst)
                                                                     : title_without_commit(worst);
        ww_tabulate_changes(section, &groups.at[i]);
    }
    ww_groups_free(&groups);
}

/* Lists the entries with this verdict, which is NULL in the lists that have none. */
static void add_series(ww_layout *layout, const char *title, const json_t *list,
                       const char *verdict, bool complete)
{
    ww_entries rows = {0};

    for (size_t i = 0; i < json_array_size(list); i++)
        if (ww_json_is(json_array_get(list, i), "verdict", verdict))
            *WW_PUSH(&rows) = json_array_get(list, i);
    if (!rows.count)
        return;
    ww_section *section = WW_PUSH(&layout->sections);
    if (complete || rows.count <= LISTED_SERIES) {
        section->title = ww_strdup(title);
    } else {
        section->title =
            ww_format("%s (%d of %zu; --json lists all)", title, LISTED_SERIES, rows.count);
        rows.count = LISTED_SERIES;
    }
    ww_tabulate_series(section, &rows);
    free(rows.at);
}

static char *remark_on(const char *fate, const json_t *list, const char *reason)
{
    ww_strings names = {0};
    ww_buf text = {0};

    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = ww_json_member(json_array_get(list, i), "benchmark");

        ww_strings_add_once(&names, name);
    }
    ww_buf_printf(&text, "%s, %zu series of ", fate, json_array_size(list));
    if (names.count > NAMED_BENCHMARKS)
        ww_buf_printf(&text, "%zu benchmarks", names.count);
    for (size_t i = 0; names.count <= NAMED_BENCHMARKS && i < names.count; i++)
        ww_buf_printf(&text, "%s%s", i ? ", " : "", names.at[i]);
    ww_buf_printf(&text, " — %s", reason);
    ww_strings_free(&names);
    return ww_finish_line(&text);
}

/* {reason: [series]} */
static json_t *group_by_reason(const json_t *list)
{
    json_t *groups = json_object(), *series;
    size_t i;

    json_array_foreach (list, i, series) {
        const char *reason = ww_json_member(series, "reason");

        if (!json_object_get(groups, reason))
            json_object_set_new(groups, reason, json_array());
        json_array_append(json_object_get(groups, reason), series);
    }
    return groups;
}

/* The report's list `name`, without the series whose failure or absence is among its changes. */
static json_t *unless_changed(const json_t *report, const char *name)
{
    json_t *changed = json_object(), *rest = json_array(), *entry;
    size_t i;

    json_array_foreach (json_object_get(report, "changes"), i, entry) {
        char *key = ww_series_name(entry);

        if (!ww_json_is(entry, "status", "ok"))
            json_object_set_new(changed, key, json_true());
        free(key);
    }
    json_array_foreach (json_object_get(report, name), i, entry) {
        char *key = ww_series_name(entry);

        if (!json_object_get(changed, key))
            json_array_append(rest, entry);
        free(key);
    }
    json_decref(changed);
    return rest;
}

/* A reason that many series share takes one line, so that it does not bury the rare ones. */
static void add_not_judged(ww_layout *layout, const json_t *report, bool complete)
{
    json_t *list = unless_changed(report, "not_judged"), *groups = group_by_reason(list);
    json_t *listed = json_array(), *group;
    bool has_base = json_is_object(json_object_get(report, "base"));
    const char *reason;

    json_object_foreach (groups, reason, group) {
        if (!complete && layout->remarks.count < MOST_REMARKS &&
            (json_array_size(group) > LISTED_PER_REASON ||
             (!has_base && !strcmp(reason, WW_NO_BASE))))
            *WW_PUSH(&layout->remarks) = remark_on("Not judged", group, reason);
        else
            json_array_extend(listed, group);
    }
    add_series(layout, "Not judged", listed, NULL, complete);
    json_decref(listed);
    json_decref(list);
    json_decref(groups);
}

/* A pull request often measures a small part of the nightly suite. */
static void add_missing(ww_layout *layout, const json_t *report, bool complete)
{
    json_t *list = unless_changed(report, "missing");

    if (!complete && json_array_size(list) > LISTED_SERIES)
        *WW_PUSH(&layout->remarks) =
            remark_on("Missing", list, "measured at the base, but not now");
    else
        add_series(layout, "Missing: measured at the base, but not now", list, NULL, complete);
    json_decref(list);
}

static void add_unchanged(ww_layout *layout, const json_t *report, bool complete)
{
    const json_t *list = json_object_get(report, "unchanged");

    if (complete)
        add_series(layout, "Unchanged: the same kernels as at the base", list, NULL, true);
    else if (json_array_size(list))
        *WW_PUSH(&layout->remarks) =
            remark_on("Unchanged", list, "the same kernels as at the base, so not timed");
}

static void add_instructions(ww_layout *layout, const json_t *report)
{
    const json_t *entry;
    ww_buf text = {0};
    size_t i;

    json_array_foreach (json_object_get(report, "instructions"), i, entry) {
        ww_buf_printf(&text, "%s: %s", ww_json_member(entry, "kernel"),
                      ww_json_member(entry, "summary"));
        *WW_PUSH(&layout->remarks) = ww_finish_line(&text);
    }
}

static void add_dropped(ww_layout *layout, const json_t *report)
{
    char *sentence = ww_word_dropped(json_object_get(report, "dropped"));
    ww_buf text = {0};

    if (!sentence)
        return;
    ww_buf_printf(&text, "%s.", sentence);
    *WW_PUSH(&layout->remarks) = ww_finish_line(&text);
    free(sentence);
}

/* They are all in the tables too, so one line is enough. */
static void add_doubts(ww_layout *layout, const json_t *report)
{
    const json_t *list = json_object_get(report, "in_doubt");
    size_t count = json_array_size(list);
    ww_buf text = {0};

    if (!count)
        return;
    ww_buf_printf(&text, "In doubt until this commit is measured again, %zu series: ", count);
    size_t listed = 0;
    for (; listed < WW_MIN(count, LISTED_PER_REASON) && text.size < LISTED_BYTES; listed++) {
        const json_t *series = json_array_get(list, listed);

        ww_buf_puts(&text, listed ? "; " : "");
        ww_word_measured(series, &text);
        if (json_is_number(json_object_get(series, "change"))) {
            ww_buf_puts(&text, " (");
            ww_word_size(series, &text);
            ww_buf_puts(&text, ")");
        }
    }
    if (count > listed)
        ww_buf_printf(&text, "; and %zu more, which --json lists", count - listed);
    *WW_PUSH(&layout->remarks) = ww_finish_line(&text);
}

static void add_advice(ww_layout *layout, const char *title, const json_t *lines)
{
    if (!json_array_size(lines))
        return;
    ww_advice *advice = WW_PUSH(&layout->advice);

    advice->title = title;
    for (size_t i = 0; i < WW_MIN(json_array_size(lines), MOST_REMARKS); i++) {
        const char *text = json_string_value(json_array_get(lines, i));
        ww_buf line = {0};

        ww_buf_puts(&line, text ? text : "");
        *WW_PUSH(&advice->lines) = ww_finish_line(&line);
    }
    if (json_array_size(lines) > MOST_REMARKS)
        *WW_PUSH(&advice->lines) =
            ww_format("# and %zu more, which --json lists", json_array_size(lines) - MOST_REMARKS);
}

static ww_layout lay_out_verdict(const json_t *report, bool complete)
{
    size_t changes = json_array_size(json_object_get(report, "changes"));
    ww_layout layout = {0};
    ww_buf text = {0};

    ww_lay_out_summary(report, &layout);
    if (json_object_get(report, "from"))
        return layout;
    add_changes(&layout, report);
    if (!json_object_get(report, "outcome")) {
        layout.outcome = ww_format("%zu change%s.", changes, ww_plural(changes));
        return layout;
    }
    add_instructions(&layout, report);
    add_dropped(&layout, report);
    if (!ww_compares_files(report) && !ww_compares_commands(report))
        add_doubts(&layout, report);
    add_not_judged(&layout, report, complete);
    add_missing(&layout, report, complete);
    add_unchanged(&layout, report, complete);
    add_advice(&layout, "If this is a new name, join the two histories:",
               json_object_get(report, "rename_commands"));
    add_advice(&layout,
               "If this is on purpose, say so in a commit message, and add the reason to the line:",
               json_object_get(report, "lines_to_accept"));
    if (complete)
        add_series(&layout, "Within the noise or the floor", json_object_get(report, "series"),
                   "same", true);
    ww_word_subject(report, &text);
    layout.subject = ww_finish_line(&text);
    ww_word_outcome(report, &text);
    layout.outcome = ww_finish_line(&text);
    return layout;
}

/* What went wrong in `warpwatch run` goes before any verdict, which it makes incomplete. */
ww_layout ww_lay_out(const json_t *report, bool complete)
{
    const json_t *problems = json_object_get(report, "problems");
    size_t count = json_array_size(problems);
    ww_layout layout = json_object_get(report, "changes") || json_object_get(report, "from")
                           ? lay_out_verdict(report, complete)
                           : (ww_layout){0};
    ww_buf text = {0};

    if (!count)
        return layout;
    for (size_t i = 0; i < WW_MIN(count, LISTED_SERIES); i++) {
        ww_buf_printf(&text, "Problem: %s.", json_string_value(json_array_get(problems, i)));
        *WW_PUSH(&layout.remarks) = ww_finish_line(&text);
    }
    ww_buf_printf(&text, "The job failed with %zu problem%s. %s", count, ww_plural(count),
                  layout.outcome ? layout.outcome : "There is no verdict.");
    free(layout.outcome);
    layout.outcome = ww_finish_line(&text);
    return layout;
}

void ww_layout_free(ww_layout *layout)
{
    for (size_t i = 0; i < layout->sections.count; i++) {
        free(layout->sections.at[i].title);
        ww_strings_free(&layout->sections.at[i].notes);
        ww_table_free(&layout->sections.at[i].table);
    }
    free(layout->sections.at);
    for (size_t i = 0; i < layout->advice.count; i++)
        ww_strings_free(&layout->advice.at[i].lines);
    free(layout->advice.at);
    ww_strings_free(&layout->remarks);
    free(layout->subject);
    free(layout->outcome);
    *layout = (ww_layout){0};
}
