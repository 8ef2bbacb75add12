/* The samples that nvbench --jsonbin writes beside its JSON: FILE-bin/N.bin. */
#ifndef WW_SERVER_FORMATS_NVBENCH_SIDECAR_H
#define WW_SERVER_FORMATS_NVBENCH_SIDECAR_H

#include "core/run/run.h"

/* The sidecars of one JSON file. Set its path, and zero the rest. */
typedef struct {
    const char *json_path;
    ww_strings missing; /* their paths */
    ww_strings faults;  /* of those that are there, but of no use */
} ww_sidecars;

/* Replaces the result's summary by the samples that nvbench's summary `reference` points to, or
 * else notes why not. Only folders beside the JSON file are searched, whatever path is recorded. */
void ww_sidecars_read(ww_sidecars *sidecars, const json_t *reference, ww_result *result);

/* Appends a few lines that name the sidecars which were not used, and frees the notes. */
void ww_sidecars_finish(ww_sidecars *sidecars, ww_strings *warnings);

#endif
