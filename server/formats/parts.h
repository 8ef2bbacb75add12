/* The bytes of a result file. An export is one array of any length, so an array can be read in
 * parts, each of which is an array itself. */
#ifndef WW_SERVER_FORMATS_PARTS_H
#define WW_SERVER_FORMATS_PARTS_H

#include "core/base/text.h"

enum {
    WW_MAX_RESULT_FILE = 256 << 20, /* bytes, of a file or of one part */
    WW_PART_SIZE = 4 << 20,         /* bytes, after which a part ends with its current element */
};

/* Zeroed before the first part and after the last. */
typedef struct {
    bool more; /* another part is to come */
    int fd;
    ww_buf pending;
    size_t lines; /* of the parts so far */
} ww_parts;

/* Reads the next part of `path` into the empty `part`; "-" is standard input. Unless `split`, that
 * is the whole file. */
int ww_parts_next(ww_parts *parts, const char *path, bool split, ww_buf *part, ww_err *err);

/* For a file that is given up before its end. */
void ww_parts_close(ww_parts *parts);

#endif
