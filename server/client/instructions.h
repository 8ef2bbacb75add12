/* The instructions behind a change's `kernel_diff`. nvdisasm runs where the database is. */
#ifndef WW_SERVER_CLIENT_INSTRUCTIONS_H
#define WW_SERVER_CLIENT_INSTRUCTIONS_H

#include "server/client/source.h"

/* Whether an entry of a `kernel_diff` has other code on its two sides. */
bool ww_has_other_code(const json_t *entry);

/* For such an entry, as ww_diff_instructions gives it, and with its "kernel". */
json_t *ww_source_instructions(const ww_source *source, const json_t *entry, ww_err *err);

/* Gives a report "instructions": {kernel, summary} for the main kernels of its first regressions,
 * as far as nvdisasm is installed and their code is stored. Accepts NULL. */
void ww_report_instructions(const ww_source *source, json_t *report);

#endif
