#include "server/judge/kernels/summary.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"

typedef struct {
    json_t *fields;
    ww_buf text;
    size_t start; /* of its clauses */
} line;

static json_int_t side_of(const line *of, const char *key, const char *side)
{
    return ww_json_int(json_object_get(of->fields, key), side);
}

static void begin_clause(line *to)
{
    ww_buf_puts(&to->text, to->text.size > to->start ? ", " : "");
}

static void add_figure(line *to, const char *key, const char *what, const char *unit)
{
    if (!json_object_get(to->fields, key))
        return;
    begin_clause(to);
    ww_buf_printf(&to->text, "%s %lld → %lld%s", what, side_of(to, key, "old"),
                  side_of(to, key, "new"), unit);
}

/* This clause comes after those on registers, shared memory and threads, which cause it. */
static void add_occupancy(line *to)
{
    const json_t *share = json_object_get(to->fields, "occupancy");
    json_int_t blocks = side_of(to, "blocks_per_sm", "new");
    const char *so = to->text.size > to->start ? ", so " : "";

    if (blocks)
        ww_buf_printf(&to->text, "%s%lld %s an SM in place of %lld", so, blocks,
                      blocks == 1 ? "block fits" : "blocks fit",
                      side_of(to, "blocks_per_sm", "old"));
    if (share)
        ww_buf_printf(&to->text, " (occupancy %.0f%% → %.0f%%)", 100 * ww_json_real(share, "old"),
                      100 * ww_json_real(share, "new"));
}

static void add_attribute_name(line *to, const char *name)
{
    if (!strcmp(name, "programmatic_stream_serialization"))
        name = "programmatic serialization";
    else if (!strcmp(name, "cooperative"))
        name = "a cooperative grid";
    for (; *name; name++)
        ww_buf_add(&to->text, *name == '_' ? " " : name, 1);
}

static void add_attribute(line *to, const char *name, const json_t *field)
{
    char *old = ww_json_scalar_text(json_object_get(field, "old"));
    char *new = ww_json_scalar_text(json_object_get(field, "new"));

    begin_clause(to);
    ww_buf_puts(&to->text, !new ? "no longer launched with " : !old ? "now launched with " : "");
    add_attribute_name(to, name);
    if (old && new)
        ww_buf_printf(&to->text, " %s → %s", old, new);
    else if (new != NULL && strcmp(new, "1"))
        ww_buf_printf(&to->text, " %s", new);
    free(old);
    free(new);
}

static void add_launches(line *to)
{
    json_int_t old = side_of(to, "launches", "old"), new = side_of(to, "launches", "new");

    if (old && new)
        ww_buf_printf(&to->text, "launched %lld time%s in place of %lld", new,
                      ww_plural((size_t) new), old);
    else if (old || new)
        ww_buf_puts(&to->text, new ? "now launched" : "no longer launched");
}

/* Other registers or spills already show that the instructions differ. */
static void add_code(line *to, bool same_code)
{
    if (same_code)
        ww_buf_puts(&to->text, "same code");
    if (!json_object_get(to->fields, "code_hash") || json_object_get(to->fields, "registers") ||
        json_object_get(to->fields, "local_bytes"))
        return;
    ww_buf_puts(&to->text, "other instructions");
    if (json_object_get(to->fields, "code_bytes"))
        ww_buf_printf(&to->text, " (%lld → %lld bytes)", side_of(to, "code_bytes", "old"),
                      side_of(to, "code_bytes", "new"));
}

char *ww_summarize_kernel(const char *name, bool same_code, json_t *fields)
{
    const char *old_name = ww_json_member(json_object_get(fields, "name"), "old"), *key;
    line summary = {fields};
    json_t *field;

    ww_buf_printf(&summary.text, "%s: ", name);
    summary.start = summary.text.size;
    add_launches(&summary);
    add_code(&summary, same_code);
    if (old_name) {
        begin_clause(&summary);
        ww_buf_printf(&summary.text, "in place of %s", old_name);
    }
    add_figure(&summary, "position", "place in the order of launches", "");
    add_figure(&summary, "registers", "registers", "");
    add_figure(&summary, "shared_bytes", "shared memory", " bytes");
    add_figure(&summary, "threads", "threads per block", "");
    add_occupancy(&summary);
    add_figure(&summary, "local_bytes", "spills and stack", " bytes per thread");
    json_object_foreach (fields, key, field)
        if (ww_starts_with(key, WW_ATTRIBUTE_PREFIX))
            add_attribute(&summary, key + strlen(WW_ATTRIBUTE_PREFIX), field);
    add_figure(&summary, "blocks", "blocks", "");
    return ww_buf_take(&summary.text);
}
