/* Gives the runs of a converted file what it does not say: their commit, start and id. */
#ifndef WW_SERVER_FORMATS_PROVENANCE_H
#define WW_SERVER_FORMATS_PROVENANCE_H

#include "server/formats/checkout.h"
#include "server/formats/files.h"
#include "server/formats/importer.h"
#include "server/formats/manifest.h"
#include "server/formats/remarks.h"

/* Set the first two, and zero the rest. */
typedef struct {
    const ww_files *files;
    ww_remarks *remarks;
    ww_checkout
        checkout; /* the caller opens it if there is a manifest; else it is opened when needed */
    ww_commit common; /* of --commit, or implied; found when a file first needs it */
    bool implied;
    bool took_implied; /* the last file did */
    json_t
        *first_files; /* for each series at the implied commit, the first file and run to have it */
    json_t *undated;  /* for each start, the first listed commit without a time to have it */
} ww_provenance;

/* `row` is the file's in the manifest, or NULL. The runs have their devices by now. */
int ww_provenance_give(ww_provenance *provenance, const ww_manifest_row *row, ww_result_file *file,
                       ww_err *err);

/* Refuses a file that has a series of an earlier file, if both would be stored at the implied
 * commit. Such files are most likely from different commits. */
int ww_provenance_refuse_repeat(ww_provenance *provenance, const ww_result_file *file, ww_err *err);

void ww_provenance_free(ww_provenance *provenance);

#endif
