#include "server/client/outbox.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/json.h"
#include "core/run/document.h"

/* By the day, to sort, and by the content, so that trying again adds no second file. */
static char *path_for(const char *folder, const ww_runs *runs, const ww_buf *text)
{
    char hex[WW_HASH_TEXT_SIZE];
    ww_hash hash = {0};

    ww_hash_add(&hash, text->data, text->size);
    ww_hash_text(&hash, hex);
    return ww_format("%s/%.10s-%s.json", folder, runs->at[0].started_at, hex);
}

char *ww_outbox_put(const char *folder, const ww_runs *runs, ww_err *err)
{
    ww_buf text = {0};

    ww_runs_print(runs, &text);
    char *path = path_for(folder, runs, &text);
    if (ww_make_parents(path, err) || ww_file_write(path, text.data, text.size, err)) {
        free(path);
        path = NULL;
    }
    ww_buf_free(&text);
    return path;
}

/* Whatever else a user keeps in the folder must be neither sent nor removed. */
static bool is_ours(const char *name)
{
    const size_t stem = strlen("2026-03-01-") + WW_HASH_TEXT_SIZE - 1;

    return strspn(name, "0123456789abcdef-") == stem && !strcmp(name + stem, ".json");
}

int ww_outbox_list(const char *folder, ww_strings *paths, ww_err *err)
{
    ww_strings names = {0};
    int rc = ww_list_folder(folder, &names, err);

    for (size_t i = 0; i < names.count; i++)
        if (is_ours(names.at[i]))
            *WW_PUSH(paths) = ww_format("%s/%s", folder, names.at[i]);
    ww_strings_free(&names);
    return rc;
}

int ww_outbox_read(const char *path, ww_runs *runs, ww_err *err)
{
    ww_buf text = {0};
    json_t *document = ww_file_read(path, SIZE_MAX, &text, err)
                           ? NULL
                           : ww_json_parse(ww_buf_text(&text), text.size, err);
    int rc = document ? ww_runs_from_json(document, runs, err) : -1;

    json_decref(document);
    ww_buf_free(&text);
    return rc ? WW_FAIL_IN(err, "cannot read '%s'", path) : 0;
}

static int send_file(const char *path, const ww_source *source, ww_sent *sent, ww_err *err)
{
    ww_runs runs = {0};
    size_t added = 0;
    int rc = ww_outbox_read(path, &runs, err);

    if (!rc && ww_source_add_runs(source, &runs, &added, err))
        rc = WW_FAIL_IN(err, "cannot store '%s'", path);
    if (!rc) {
        *sent = (ww_sent){sent->runs + runs.count, sent->added + added};
        unlink(path);
    }
    ww_runs_free(&runs);
    return rc;
}

int ww_outbox_send(const char *folder, const ww_source *source, ww_sent *sent, ww_err *err)
{
    ww_source own = *source;
    ww_strings paths = {0};
    size_t left = 0;
    int rc = ww_outbox_list(folder, &paths, err);

    for (size_t i = 0; i < paths.count; i++) {
        /* A file that is gone was sent by another job. */
        if (!send_file(paths.at[i], &own, sent, err) || access(paths.at[i], F_OK))
            continue;
        own.remote.say("warning: %s", err->message);
        own.remote.retries = 0;
        left++;
    }
    ww_strings_free(&paths);
    return left
               ? WW_FAIL(err, "%zu file%s still in '%s'", left, left == 1 ? " is" : "s are", folder)
               : rc;
}
