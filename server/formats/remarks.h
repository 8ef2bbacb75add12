/* What the user is told while files are read. A thousand files must not say one thing a thousand
 * times. */
#ifndef WW_SERVER_FORMATS_REMARKS_H
#define WW_SERVER_FORMATS_REMARKS_H

#include <jansson.h>

#include <warpwatch/error.h>

typedef struct {
    void (*say)(const char *format, ...) WW_PRINTF(1);
    json_t *said; /* the set of the remarks so far */
} ww_remarks;

/* Prints the remark, unless the same one has been printed before. */
void ww_remark(ww_remarks *remarks, const char *format, ...) WW_PRINTF(2);

#endif
