/* Hashes of a run's content, which do not depend on its id or on how a file spelt it. Stored runs
 * are recognised by these hashes, so the way they are computed must never change. */
#ifndef WW_CORE_RUN_HASH_H
#define WW_CORE_RUN_HASH_H

#include "core/base/hash.h"
#include "core/run/run.h"

typedef struct {
    char content[WW_HASH_TEXT_SIZE];
    char outline[WW_HASH_TEXT_SIZE]; /* the same after pruning: it leaves out the times */
} ww_run_hashes;

ww_run_hashes ww_run_hash(const ww_run *run);

/* Equal for the results of one state and policy. */
void ww_series_hash(const ww_result *result, char hex[WW_HASH_TEXT_SIZE]);

#endif
