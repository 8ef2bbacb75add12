/* Fingerprints of what a run says, whatever its id and however a file spelt it. Stored runs are
 * recognised by them, so they must never change. */
#ifndef WW_CORE_RUN_HASH_H
#define WW_CORE_RUN_HASH_H

#include "core/base/hash.h"
#include "core/run/run.h"

typedef struct {
    char content[WW_HASH_TEXT_SIZE];
    char outline[WW_HASH_TEXT_SIZE]; /* without samples and summaries, so pruning leaves it alone */
} ww_run_hashes;

ww_run_hashes ww_run_hash(const ww_run *run);

/* Equal for the results of one state and policy. */
void ww_series_hash(const ww_result *result, char hex[WW_HASH_TEXT_SIZE]);

#endif
