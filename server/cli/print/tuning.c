/* The report of `warpwatch tune` as text. */
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/table.h"
#include "core/base/utf8.h"
#include "server/cli/print/columns.h"
#include "server/cli/print/print.h"
#include "server/drive/variant/macros.h"
#include "server/judge/reports/words.h"

typedef struct {
    const char *key, *words;
} phrase;

static const phrase verdicts[] = {
    {"better", "better"},           {"no_gain", "gains under 1%"},
    {"unsure", "within the noise"}, {"loses_a_state", "loses 2% or more in a state"},
    {"failed", "failed"},
};

static const phrase outcomes[] = {
    {"timed", "timed"},
    {"duplicate", "had the same code as another"},
    {"build_failed", "did not build"},
    {"skipped", "left out a state"},
    {"wrong", "gave a wrong result"},
    {"crashed", "crashed"},
    {"timeout", "hung"},
    {"check_failed", "failed the check"},
};

/* A program's words must not steer the terminal. */
static void put_plain(const char *text, ww_buf *out)
{
    char *printable = ww_utf8_printable(text ? text : "");

    ww_buf_puts(out, printable);
    free(printable);
}

static void print_winner(const json_t *report, ww_buf *out)
{
    const json_t *worst = json_object_get(report, "worst_state");
    ww_buf state = {0};

    ww_buf_printf(out, "%s beats the baseline by %.3fx ± %.3f, in %.0f fresh rounds.\n",
                  ww_json_member(report, "name"), ww_json_real(report, "speedup"),
                  ww_json_real(report, "margin"), ww_json_real(report, "rounds"));
    ww_buf_printf(&state, "Its worst state is %s%s", ww_json_member(worst, "benchmark"),
                  json_object_size(json_object_get(worst, "axes")) ? " " : "");
    ww_word_axes(worst, &state);
    ww_buf_printf(&state, ", at %.3fx: from ", ww_json_real(worst, "speedup"));
    ww_word_quantity(worst, "baseline", &state);
    ww_buf_puts(&state, " to ");
    ww_word_quantity(worst, "value", &state);
    put_plain(state.data, out);
    ww_buf_puts(out, ".\n\n");
    ww_macros_define(json_object_get(report, "best"), out);
    ww_buf_free(&state);
}

static void print_finalists(const json_t *finalists, ww_buf *out)
{
    ww_table table = {0};
    const json_t *finalist;
    size_t i;

    ww_add_columns(&table, "finalist,>speed-up,>worst state,verdict");
    json_array_foreach (finalists, i, finalist) {
        const json_t *worst = json_object_get(finalist, "worst_state");
        size_t verdict = 0;

        while (verdict + 1 < WW_COUNT(verdicts) &&
               !ww_json_is(finalist, "verdict", verdicts[verdict].key))
            verdict++;
        ww_table_cell(&table, "%s", ww_json_member(finalist, "name"));
        ww_table_cell(&table, worst ? "%.3fx ± %.3f" : "-", ww_json_real(finalist, "speedup"),
                      ww_json_real(finalist, "margin"));
        ww_table_cell(&table, worst ? "%.3fx" : "-", ww_json_real(worst, "speedup"));
        ww_table_cell(&table, "%s", verdicts[verdict].words);
    }
    ww_buf_puts(out, "\n");
    ww_table_print(&table, out);
    ww_table_free(&table);
}

static void print_example(const json_t *failures, const char *outcome, ww_buf *out)
{
    const json_t *failure;
    size_t i;

    json_array_foreach (failures, i, failure)
        if (ww_json_is(failure, "outcome", outcome)) {
            ww_buf_printf(out, ", such as %s: ", ww_json_member(failure, "name"));
            put_plain(ww_json_member(failure, "message"), out);
            return;
        }
}

static void print_counts(const json_t *report, ww_buf *out)
{
    const json_t *counts = json_object_get(report, "variants");
    double here = ww_json_real(counts, "tried_here"),
           seconds = ww_json_real(report, "search_seconds");

    ww_buf_printf(out, "\nTried %.0f of %.15g variants", ww_json_real(counts, "tried"),
                  ww_json_real(counts, "possible"));
    if (here && here < ww_json_real(counts, "tried"))
        ww_buf_printf(out, ", %.0f of them here", here);
    if (here)
        ww_buf_printf(out, " in %.0f s (%.0f an hour)", seconds, here / seconds * 3600);
    ww_buf_puts(out, ".\n");
    for (size_t i = 0; i < WW_COUNT(outcomes); i++)
        if (ww_json_real(counts, outcomes[i].key)) {
            ww_buf_printf(out, "%6.0f %s", ww_json_real(counts, outcomes[i].key),
                          outcomes[i].words);
            print_example(json_object_get(report, "failures"), outcomes[i].key, out);
            ww_buf_puts(out, "\n");
        }
    if (ww_json_real(counts, "duplicate") > 1 &&
        ww_json_real(counts, "duplicate") + 1 >= ww_json_real(counts, "tried"))
        ww_buf_puts(out, "The parameters do not change the code. Does the source use them? If they "
                         "are only arguments of its kernels, give --time-duplicates.\n");
}

void ww_print_tuning(const json_t *report, ww_buf *out)
{
    const json_t *finalists = json_object_get(report, "finalists");

    if (json_is_object(json_object_get(report, "best")))
        print_winner(report, out);
    else if (json_array_size(finalists))
        ww_buf_puts(out, "Nothing is better than the baseline: no finalist was confirmed.\n");
    else if (ww_json_real(json_object_get(report, "variants"), "timed"))
        ww_buf_puts(out, "Nothing is better than the baseline.\n");
    else
        ww_buf_puts(out, "Nothing is better than the baseline: there is no variant to rank.\n");
    if (json_array_size(finalists))
        print_finalists(finalists, out);
    print_counts(report, out);
    if (!ww_json_flag(report, "checked"))
        ww_buf_puts(out, "\nNo output was checked. Unless the program checks its own, a variant "
                         "may be fast because it is wrong; give --check COMMAND.\n");
    else if (json_array_size(finalists))
        ww_buf_puts(out, "\nEvery finalist passed the check.\n");
}
