/* warpwatch settings */
#include "server/store/settings.h"

#include <string.h>

#include "server/cli/commands/output.h"
#include "server/cli/commands/source.h"
#include "server/cli/print/print.h"
#include "server/judge/analysis/analyse.h"
#include "server/store/setting_edit.h"

typedef struct {
    const char *db, *url, *token;
    const char *benchmark, *metric;
    bool unset;
    ww_form form;
} settings_args;

static const ww_option options[] = {
    WW_DB_OPTION(settings_args),
    {"url", WW_OPT_TEXT, offsetof(settings_args, url), "URL", .help = "use this server instead"},
    WW_TOKEN_OPTION(settings_args, token, "the server's token, if it needs one"),
    {"benchmark", WW_OPT_TEXT, offsetof(settings_args, benchmark), "PATTERN", 'b',
     .help = "only for the benchmarks that match, such as 'rle_*'"},
    {"metric", WW_OPT_TEXT, offsetof(settings_args, metric), "PATTERN",
     .help = "only for the metrics that match, such as 'peak_*'"},
    {"unset", WW_OPT_FLAG, offsetof(settings_args, unset), .help = "return to the default"},
    WW_JSON_OPTION(settings_args),
    {0},
};

static const ww_command_line command_line = {
    "warpwatch settings [options] [main-branch NAME | floor PERCENT | better WAY | forge URL |\n"
    "                             repository NAME]",
    "Shows the project's settings, or changes one and analyses again what it affects.\n"
    "The floor is the smallest change that is reported; the longest pattern that matches wins.\n"
    "'better lower', 'higher' or 'none' sets the direction of the metrics that --metric names.\n"
    "The forge is the repository's web address, under which the dashboard links to commits.\n"
    "'repository' admits the runs of a repository that would be refused as another project's.",
    options,
};

/* NULL on failure. */
static json_t *read_edit(const settings_args *args, const ww_strings *words, ww_err *err)
{
    const char *name = words->at[0], *value = words->count == 2 ? words->at[1] : NULL;
    bool is_floor = value && !strcmp(name, "floor");
    double fraction;

    if (is_floor && ww_parse_percent(value, &fraction, err))
        return NULL;
    json_t *edit = json_pack("{ss ss* ss* ss*}", "name", name, "value", value, "benchmark",
                             args->benchmark, "metric", args->metric);
    bool is_text =
        edit && json_object_size(edit) == 1U + !!value + !!args->benchmark + !!args->metric;
    if (is_floor)
        json_object_set_new(edit, "value", json_real(fraction));
    int rc = is_text ? ww_setting_edit_check(edit, err)
                     : WW_FAIL(err, "a value or a pattern must be valid UTF-8");
    if (!rc && words->count != (args->unset ? 1 : 2))
        rc = WW_FAIL(err, "give '%s' either one value or --unset", name);
    return ww_unless_failed(edit, rc);
}

/* A project is set up before its first run, so an edit creates the database. */
static json_t *edit_file(const char *path, const json_t *edit, ww_err *err)
{
    ww_db *db = ww_open_local(path, edit ? WW_DB_CREATE : WW_DB_EXISTING, err);
    bool failed = !db || (edit && (ww_db_edit_setting(db, edit, err) || ww_analyse(db, err)));
    json_t *settings = failed ? NULL : ww_db_describe_settings(db, err);

    ww_db_close(db);
    return settings;
}

static json_t *edit_server(const settings_args *args, json_t *edit, ww_err *err)
{
    ww_source source;
    json_t *settings = ww_source_open(&(ww_source_args){NULL, args->url, args->token}, &source, err)
                           ? NULL
                           : ww_remote_settings(&source.remote, edit, err);

    ww_source_close(&source);
    return settings;
}

static int run(const settings_args *args, const ww_strings *words, ww_err *err)
{
    json_t *edit = NULL;

    if (!words->count && (args->unset || args->benchmark || args->metric))
        return WW_FAIL(err, "name the setting to change; usage: %s", command_line.usage);
    if (words->count && !(edit = read_edit(args, words, err)))
        return -1;
    json_t *settings = args->url ? edit_server(args, edit, err) : edit_file(args->db, edit, err);
    int code = settings ? WW_EXIT_OK : -1;
    if (settings)
        ww_print_answer(&args->form, settings, ww_print_settings, settings);
    json_decref(settings);
    json_decref(edit);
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
