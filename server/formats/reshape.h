/* What --label and --policy-axis do to the series of a run. */
#ifndef WW_SERVER_FORMATS_RESHAPE_H
#define WW_SERVER_FORMATS_RESHAPE_H

#include "core/run/run.h"

typedef struct {
    json_t *labels;          /* an object of axes to add */
    const char *policy_axis; /* NULL for none */
    bool axis_found;         /* in any run so far */
    json_t *other_axes;      /* the axes seen so far, to suggest one if the name was mistyped */
} ww_reshape;

/* The caller frees it either way. */
int ww_reshape_start(ww_reshape *reshape, const ww_strings *labels, const char *policy_axis,
                     ww_err *err);

/* `own_labels`, unless NULL, are added besides the options' and replace those of the same name. A
 * run whose series change is another run, and gets an id that says so. */
int ww_reshape_run(ww_reshape *reshape, json_t *own_labels, ww_run *run, ww_err *err);

/* Fails if no run had the policy's axis. */
int ww_reshape_finish(const ww_reshape *reshape, ww_err *err);
void ww_reshape_free(ww_reshape *reshape);

#endif
