/* Command lines. One table drives parsing, defaults, range errors and --help. */
#ifndef WW_CORE_BASE_OPTIONS_H
#define WW_CORE_BASE_OPTIONS_H

#include <stdio.h>

#include "core/base/text.h"

/* Each kind, and the type of the member that it sets. */
typedef enum {
    WW_OPT_FLAG, /* bool */
    WW_OPT_TEXT, /* const char *, pointing into argv or the environment; never empty */
    WW_OPT_INT,  /* int, within min..max */
    WW_OPT_REAL, /* double, within min..max */
    WW_OPT_LIST, /* ww_strings, one for each use; the caller frees it, also after an error */
    WW_OPT_CALL, /* none: `call` sees each use in order */
} ww_option_kind;

/* A table ends with a zeroed row. */
typedef struct {
    const char *name; /* without the dashes */
    ww_option_kind kind;
    size_t offset;
    const char *value;   /* what --help calls the value, such as FILE */
    char letter;         /* the short form, if any */
    const char *env;     /* a variable that stands in for the option */
    const char *initial; /* the default, parsed as a user's value is */
    const char *implied; /* the value when the option is given without one */
    double min, max;
    int (*call)(void *args, const char *value, ww_err *err);
    const char *help;
} ww_option;

typedef struct {
    const char *usage;   /* "warpwatch import [options] FILE..." */
    const char *summary; /* printed under the usage line */
    const ww_option *options;
} ww_command_line;

enum {
    WW_OPTIONS_HELPED = 1
};

/* Fills the zeroed struct `args` from argv[1..], in the syntax of getopt_long without
 * abbreviations. Other words, and all words after `--`, go to `operands`, or are an error if that
 * is NULL. Returns 0, -1, or WW_OPTIONS_HELPED after answering -h or --help on standard output. */
int ww_options_parse(const ww_command_line *line, int argc, char **argv, void *args,
                     ww_strings *operands, ww_err *err);

/* Whether a word is the option `name`, such as "--db", by itself or with "=VALUE". */
bool ww_is_option(const char *word, const char *name);

#endif
