#include "server/service/webhook/message.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"
#include "core/run/run.h"
#include "server/client/http.h"
#include "server/judge/reports/words.h"

enum {
    LONGEST_TEXT = 200 /* bytes of one name or subject */
};

typedef void word_function(const json_t *change, ww_buf *out);

static void add_escaped(const char *text, ww_buf *out)
{
    for (; *text; text++) {
        const char *entity = *text == '&'   ? "&amp;"
                             : *text == '<' ? "&lt;"
                             : *text == '>' ? "&gt;"
                                            : NULL;

        ww_buf_add(out, entity ? entity : text, entity ? strlen(entity) : 1);
    }
}

/* As code, where no chat program finds markup, a link or a mention. Nothing if the words are empty.
 */
static void add_literal(const char *before, word_function *word, const json_t *change, ww_buf *out)
{
    ww_buf words = {0};

    word(change, &words);
    ww_buf_shorten(&words, LONGEST_TEXT);
    char *line = ww_utf8_printable(ww_buf_text(&words));
    for (char *tick = line; (tick = strchr(tick, '`'));)
        *tick = '\'';
    if (*line) {
        ww_buf_printf(out, "%s`", before);
        add_escaped(line, out);
        ww_buf_puts(out, "`");
    }
    free(line);
    ww_buf_free(&words);
}

static void word_commit_subject(const json_t *change, ww_buf *out)
{
    const char *subject = ww_json_member(change, "commit_subject");

    ww_buf_puts(out, subject ? subject : "");
}

static void word_series(const json_t *change, ww_buf *out)
{
    ww_buf_puts(out, ww_json_member(change, "benchmark"));
    ww_buf_puts(out, json_object_size(json_object_get(change, "axes")) ? " " : "");
    ww_word_axes(change, out);
    if (!ww_json_is(change, "policy", WW_DEFAULT_POLICY))
        ww_buf_printf(out, " (%s)", ww_json_member(change, "policy"));
}

static void word_device(const json_t *change, ww_buf *out)
{
    ww_buf_puts(out, ww_json_member(change, "device"));
}

/* To the page of `commit`, or for NULL to the first page. */
static void add_link(const char *dashboard, const char *commit, ww_buf *out)
{
    ww_buf url = {0};

    if (!dashboard)
        return;
    ww_buf_printf(&url, "%s%s", dashboard, dashboard[strlen(dashboard) - 1] == '/' ? "" : "/");
    ww_url_add_parameter(&url, "page", commit ? "commit" : NULL);
    ww_url_add_parameter(&url, "commit", commit);
    ww_buf_puts(out, "\n<");
    add_escaped(url.data, out);
    ww_buf_puts(out, "|Open the dashboard>");
    ww_buf_free(&url);
}

/* Takes both. */
static char *finish(ww_buf *text, json_t *message)
{
    json_object_set_new(message, "text", ww_json_text(text->data));
    char *body = ww_json_canonical(message);
    json_decref(message);
    ww_buf_free(text);
    return body;
}

char *ww_message_of_group(const json_t *group, const json_t *worst, const char *dashboard)
{
    const char *commit = ww_json_member(group, "commit"), *cause = ww_json_member(group, "cause");
    size_t count = (size_t)ww_json_int(group, "count"), i;
    json_t *first = json_array_get(worst, 0), *change;
    ww_buf text = {0};

    ww_buf_printf(&text, "*%zu confirmed regression%s*", count, ww_plural(count));
    add_literal(" at ", ww_word_range, first, &text);
    ww_buf_printf(&text, ", cause: %s", cause);
    add_literal("\n", word_commit_subject, first, &text);
    json_array_foreach (worst, i, change) {
        ww_buf_puts(&text, "\n• ");
        ww_word_size(change, &text);
        add_literal(" in ", ww_word_metric, change, &text);
        add_literal(" ", word_series, change, &text);
        add_literal(" on ", word_device, change, &text);
        add_literal(": ", ww_word_detail, change, &text);
    }
    if (count > json_array_size(worst))
        ww_buf_printf(&text, "\n… and %zu more", count - json_array_size(worst));
    add_link(dashboard, commit, &text);
    return finish(
        &text, json_pack("{sssssI}", "commit", commit, "cause", cause, "count", (json_int_t)count));
}

char *ww_message_of_others(size_t groups, const char *dashboard)
{
    ww_buf text = {0};

    ww_buf_printf(&text, "Earlier commits have *%zu more group%s of confirmed regressions*.",
                  groups, ww_plural(groups));
    add_link(dashboard, NULL, &text);
    return finish(&text, json_object());
}

static void add_hours(const json_t *hours, ww_buf *out)
{
    double count = json_number_value(hours);

    if (count < 48)
        ww_buf_printf(out, "%.0f hours", count);
    else
        ww_buf_printf(out, "%.0f days", floor(count / 24));
}

char *ww_message_of_late_device(const json_t *late, const char *dashboard)
{
    const json_t *usual = json_object_get(late, "usual_hours");
    ww_buf text = {0};

    add_literal("", word_device, late, &text);
    ww_buf_puts(&text, " *is late*: it has not measured the main branch for ");
    add_hours(json_object_get(late, "silent_hours"), &text);
    ww_buf_printf(&text, ", since %.10s.", ww_json_member(late, "last_run_at"));
    if (json_is_number(usual)) {
        ww_buf_puts(&text, " It usually does so at least every ");
        add_hours(usual, &text);
        ww_buf_puts(&text, ".");
    }
    ww_buf_puts(&text, " Has its runner stopped?");
    add_link(dashboard, NULL, &text);
    return finish(&text, json_pack("{sOsO}", "late_device", json_object_get(late, "device"),
                                   "last_run_at", json_object_get(late, "last_run_at")));
}
