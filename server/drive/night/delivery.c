#include "server/drive/night/delivery.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "core/base/hash.h"
#include "server/drive/program/folder.h"

/* Outside the checkout, which a CI wipes, and one for each destination, since projects may share a
 * machine. */
static char *usual_outbox(const ww_source *source)
{
    const char *state = ww_getenv("XDG_STATE_HOME"), *home = ww_getenv("HOME");

    if (ww_getenv("WARPWATCH_OUTBOX"))
        return ww_strdup(ww_getenv("WARPWATCH_OUTBOX"));
    if (!state && !home)
        return NULL;
    char *destination = source->db ? realpath(source->db_path, NULL) : ww_source_name(source);
    char hex[WW_HASH_TEXT_SIZE];
    ww_hash hash = {0};

    ww_hash_add_text(&hash, destination ? destination : source->db_path);
    ww_hash_text(&hash, hex);
    free(destination);
    return ww_format("%s%s/warpwatch/outbox-%.12s", state ? state : home,
                     state ? "" : "/.local/state", hex);
}

int ww_delivery_open(const ww_source *source, ww_delivery *delivery, ww_err *err)
{
    *delivery = (ww_delivery){source, usual_outbox(source)};
    if (delivery->outbox && !ww_make_writable_folder(delivery->outbox, err))
        return 0;
    free(delivery->outbox);
    delivery->outbox = ww_work_folder_open(NULL, err);
    delivery->is_temporary = true;
    return delivery->outbox ? 0 : -1;
}

static int store_waiting(ww_delivery *delivery, const ww_source *source, const ww_runs *runs,
                         ww_err *err)
{
    ww_runs rest = {runs->at + delivery->stored, runs->count - delivery->stored};

    if (rest.count && ww_source_add_runs(source, &rest, &(size_t){0}, err))
        return -1;
    for (size_t i = 0; i < delivery->waiting.count; i++)
        unlink(delivery->waiting.at[i]);
    ww_strings_free(&delivery->waiting);
    delivery->stored = runs->count;
    return 0;
}

int ww_delivery_add(ww_delivery *delivery, const ww_runs *runs, size_t first, ww_err *err)
{
    ww_source impatient = *delivery->source;
    char *path =
        ww_outbox_put(delivery->outbox, &(ww_runs){runs->at + first, runs->count - first}, err);

    if (path)
        *WW_PUSH(&delivery->waiting) = path;
    else
        impatient.remote.say("warning: %s", err->message);
    impatient.remote.retries = 0;
    if (delivery->is_down || !store_waiting(delivery, &impatient, runs, err))
        return 0;
    if (err->kind == WW_ERR_CONFLICT && path) {
        delivery->has_refused = true;
        ww_strings_free(&delivery->waiting);
        return WW_FAIL_IN(err, "results were refused, and are kept in '%s'", delivery->outbox);
    }
    impatient.remote.say("warning: %s; keeping the results in '%s' for now", err->message,
                         delivery->outbox);
    delivery->is_down = true;
    return 0;
}

int ww_delivery_flush(ww_delivery *delivery, const ww_runs *runs, ww_err *err)
{
    const ww_source *source = delivery->source;
    ww_sent sent = {0};

    if (store_waiting(delivery, source, runs, err)) {
        if (!delivery->waiting.count)
            return WW_FAIL_IN(err, "the results were not stored");
        return WW_FAIL_IN(err, "the results were not stored, and wait in '%s' %s", delivery->outbox,
                          delivery->is_temporary ? "for 'warpwatch push' or 'import'"
                                                 : "for the next run");
    }
    delivery->is_down = false;
    if (ww_outbox_send(delivery->outbox, source, &sent, err))
        source->remote.say("warning: %s", err->message);
    if (sent.runs)
        source->remote.say("stored %zu run%s that an earlier job had left", sent.runs,
                           ww_plural(sent.runs));
    return 0;
}

void ww_delivery_close(ww_delivery *delivery)
{
    if (delivery->is_temporary && !delivery->waiting.count && !delivery->has_refused)
        ww_work_folder_close(delivery->outbox);
    else
        free(delivery->outbox);
    ww_strings_free(&delivery->waiting);
}
