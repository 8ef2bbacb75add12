#include "bench/tune/summary.h"

#include <math.h>

#include "bench/tune/names.h"
#include "core/base/alloc.h"
#include "core/base/table.h"

typedef struct {
    size_t timed, unfit, failed;
} counts;

/* The present policy is no variant. */
static void count_variants(const ww_search *search, counts *sum)
{
    for (size_t i = WW_PRESENT + 1; i < search->count; i++) {
        sum->timed += search->at[i].status == WW_STATUS_OK && !isnan(search->at[i].score);
        sum->unfit += search->at[i].status == WW_STATUS_SKIPPED;
        sum->failed += search->at[i].status > WW_STATUS_SKIPPED;
    }
}

static const char *why_unchanged(const ww_tune_class *tuned, counts own)
{
    if (tuned->search.at[WW_PRESENT].status != WW_STATUS_OK)
        return "none: 'default' itself cannot be measured";
    if (!tuned->searched_s)
        return "none: the budget left no time for it";
    if (!own.timed)
        return "none: no other variant ran";
    return tuned->finalists.count ? "none: no finalist is surely better"
                                  : "none: no variant was better";
}

static void add_row(const ww_tune_class *tuned, bool names_device, ww_table *table)
{
    const ww_search *search = &tuned->search;
    ww_buf name = {0}, change = {0};
    counts own = {0};

    count_variants(search, &own);
    ww_class_show(tuned, &name);
    if (tuned->winner == WW_PRESENT)
        ww_buf_puts(&change, why_unchanged(tuned, own));
    else
        ww_policy_show(search->problem.policy_type, search->at[tuned->winner].policy,
                       search->at[WW_PRESENT].policy, &change);
    ww_table_cell(table, "%s", names_device ? tuned->target->info.name : "");
    ww_table_cell(table, "%s", name.data);
    ww_table_cell(table, "%zu", tuned->jobs.count);
    ww_table_cell(table, "%zu", own.timed);
    if (tuned->winner == WW_PRESENT) {
        for (int i = 0; i < 3; i++)
            ww_table_cell(table, "%s", "");
    } else {
        ww_table_duration(table, tuned->present_ns);
        ww_table_duration(table, tuned->winner_ns);
        ww_table_cell(table, "%.3fx", tuned->present_ns / tuned->winner_ns);
    }
    ww_table_cell(table, "%s", change.data);
    ww_buf_free(&name);
    ww_buf_free(&change);
}

void ww_tune_summary(const ww_tune_classes *classes, ww_buf *out)
{
    static const char *const figures[] = {"states", "variants", "present", "tuned", "speed-up"};
    bool names_device = classes->at[0].target != classes->at[classes->count - 1].target;
    ww_table table = {0};
    counts all = {0};
    double seconds = 0;

    ww_buf_printf(out, "%s on %s\n\n", classes->at->search.problem.policy_type->name,
                  names_device ? "several devices" : classes->at->target->info.name);
    ww_table_column(&table, "device", WW_ALIGN_LEFT);
    ww_table_column(&table, "class", WW_ALIGN_LEFT);
    for (size_t i = 0; i < WW_COUNT(figures); i++)
        ww_table_column(&table, figures[i], WW_ALIGN_RIGHT);
    ww_table_column(&table, "change", WW_ALIGN_LEFT);
    for (size_t i = 0; i < classes->count; i++) {
        add_row(&classes->at[i], names_device, &table);
        count_variants(&classes->at[i].search, &all);
        seconds += classes->at[i].searched_s;
    }
    ww_table_print(&table, out);
    ww_buf_printf(out,
                  "\nChecked and timed %zu variant%s in %.1f s of search (%.1f a second); %zu more "
                  "could not run, and %zu failed.\n",
                  all.timed, ww_plural(all.timed), seconds, (double)all.timed / fmax(seconds, 1e-3),
                  all.unfit, all.failed);
    ww_table_free(&table);
}
