#include "core/base/options.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"

#define HELP_COLUMN 28

static void print_option(const ww_option *option)
{
    int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");

    width += printf("--%s %s", option->name, option->value ? option->value : "");
    if (width >= HELP_COLUMN)
        putchar('\n');
    printf("%*s%s", width < HELP_COLUMN ? HELP_COLUMN - width : HELP_COLUMN, "", option->help);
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
    double number = 0;

    if (!ww_parse_real(text, &number) || (whole && !ww_parse_int(text, &(int64_t){0})) ||
        number < option->min || number > option->max)
        return WW_FAIL(err, "--%s must be a %s from %.10g to %.10g, not '%s'", option->name,
                       whole ? "whole number" : "number", option->min, option->max, text);
    if (whole)
        *(int *)member = (int)number;
    else
        *(double *)member = number;
    return 0;
}

static int set_value(const ww_option *option, const char *text, void *args, ww_err *err)
{
    void *member = (char *)args + option->offset;

    if (option->kind == WW_OPT_FLAG)
        *(bool *)member = true;
    else if (!text || !*text)
        return WW_FAIL(err, "--%s needs a value: %s", option->name, option->value);
    else if (option->kind == WW_OPT_CALL)
        return option->call(args, text, err);
    else if (option->kind == WW_OPT_TEXT)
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

/* Unlike getopt_long, this refuses an abbreviation, which a new option could make ambiguous. */
static const ww_option *find_option(const ww_option *table, const char *word, int key, ww_err *err)
{
    char *spelling = ww_strndup(word, strcspn(word, "="));
    const ww_option *found = NULL;
    ww_strings known = {0};

    for (const ww_option *option = table; option->name; option++) {
        *WW_PUSH(&known) = ww_format("--%s", option->name);
        if (word[1] == '-' ? !strcmp(spelling + 2, option->name) : key == option->letter)
            found = option;
    }
    if (!found)
        ww_err_unknown(err, "option", spelling, &known);
    ww_strings_free(&known);
    free(spelling);
    return found;
}

/* Applies the option that getopt_long has returned as `key`, from the first of `words`. */
static int take_option(const ww_option *options, int key, char **words, void *args, ww_err *err)
{
    const ww_option *option = find_option(options, words[0], key == ':' ? optopt : key, err);

    if (!option || key == '?')
        return option ? WW_FAIL(err, "--%s takes no value", option->name) : -1;
    /* In `--db --quick`, the second word is the next option and not the name of a file. */
    bool took_option = optarg && optarg == words[1] && optarg[0] == '-' &&
                       (option->implied ? optarg[1] != '\0' : optarg[1] == '-');
    optind -= took_option;
    return set_value(option, optarg && !took_option ? optarg : option->implied, args, err);
}

/* Returns the table of long options. The caller frees it and `letters`. */
static struct option *getopt_tables(const ww_option *options, ww_buf *letters)
{
    size_t count = 0;

    while (options[count].name)
        count++;
    struct option *names = ww_alloc(count + 2, sizeof *names);
    ww_buf_puts(letters, "-:h"); /* return operands in their place, and print no errors */
    for (size_t i = 0; i < count; i++) {
        names[i] = (struct option){options[i].name, options[i].kind != WW_OPT_FLAG};
        if (options[i].letter)
            ww_buf_printf(letters, "%c%s", options[i].letter, names[i].has_arg ? ":" : "");
    }
    names[count] = (struct option){"help", .val = 'h'};
    return names;
}

int ww_options_parse(const ww_command_line *line, int argc, char **argv, void *args,
                     ww_strings *operands, ww_err *err)
{
    ww_buf letters = {0};
    struct option *names = getopt_tables(line->options, &letters);
    ww_strings unexpected = {0}, *words = operands ? operands : &unexpected;
    int rc = set_defaults(line->options, args, err), at = 1, key;

    optind = 0; /* restarts getopt, which the calling program may have used */
    for (; !rc && (key = getopt_long(argc, argv, letters.data, names, NULL)) != -1; at = optind)
        if (key == 1 || ww_starts_with(argv[at], "-- ")) /* an operand; SQL may begin with "-- " */
            ww_strings_add(words, argv[at]);
        else
            rc = key == 'h' ? print_help(line)
                            : take_option(line->options, key, argv + at, args, err);
    while (!rc && optind < argc) /* the words after "--" */
        ww_strings_add(words, argv[optind++]);
    if (!rc && unexpected.count)
        rc = WW_FAIL(err, "unexpected argument '%s'; usage: %s", unexpected.at[0], line->usage);
    ww_strings_free(&unexpected);
    ww_buf_free(&letters);
    free(names);
    return rc;
}

bool ww_is_option(const char *word, const char *name)
{
    return ww_starts_with(word, name) && strchr("=", word[strlen(name)]);
}
