#include "server/client/instructions.h"

#include "core/base/json.h"
#include "server/judge/reports/instructions.h"

enum {
    MOST_KERNELS = 3 /* of a report; each takes nvdisasm about a second */
};

static json_t *hashes_of(const json_t *entry)
{
    return json_object_get(json_object_get(entry, "fields"), "code_hash");
}

bool ww_has_other_code(const json_t *entry)
{
    return hashes_of(entry);
}

json_t *ww_source_instructions(const ww_source *source, const json_t *entry, ww_err *err)
{
    const char *old = ww_json_member(hashes_of(entry), "old");
    const char *new = ww_json_member(hashes_of(entry), "new");
    json_t *diff =
        source->db ? ww_compare_instructions(source->db, old, new, err)
                   : ww_remote_call(&source->remote, "instructions",
                                    (const char *const[]){"old", old, "new", new, NULL}, NULL, err);

    json_object_set(diff, "kernel", json_object_get(entry, "kernel"));
    return diff;
}

void ww_report_instructions(const ww_source *source, json_t *report)
{
    json_t *tried = json_object(), *found = json_array(), *change;
    ww_source impatient = *source;
    size_t i;

    impatient.remote.retries = 0;
    json_array_foreach (json_object_get(report, "changes"), i, change) {
        const json_t *entry = json_array_get(json_object_get(change, "kernel_diff"), 0);
        const char *hash = ww_json_member(hashes_of(entry), "new");

        if (!hash || !ww_json_flag(change, "fails") || json_object_get(tried, hash) ||
            json_object_size(tried) == MOST_KERNELS)
            continue;
        json_object_set_new(tried, hash, json_true());
        json_t *diff = ww_source_instructions(&impatient, entry, &(ww_err){0});
        json_object_del(diff, "diff");
        json_array_append_new(found, diff);
    }
    if (json_array_size(found))
        json_object_set(report, "instructions", found);
    json_decref(found);
    json_decref(tried);
}
