#include "server/formats/files.h"

#include "core/alloc.h"
#include "server/formats/importer.h"

int ww_files_each(const ww_files *files, ww_file_visitor *visit, void *context, ww_err *err)
{
    int rc = files->paths->count ? 0 : WW_FAIL(err, "no file to import");

    for (size_t i = 0; i < files->paths->count && !rc; i++) {
        ww_runs runs = {0};

        rc = ww_runs_read_file(files->paths->at[i], &runs, err);
        if (!rc)
            rc = visit(files->paths->at[i], &runs, context, err);
        ww_runs_free(&runs);
    }
    return rc;
}

static int collect(const char *path, ww_runs *runs, void *all, ww_err *err)
{
    (void)path, (void)err;
    for (size_t i = 0; i < runs->count; i++)
        *WW_PUSH((ww_runs *)all) = runs->at[i];
    runs->count = 0;
    return 0;
}

int ww_files_read(const ww_files *files, ww_runs *runs, ww_err *err)
{
    return ww_files_each(files, collect, runs, err);
}
