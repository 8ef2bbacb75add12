/* A job that never reported must not pass for one that found nothing. */
#include "server/store/shards.h"

#include "core/base/json.h"
#include "server/judge/reports/builder.h"

/* Appends "2/8" or "2/8 to 5/8", unless there is none from `first` up to `end`. */
static void add_range(json_int_t first, json_int_t end, json_int_t count, ww_buf *out)
{
    if (first < end)
        ww_buf_printf(out, "%s%lld/%lld", out->size ? ", " : "", first, count);
    if (first + 1 < end)
        ww_buf_printf(out, "%s%lld/%lld", first + 2 < end ? " to " : ", ", end - 1, count);
}

static void list_missing(const json_t *split, ww_buf *out)
{
    json_int_t count = ww_json_int(split, "count"), next = 0;
    json_t *index;
    size_t i;

    json_array_foreach (json_object_get(split, "finished"), i, index) {
        add_range(next, json_integer_value(index), count, out);
        next = json_integer_value(index) + 1;
    }
    add_range(next, count, count, out);
}

static void describe_gaps(const json_t *split, ww_buf *out)
{
    const char *suite = ww_json_member(split, "suite");
    size_t unfinished = (size_t)ww_json_int(split, "unfinished");
    bool one = ww_json_int(split, "missing") == 1;
    ww_buf list = {0};

    list_missing(split, &list);
    ww_buf_printf(out, "%sshard%s %s of commit '%.12s' %s missing on '%.80s'",
                  out->size ? "; " : "", one ? "" : "s", list.data, ww_json_member(split, "commit"),
                  one ? "is" : "are", ww_json_member(split, "device"));
    if (suite)
        ww_buf_printf(out, " in suite '%.120s'", suite);
    if (unfinished)
        ww_buf_printf(out, " (%zu run%s ended early)", unfinished, ww_plural(unfinished));
    ww_buf_free(&list);
}

int ww_require_all_shards(const ww_builder *builder, const ww_ids *runs, ww_err *err)
{
    const size_t most_bytes = sizeof err->message - 200; /* so that the advice still fits */
    json_t *splits = ww_db_list_splits(builder->db, runs, err), *split;
    int rc = splits ? 0 : -1;
    size_t lacking = 0, i;
    ww_buf gaps = {0};

    json_array_foreach (splits, i, split) {
        if (ww_json_int(split, "missing")) {
            describe_gaps(split, &gaps);
            lacking++;
        }
    }
    ww_buf_shorten(&gaps, most_bytes);
    if (lacking)
        rc = WW_FAIL(err, "%s; check once every shard is in%s", gaps.data,
                     lacking > 1 ? ". Shards add up only if their device, options and count agree"
                                 : "");
    ww_buf_free(&gaps);
    json_decref(splits);
    return rc;
}
