#include "server/formats/importer.h"

#include <string.h>
#include <unistd.h>

#include "core/alloc.h"
#include "core/file.h"
#include "core/json.h"

static const ww_importer *const importers[] = {&ww_importer_run_document};

static int convert(const json_t *document, ww_runs *runs, ww_err *err)
{
    ww_buf known = {0};

    if (json_is_array(document) && !json_array_size(document))
        return WW_FAIL(err, "it holds no run");
    for (size_t i = 0; i < WW_COUNT(importers); i++)
        if (importers[i]->recognizes(document))
            return importers[i]->parse(document, runs, err);
    for (size_t i = 0; i < WW_COUNT(importers); i++)
        ww_buf_printf(&known, "%s%s", i ? ", or " : "", importers[i]->description);
    ww_err_set(err, WW_ERR_FAILED, "unknown format; expected %s", ww_buf_text(&known));
    ww_buf_free(&known);
    return -1;
}

static int read_bytes(const char *path, ww_buf *bytes, ww_err *err)
{
    if (strcmp(path, "-"))
        return ww_file_read(path, WW_MAX_RESULT_FILE, bytes, err);
    if (ww_read_all(STDIN_FILENO, WW_MAX_RESULT_FILE, bytes, err))
        return WW_FAIL_IN(err, "cannot read standard input");
    return 0;
}

int ww_runs_read_file(const char *path, ww_runs *runs, ww_err *err)
{
    ww_buf bytes = {0};
    json_t *document = NULL;
    int rc = read_bytes(path, &bytes, err);

    if (!rc) {
        document = ww_json_parse(bytes.data, bytes.size, err);
        if (!document || convert(document, runs, err))
            rc = WW_FAIL_IN(err, "cannot read '%s'", path);
    }
    json_decref(document);
    ww_buf_free(&bytes);
    return rc;
}
