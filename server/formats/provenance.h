/* Gives the runs of a converted file what it does not say: their commit, start and id. */
#ifndef WW_SERVER_FORMATS_PROVENANCE_H
#define WW_SERVER_FORMATS_PROVENANCE_H

#include "server/formats/checkout.h"
#include "server/formats/files.h"
#include "server/formats/importer.h"
#include "server/formats/manifest.h"
#include "server/formats/remarks.h"

/* Set `files` and `remarks`, and zero the rest. */
typedef struct {
    const ww_files *files;
    ww_remarks *remarks;
    /* The caller opens it if there is a manifest. Otherwise it is opened when it is needed. */
    ww_checkout checkout;
    ww_commit common;    /* that of --commit, or the implied one, once a file has needed it */
    bool implied;        /* `common` came from git or the CI */
    bool took_implied;   /* the last file got that commit */
    json_t *first_files; /* for each series at the implied commit, the first file that had it */
    json_t *undated;     /* for each start, the first listed commit that had it and no time */
} ww_provenance;

/* `row` is the file's in the manifest, or NULL. The runs have their devices by now. */
int ww_provenance_give(ww_provenance *provenance, const ww_manifest_row *row, ww_result_file *file,
                       ww_err *err);

/* Refuses a file that repeats a series of an earlier file or of an earlier day, if both would be
 * stored at the implied commit. They are most likely from different commits. */
int ww_provenance_refuse_repeat(ww_provenance *provenance, const ww_result_file *file, ww_err *err);

void ww_provenance_free(ww_provenance *provenance);

#endif
