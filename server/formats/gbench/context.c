#include "server/formats/gbench/context.h"

#include <time.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/timestamp.h"
#include "server/formats/convert.h"

/* The keys that can explain a change. Other keys that users add, such as a commit's hash, would be
 * blamed for every change. */
static const char *const environment_keys[] = {"library_version", "library_build_type",
                                               "cpu_scaling_enabled", "compiler", "toolkit"};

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

void ww_gbench_read_context(const json_t *context, ww_run *run)
{
    const char *date = ww_json_member(context, "date");

    run->started_at = date ? read_date(date) : NULL;
    run->device.name = describe_cpu(context);
    run->device.kind = ww_strdup("cpu");
    run->environment = json_object();
    for (size_t i = 0; i < WW_COUNT(environment_keys); i++)
        ww_copy_member(run->environment, context, environment_keys[i]);
    ww_note_source(run, "program", json_deep_copy(json_object_get(context, "executable")));
    ww_note_source(run, "context", json_deep_copy(context));
}
