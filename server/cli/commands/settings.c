/* warpwatch settings */
#include "server/store/settings.h"

#include <math.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/utf8.h"
#include "core/run/metric.h"
#include "server/cli/commands/output.h"
#include "server/cli/print/print.h"
#include "server/judge/analysis/analyse.h"

typedef struct {
    const char *db;
    ww_setting_scope scope;
    bool unset;
    ww_form form;
} settings_args;

static const ww_option options[] = {
    WW_DB_OPTION(settings_args),
    {"benchmark", WW_OPT_TEXT, offsetof(settings_args, scope.benchmark), "PATTERN", 'b',
     .help = "only for the benchmarks that match, such as 'rle_*'"},
    {"metric", WW_OPT_TEXT, offsetof(settings_args, scope.metric), "PATTERN",
     .help = "only for the metrics that match, such as 'peak_*'"},
    {"unset", WW_OPT_FLAG, offsetof(settings_args, unset), .help = "return to the default"},
    WW_JSON_OPTION(settings_args),
    {0},
};

static const ww_command_line command_line = {
    "warpwatch settings [options] [main-branch NAME | floor PERCENT | better WAY | forge URL]",
    "Shows the project's settings, or changes one and analyses again what it affects. The floor "
    "is\n"
    "the smallest change that is reported; of several patterns that match, the longest wins.\n"
    "'better lower', 'higher' or 'none' overrides the direction of the metrics that --metric "
    "names.\n"
    "The forge is the repository's web address, under which the dashboard links to commits.",
    options,
};

static int check_main_branch(const char *value, ww_err *err)
{
    if (!*value || !ww_utf8_valid(value))
        return WW_FAIL(err, "a branch's name must be UTF-8 text, and not empty");
    return 0;
}

/* It becomes a link that everyone sees, so it must neither run a script nor hold a password. */
static bool is_web_address(const char *url)
{
    size_t scheme = !strncmp(url, "https://", 8) ? 8 : !strncmp(url, "http://", 7) ? 7 : 0;
    size_t host = strcspn(url + scheme, "/?#");

    for (const char *c = url; *c; c++)
        if ((unsigned char)*c <= ' ')
            return false;
    return scheme && host && !memchr(url + scheme, '@', host) && strlen(url) <= WW_MAX_NAME &&
           ww_utf8_valid(url);
}

static int check_forge(const char *value, ww_err *err)
{
    if (!is_web_address(value))
        return WW_FAIL(err, "the forge must be a web address without a user's name, such as "
                            "https://github.com/OWNER/REPOSITORY");
    return 0;
}

typedef enum {
    MAIN_BRANCH,
    FLOOR,
    BETTER,
    FORGE
} setting;

static const char *const setting_names[] = {"main-branch", "floor", "better", "forge"};

typedef struct {
    setting which;
    const char *value; /* NULL unsets it */
    ww_setting_scope scope;
    double fraction; /* of a floor */
} edit;

static int check_scope(const edit *wanted, ww_err *err)
{
    const char *benchmark = wanted->scope.benchmark, *metric = wanted->scope.metric;

    if ((benchmark || metric) && wanted->which != FLOOR && wanted->which != BETTER)
        return WW_FAIL(err, "--%s applies only to the floor and to 'better'",
                       benchmark ? "benchmark" : "metric");
    if (wanted->which == BETTER && (!metric || !strcmp(metric, WW_TIME_METRIC)))
        return WW_FAIL(err, "'better' needs --metric, with a metric other than the time");
    if ((benchmark && !ww_utf8_valid(benchmark)) || (metric && !ww_utf8_valid(metric)))
        return WW_FAIL(err, "the pattern must be valid UTF-8");
    return 0;
}

static int check_better(const char *value, ww_err *err)
{
    int index = ww_find_name("direction", value, ww_better_names, WW_BETTER_COUNT,
                             sizeof *ww_better_names, err);

    return WW_MIN(index, 0);
}

static int read_edit(const settings_args *args, const ww_strings *words, edit *wanted, ww_err *err)
{
    int index = ww_find_name("setting", words->at[0], setting_names, WW_COUNT(setting_names),
                             sizeof *setting_names, err);

    if (index < 0)
        return -1;
    if (words->count != (args->unset ? 1 : 2))
        return WW_FAIL(err, "give '%s' either one value or --unset", words->at[0]);
    *wanted = (edit){index, args->unset ? NULL : words->at[1], args->scope, NAN};
    if (check_scope(wanted, err))
        return -1;
    if (!wanted->value)
        return 0;
    if (index == FLOOR)
        return ww_parse_percent(wanted->value, &wanted->fraction, err);
    if (index == BETTER)
        return check_better(wanted->value, err);
    return (index == FORGE ? check_forge : check_main_branch)(wanted->value, err);
}

static int apply(ww_db *db, const edit *wanted, ww_err *err)
{
    if (wanted->which == FLOOR)
        return ww_db_set_floor(db, wanted->scope, wanted->fraction, err);
    if (wanted->which == BETTER)
        return ww_db_set_better(db, wanted->scope, wanted->value, err);
    return (wanted->which == FORGE ? ww_db_set_forge : ww_db_set_main_branch)(db, wanted->value,
                                                                              err);
}

static int show_settings(ww_db *db, const ww_form *form, ww_err *err)
{
    json_t *values = ww_db_describe_settings(db, err);
    ww_buf text = {0};

    if (!values)
        return -1;
    if (form->json)
        ww_print_json(values);
    else
        ww_print_settings(values, &text);
    fputs(ww_buf_text(&text), stdout);
    ww_buf_free(&text);
    json_decref(values);
    return WW_EXIT_OK;
}

static int run(const settings_args *args, const ww_strings *words, ww_err *err)
{
    edit wanted = {0};

    if (!words->count && (args->unset || args->scope.benchmark || args->scope.metric))
        return WW_FAIL(err, "name the setting to change; usage: %s", command_line.usage);
    if (words->count && read_edit(args, words, &wanted, err))
        return -1;
    /* A project is set up before its first run. */
    ww_db *db = ww_open_local(args->db, words->count ? WW_DB_CREATE : WW_DB_EXISTING, err);
    int code = !db || (words->count && (apply(db, &wanted, err) || ww_analyse(db, err)))
                   ? -1
                   : show_settings(db, &args->form, err);

    ww_db_close(db);
    return code;
}

int ww_command_settings(int argc, char **argv, ww_err *err)
{
    settings_args args = {0};
    ww_strings words = {0};
    int parsed = ww_options_parse(&command_line, argc, argv, &args, &words, err);
    int code = parsed ? ww_exit_after_options(parsed) : run(&args, &words, err);

    ww_strings_free(&words);
    return code;
}
