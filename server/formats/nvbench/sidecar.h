/* The samples that nvbench --jsonbin writes beside its JSON: FILE-bin/N.bin. */
#ifndef WW_SERVER_FORMATS_NVBENCH_SIDECAR_H
#define WW_SERVER_FORMATS_NVBENCH_SIDECAR_H

#include "core/run.h"

/* Replaces the result's summary by the samples that the summary `reference` of the file at
 * `json_path` points to. Only folders beside that file are searched, whatever path the reference
 * gives. A failure names the sidecar, and leaves the result as it was. */
int ww_nvbench_read_sidecar(const char *json_path, const json_t *reference, ww_result *result,
                            ww_err *err);

#endif
