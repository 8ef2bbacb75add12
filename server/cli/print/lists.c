/* Tables of runs, flaky series, settings, renames and pull requests. */
#include "server/cli/print/columns.h"
#include "server/cli/print/print.h"
#include "server/judge/reports/words.h"
#include "server/store/settings.h"

static void add_text(ww_table *table, const json_t *object, const char *key)
{
    const char *text = ww_json_member(object, key);

    ww_table_cell(table, "%s", text ? text : "");
}

static void add_short(ww_table *table, const json_t *object, const char *key)
{
    ww_buf text = {0};

    ww_word_hash(ww_json_member(object, key), &text);
    ww_table_cell(table, "%s", ww_buf_text(&text));
    ww_buf_free(&text);
}

static const char *counts_for(const json_t *run)
{
    if (ww_json_flag(run, "excluded"))
        return "excluded";
    if (ww_json_flag(run, "on_main"))
        return "main";
    if (ww_json_flag(run, "dirty"))
        return "dirty";
    return ww_json_member(run, "pull_request") ? "pull request" : "off main";
}

static void add_run(ww_table *table, const json_t *run)
{
    add_short(table, run, "id");
    add_text(table, run, "started_at");
    add_short(table, run, "commit");
    add_text(table, run, "branch");
    ww_table_cell(table, "%s", counts_for(run));
    add_text(table, run, "device");
    add_text(table, run, "card");
    if (ww_json_int(run, "shard_count"))
        ww_table_cell(table, "%lld/%lld", ww_json_int(run, "shard_index"),
                      ww_json_int(run, "shard_count"));
    else
        ww_table_cell(table, "%s", "");
    ww_table_cell(table, "%lld", ww_json_int(run, "result_count"));
    ww_table_cell(table, "%lld", ww_json_int(run, "failed_count"));
    add_text(table, run, "pushed_by");
    add_text(table, run, "note");
}

void ww_print_runs(const json_t *runs, ww_buf *out)
{
    ww_table table = {0};

    ww_add_columns(
        &table, "id,started,commit,branch,trend,device,card,shard,>results,>failed,pushed by,note");
    for (size_t i = 0; i < json_array_size(runs); i++)
        add_run(&table, json_array_get(runs, i));
    ww_table_print(&table, out);
    ww_table_free(&table);
}

/* "floor of peak_* for rle_*" */
static void add_scoped_name(ww_table *table, const char *name, const json_t *setting)
{
    bool any_metric =
        !ww_json_member(setting, "metric") || ww_json_is(setting, "metric", WW_EVERY_BENCHMARK);
    bool any_benchmark = ww_json_is(setting, "pattern", WW_EVERY_BENCHMARK);

    ww_table_cell(table, "%s%s%s%s%s", name, any_metric ? "" : " of ",
                  any_metric ? "" : ww_json_member(setting, "metric"), any_benchmark ? "" : " for ",
                  any_benchmark ? "" : ww_json_member(setting, "pattern"));
}

static void add_flaky(ww_table *table, const json_t *series)
{
    const json_t *largest = json_object_get(series, "largest_jump");
    ww_buf axes = {0};

    ww_table_cell(table, "%lld", ww_json_int(series, "jumps"));
    if (json_is_number(largest))
        ww_table_cell(table, "%.1f%%", 100 * json_number_value(largest));
    else
        ww_table_cell(table, "%s", "");
    ww_table_cell(table, "%lld", ww_json_int(series, "failures"));
    ww_table_cell(table, "%lld", ww_json_int(series, "commits"));
    add_text(table, series, "benchmark");
    ww_word_axes(series, &axes);
    ww_table_cell(table, "%s", ww_buf_text(&axes));
    add_text(table, series, "policy");
    add_text(table, series, "metric");
    add_text(table, series, "device");
    ww_buf_free(&axes);
}

void ww_print_flaky(const json_t *flaky, ww_buf *out)
{
    ww_table table = {0};

    ww_add_columns(&table,
                   ">jumps,>largest,>failures,>commits,benchmark,axes,policy,metric,device");
    for (size_t i = 0; i < json_array_size(flaky); i++)
        add_flaky(&table, json_array_get(flaky, i));
    if (json_array_size(flaky))
        ww_table_print(&table, out);
    ww_buf_printf(out, "%zu flaky series.\n", json_array_size(flaky));
    ww_table_free(&table);
}

void ww_print_settings(const json_t *settings, ww_buf *out)
{
    const char *main_branch = ww_json_member(settings, "main_branch");
    ww_table table = {0};
    json_t *floor, *direction;
    size_t i;

    ww_add_columns(&table, "setting,value");
    ww_table_cell(&table, "main-branch");
    ww_table_cell(&table, "%s",
                  main_branch ? main_branch : "the repository's default, or else main or master");
    json_array_foreach (json_object_get(settings, "floors"), i, floor) {
        add_scoped_name(&table, "floor", floor);
        ww_table_cell(&table, "%g%%", 100 * ww_json_real(floor, "floor"));
    }
    json_array_foreach (json_object_get(settings, "directions"), i, direction) {
        add_scoped_name(&table, "better", direction);
        add_text(&table, direction, "better");
    }
    for (const char *const *name = (const char *[]){"forge", "repository", NULL}; *name; name++) {
        if (ww_json_member(settings, *name)) {
            ww_table_cell(&table, "%s", *name);
            add_text(&table, settings, *name);
        }
    }
    ww_table_print(&table, out);
    ww_table_free(&table);
}

void ww_print_renames(const json_t *renames, ww_buf *out)
{
    ww_table table = {0};
    json_t *rename;
    size_t i;

    ww_add_columns(&table, "renamed,old,new,only in");
    json_array_foreach (renames, i, rename) {
        const char *old = ww_json_member(rename, "old"), *new = ww_json_member(rename, "new");

        if (ww_json_is(rename, "kind", "added_axis")) {
            ww_table_cell(&table, "added axis");
            ww_table_cell(&table, "%s", "");
            ww_table_cell(&table, "%s=%s", old, new);
        } else {
            add_text(&table, rename, "kind");
            add_text(&table, rename, "old");
            add_text(&table, rename, "new");
        }
        add_text(&table, ww_json_is(rename, "benchmark", "*") ? NULL : rename, "benchmark");
    }
    ww_table_print(&table, out);
    ww_table_free(&table);
}

void ww_print_pull_requests(const json_t *pulls, ww_buf *out)
{
    ww_table table = {0};
    json_t *pull;
    size_t i;

    ww_add_columns(&table, "pull request,measured,commit,branch,outcome,verdict");
    json_array_foreach (pulls, i, pull) {
        add_text(&table, pull, "pull_request");
        add_text(&table, pull, "started_at");
        add_short(&table, pull, "commit");
        add_text(&table, pull, "branch");
        add_text(&table, json_object_get(pull, "verdict"), "outcome");
        add_text(&table, json_object_get(pull, "verdict"), "words");
    }
    ww_table_print(&table, out);
    ww_table_free(&table);
}
