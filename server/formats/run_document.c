/* warpwatch's own format. */
#include "core/run/document.h"

#include <stdlib.h>
#include <string.h>

#include "server/formats/importer.h"

/* Generous, so that a document with a mistake gets the reader's precise error. */
static bool recognizes(const json_t *document)
{
    const json_t *run = json_is_array(document) ? json_array_get(document, 0) : document;

    return json_object_get(run, "format") || json_object_get(run, "started_at");
}

static int parse(const json_t *document, ww_result_file *file, ww_err *err)
{
    char *rest;

    if (!ww_runs_from_json(document, &file->runs, err))
        return 0;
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
