/* A report as titled tables of plain text, which a printer only has to escape and decorate. */
#ifndef WW_SERVER_CLI_PRINT_LAYOUT_H
#define WW_SERVER_CLI_PRINT_LAYOUT_H

#include "core/base/json.h"
#include "core/base/table.h"

typedef struct {
    char *title;
    ww_strings notes; /* what holds for every row */
    ww_table table;
} ww_section;

/* Lines for the user to copy. */
typedef struct {
    const char *title;
    ww_strings lines;
} ww_advice;

typedef struct {
    char *subject; /* NULL for a plain list of changes */
    char *outcome;
    struct {
        ww_section *at;
        size_t count;
    } sections;         /* the worst first */
    ww_strings remarks; /* lines that each stand for many series */
    struct {
        ww_advice *at;
        size_t count;
    } advice;
} ww_layout;

/* `report` is that of check, compare or summary, or just {changes}. With `complete` the unchanged
 * series are listed too, and no list is cut short. */
ww_layout ww_lay_out(const json_t *report, bool complete);
void ww_layout_free(ww_layout *layout);

#endif
