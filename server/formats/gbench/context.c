#include "server/formats/gbench/context.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/timestamp.h"
#include "server/formats/convert.h"

/* The keys that can explain a change. Other keys that users add, such as a commit's hash, would be
 * blamed for every change. */
static const char *const environment_keys[] = {"library_version", "library_build_type",
                                               "cpu_scaling_enabled"};

/* Projects name these as they like: Kokkos has KOKKOS_COMPILER_GNU and "Driver Version". */
static const struct {
    const char *word, *fact;
} toolchain[] = {
    {"compiler", "compiler"},    {"toolkit", "toolkit"}, {"cuda_version", "toolkit"},
    {"cuda version", "toolkit"}, {"driver", "driver"},
};

/* Old versions wrote local time without its zone. Reading that as UTC gives the same run on every
 * machine. */
static char *read_date(const char *text)
{
    static const char *const old_formats[] = {"%m/%d/%y %H:%M:%S", "%Y/%m/%d-%H:%M:%S"};
    char *date = ww_timestamp_assuming_utc(text);

    for (size_t i = 0; i < WW_COUNT(old_formats) && !date; i++) {
        struct tm fields = {0};
        const char *end = strptime(text, old_formats[i], &fields);

        if (end && !*end)
            date = ww_timestamp_format(timegm(&fields));
    }
    return date;
}

/* The file names no model. Its clock and its host's name change from night to night, which leaves
 * the threads and the caches: "16-thread CPU (L1 48 KiB, L2 1280 KiB, L3 18 MiB)". */
static char *describe_cpu(const json_t *context)
{
    double threads = ww_member_figure(context, "num_cpus");
    const json_t *cache;
    ww_buf name = {0};
    size_t i, listed = 0;

    if (threads > 0)
        ww_buf_printf(&name, "%g-thread CPU", threads);
    else
        ww_buf_puts(&name, "unknown CPU");
    json_array_foreach (json_object_get(context, "caches"), i, cache) {
        int64_t kib = ww_count_near(ww_member_figure(cache, "size") / 1024);
        bool in_mib = kib % 1024 == 0;

        if (kib && !ww_json_is(cache, "type", "Instruction"))
            ww_buf_printf(&name, "%sL%g %lld %s", listed++ ? ", " : " (",
                          ww_member_figure(cache, "level"), (long long)(in_mib ? kib / 1024 : kib),
                          in_mib ? "MiB" : "KiB");
    }
    ww_buf_puts(&name, listed ? ")" : "");
    return ww_buf_take(&name);
}

/* Appends "KEY VALUE" for every key with the word in its name, and only the value for a key that
 * is just the word. */
static void add_matching(const json_t *context, const char *word, ww_buf *text)
{
    const char *key;
    json_t *value;

    json_object_foreach ((json_t *)context, key, value) {
        char *said = strcasestr(key, word) ? ww_json_scalar_text(value) : NULL;
        bool is_plain = !strcasecmp(key, word);

        if (said)
            ww_buf_printf(text, "%s%s%s%s", text->size ? ", " : "", is_plain ? "" : key,
                          is_plain ? "" : " ", said);
        free(said);
    }
}

static json_t *describe_toolchain(const json_t *context, const char *fact)
{
    ww_buf text = {0};

    for (size_t i = 0; i < WW_COUNT(toolchain); i++)
        if (!strcmp(toolchain[i].fact, fact))
            add_matching(context, toolchain[i].word, &text);
    ww_buf_shorten(&text, WW_MAX_NAME / 2);
    json_t *described = text.size ? ww_json_text(text.data) : NULL;
    ww_buf_free(&text);
    return described;
}

void ww_gbench_read_context(const json_t *context, ww_run *run)
{
    const char *date = ww_json_member(context, "date");

    run->started_at = date ? read_date(date) : NULL;
    run->device.name = describe_cpu(context);
    run->device.kind = ww_strdup("cpu");
    run->environment = json_object();
    for (size_t i = 0; i < WW_COUNT(environment_keys); i++)
        ww_copy_member(run->environment, context, environment_keys[i]);
    json_object_set_new(run->environment, "compiler", describe_toolchain(context, "compiler"));
    json_object_set_new(run->environment, "toolkit", describe_toolchain(context, "toolkit"));
    json_t *driver = describe_toolchain(context, "driver");
    run->device.driver = ww_strdup(json_string_value(driver));
    json_decref(driver);
    ww_note_source(run, "program", json_deep_copy(json_object_get(context, "executable")));
    ww_note_source(run, "context", json_deep_copy(context));
}
