/* The tables of a summary, for layout.c. */
#ifndef WW_SERVER_CLI_PRINT_SUMMARY_H
#define WW_SERVER_CLI_PRINT_SUMMARY_H

#include "server/cli/print/layout.h"

/* Adds the sections and remarks of the report of `summary`, or those with which `compare` begins.
 * The former also gets its subject and outcome. Any other report adds nothing. */
void ww_lay_out_summary(const json_t *report, ww_layout *layout);

#endif
