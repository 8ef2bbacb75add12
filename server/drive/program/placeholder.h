/* Words in braces that stand for a path in a user's command. `${out}` is the shell's, and none. */
#ifndef WW_SERVER_DRIVE_PROGRAM_PLACEHOLDER_H
#define WW_SERVER_DRIVE_PROGRAM_PLACEHOLDER_H

#include <stdbool.h>

#define WW_RESULTS_PLACEHOLDER "{out}"
#define WW_HEADER_PLACEHOLDER "{header}"
#define WW_PROGRAM_PLACEHOLDER "{program}"

/* What they stand for. One that is NULL is left as it is. */
typedef struct {
    const char *results;          /* the file that a program is to write */
    const char *header, *program; /* of a variant: its macros, and what was built with them */
} ww_placeholders;

/* `text` may be NULL. */
bool ww_has_placeholder(const char *text, const char *placeholder);

/* For the caller to free. */
char *ww_fill_placeholders(const char *text, const ww_placeholders *paths);

#endif
