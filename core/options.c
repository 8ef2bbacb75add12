#include "core/options.h"

#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"

enum {
    HELP_COLUMN = 28
};

static void print_option(const ww_option *option)
{
    int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");

    width += printf("--%s %s", option->name, option->value ? option->value : "");
    if (width >= HELP_COLUMN) {
        putchar('\n');
        width = 0;
    }
    printf("%*s%s", HELP_COLUMN - width, "", option->help);
    if (option->env)
        printf(" [$%s]", option->env);
    if (option->initial)
        printf(" (default: %s)", option->initial);
    putchar('\n');
}

static int print_help(const ww_command_line *line)
{
    printf("usage: %s\n\n%s\n\n", line->usage, line->summary);
    for (const ww_option *option = line->options; option->name; option++)
        print_option(option);
    print_option(&(ww_option){"help", .letter = 'h', .help = "print this text"});
    return WW_OPTIONS_HELPED;
}

static int set_number(const ww_option *option, const char *text, void *member, ww_err *err)
{
    bool whole = option->kind == WW_OPT_INT;
    int64_t integer = 0;
    double number = 0;

    if (!ww_parse_real(text, &number) || (whole && !ww_parse_int(text, &integer)) ||
        number < option->min || number > option->max)
        return WW_FAIL(err, "--%s must be a %s from %.10g to %.10g, not '%s'", option->name,
                       whole ? "whole number" : "number", option->min, option->max, text);
    if (whole)
        *(int *)member = (int)integer;
    else
        *(double *)member = number;
    return 0;
}

static int set_value(const ww_option *option, const char *text, void *args, ww_err *err)
{
    void *member = (char *)args + option->offset;

    if (!text || !*text)
        return WW_FAIL(err, "--%s needs a value: %s", option->name, option->value);
    if (option->kind == WW_OPT_CALL)
        return option->call(args, text, err);
    if (option->kind == WW_OPT_TEXT)
        *(const char **)member = text;
    else if (option->kind == WW_OPT_LIST)
        ww_strings_add(member, text);
    else
        return set_number(option, text, member, err);
    return 0;
}

static int set_defaults(const ww_option *options, void *args, ww_err *err)
{
    for (const ww_option *option = options; option->name; option++) {
        const char *from_env = option->env ? ww_getenv(option->env) : NULL;
        const char *text = from_env ? from_env : option->initial;

        if (text && set_value(option, text, args, err))
            return from_env ? WW_FAIL_IN(err, "$%s", option->env) : -1;
    }
    return 0;
}

static const ww_option *find_option(const ww_option *options, const char *word, ww_err *err)
{
    char *spelling = ww_strndup(word, word[1] == '-' ? strcspn(word, "=") : strlen(word));
    const ww_option *found = NULL;
    ww_strings known = {0};

    for (const ww_option *option = options; option->name && !found; option++) {
        char *long_form = *WW_PUSH(&known) = ww_format("--%s", option->name);

        if (!strcmp(spelling, long_form) ||
            (word[1] == '-' && ww_same_text(spelling + 2, option->alias)) ||
            (word[1] == option->letter && !word[2]))
            found = option;
    }
    if (!found)
        ww_err_unknown(err, "option", spelling, &known);
    ww_strings_free(&known);
    free(spelling);
    return found;
}

/* Takes the option at argv[*index], and moves the index past a separate value. */
static int take_option(const ww_option *options, int argc, char **argv, int *index, void *args,
                       ww_err *err)
{
    const ww_option *option = find_option(options, argv[*index], err);
    const char *equals = strchr(argv[*index], '=');

    if (!option)
        return -1;
    if (option->kind == WW_OPT_FLAG) {
        if (equals)
            return WW_FAIL(err, "--%s takes no value", option->name);
        *(bool *)((char *)args + option->offset) = true;
        return 0;
    }
    if (equals)
        return set_value(option, equals + 1, args, err);
    /* In `--db --quick` the value was forgotten; it is not a file called "--quick". */
    const char *next = *index + 1 < argc ? argv[*index + 1] : "--";
    bool is_option = next[0] == '-' && (option->implied ? next[1] != '\0' : next[1] == '-');
    return set_value(option, is_option ? option->implied : argv[++*index], args, err);
}

/* SQL may begin with a comment. */
static bool is_operand(const char *word)
{
    return word[0] != '-' || !word[1] || ww_starts_with(word, "-- ");
}

int ww_options_parse(const ww_command_line *line, int argc, char **argv, void *args,
                     ww_strings *operands, ww_err *err)
{
    bool options_ended = false;

    if (set_defaults(line->options, args, err))
        return -1;
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i];

        if (options_ended || is_operand(word)) {
            if (!operands)
                return WW_FAIL(err, "unexpected argument '%s'; usage: %s", word, line->usage);
            ww_strings_add(operands, word);
        } else if (!strcmp(word, "--")) {
            options_ended = true;
        } else if (!strcmp(word, "-h") || !strcmp(word, "--help")) {
            return print_help(line);
        } else if (take_option(line->options, argc, argv, &i, args, err)) {
            return -1;
        }
    }
    return 0;
}
