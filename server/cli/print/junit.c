#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"
#include "server/cli/print/print.h"
#include "server/judge/reports/words.h"

static void add_escaped(const char *value, ww_buf *out)
{
    char *text = ww_utf8_printable(value);

    for (const char *c = text; *c; c++) {
        /* U+FFFE and U+FFFF are valid UTF-8, but not XML. */
        if (ww_starts_with(c, "\xef\xbf\xbe") || ww_starts_with(c, "\xef\xbf\xbf"))
            c += 2;
        else if (strchr("<>&\"", *c))
            ww_buf_printf(out, "&#%d;", *c);
        else
            ww_buf_add(out, c, 1);
    }
    free(text);
}

static void add_attribute(const char *name, const char *value, ww_buf *out)
{
    ww_buf_printf(out, " %s=\"", name);
    add_escaped(value, out);
    ww_buf_puts(out, "\"");
}

/* Some readers show the attribute, and GitLab shows the text. */
static void add_outcome(const char *element, const char *message, ww_buf *out)
{
    ww_buf_printf(out, "<%s", element);
    add_attribute("message", message, out);
    ww_buf_puts(out, ">");
    add_escaped(message, out);
    ww_buf_printf(out, "</%s>", element);
}

typedef struct {
    ww_buf cases;
    json_t *names; /* the set of those written */
    size_t failures, skipped;
} suite;

/* `element` is NULL for a pass. A series gets one case, its first; returns whether this was it. */
static bool add_case(suite *tests, const json_t *series, const char *element, const char *message)
{
    char *name = ww_series_name(series);
    bool first = !json_object_get(tests->names, name);

    if (first) {
        json_object_set_new(tests->names, name, json_true());
        ww_buf_puts(&tests->cases, "    <testcase");
        add_attribute("classname", ww_json_member(series, "benchmark"), &tests->cases);
        add_attribute("name", name, &tests->cases);
        if (element) {
            ww_buf_puts(&tests->cases, ">");
            add_outcome(element, message, &tests->cases);
        }
        ww_buf_puts(&tests->cases, element ? "</testcase>\n" : "/>\n");
    }
    free(name);
    return first;
}

static void add_failure(suite *tests, const json_t *change)
{
    ww_buf message = {0}, detail = {0};

    ww_word_size(change, &message);
    ww_buf_puts(&message, " at ");
    ww_word_range(change, &message);
    ww_word_detail(change, &detail);
    ww_buf_printf(&message, ", cause: %s%s%s", ww_json_member(change, "cause"),
                  detail.size ? "; " : "", ww_buf_text(&detail));
    tests->failures += add_case(tests, change, "failure", message.data);
    ww_buf_free(&message);
    ww_buf_free(&detail);
}

/* A job that is incomplete must not show as a row of passes. */
static void add_problem(const char *sentence, size_t number, ww_buf *out)
{
    ww_buf_printf(out, "    <testcase classname=\"warpwatch\" name=\"problem %zu\"><error", number);
    add_attribute("message", sentence, out);
    ww_buf_puts(out, "/></testcase>\n");
}

void ww_print_junit(const json_t *report, ww_buf *out)
{
    suite tests = {.names = json_object()};
    json_t *problems = json_object_get(report, "problems"), *entry;
    size_t errors = json_array_size(problems), i;

    json_array_foreach (problems, i, entry)
        add_problem(json_string_value(entry), i + 1, &tests.cases);
    json_array_foreach (json_object_get(report, "changes"), i, entry)
        if (ww_json_flag(entry, "fails"))
            add_failure(&tests, entry);
    json_array_foreach (json_object_get(report, "series"), i, entry)
        add_case(&tests, entry, NULL, NULL);
    json_array_foreach (json_object_get(report, "not_judged"), i, entry)
        tests.skipped += add_case(&tests, entry, "skipped", ww_json_member(entry, "reason"));
    json_array_foreach (json_object_get(report, "skipped"), i, entry)
        tests.skipped += add_case(&tests, entry, "skipped", ww_json_member(entry, "reason"));
    json_array_foreach (json_object_get(report, "unchanged"), i, entry)
        tests.skipped += add_case(&tests, entry, "skipped", "the same kernels as at the base");
    json_array_foreach (json_object_get(report, "missing"), i, entry)
        tests.skipped += add_case(&tests, entry, "skipped", "missing from this commit's runs");
    ww_buf_printf(out,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                  "  <testsuite name=\"warpwatch\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\""
                  " skipped=\"%zu\">\n%s  </testsuite>\n</testsuites>\n",
                  json_object_size(tests.names) + errors, tests.failures, errors, tests.skipped,
                  ww_buf_text(&tests.cases));
    ww_buf_free(&tests.cases);
    json_decref(tests.names);
}
