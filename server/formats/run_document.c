/* warpwatch's own format. */
#include "core/run/document.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "server/formats/convert.h"
#include "server/formats/importer.h"

/* Generous, so that a document with a mistake gets the reader's precise error. */
static bool recognizes(const json_t *document)
{
    const json_t *run = json_is_array(document) ? json_array_get(document, 0) : document;

    return json_object_get(run, "format") || json_object_get(run, "started_at");
}

/* A run that leaves something to the command is completed like one of another format. */
static void mark_drafts(ww_result_file *file)
{
    for (ww_run *run = file->runs.at; run < file->runs.at + file->runs.count; run++) {
        if (run->commit.sha && run->started_at && run->device.name)
            continue;
        file->converted = true;
        ww_note_source(run, "format", json_string(WW_RUN_FORMAT));
        ww_fill_in_text(&run->device.name, WW_UNKNOWN_DEVICE);
    }
}

static int parse(const json_t *document, ww_result_file *file, ww_err *err)
{
    char *rest;

    if (!ww_draft_runs_from_json(document, &file->runs, err)) {
        mark_drafts(file);
        return 0;
    }
    if (!json_is_array(document))
        return -1;
    size_t index = strtoul(err->message + strlen("["), &rest, 10); /* within this part */
    return WW_FAIL(err, "[%zu%s", file->runs_before + index, rest);
}

const ww_importer ww_importer_run_document = {
    NULL,
    "a run document, which has \"format\": \"" WW_RUN_FORMAT "\"",
    recognizes,
    parse,
};
