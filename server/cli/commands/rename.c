/* warpwatch rename */
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "server/cli/commands/output.h"
#include "server/cli/commands/source.h"
#include "server/cli/print/print.h"
#include "server/judge/analysis/analyse.h"
#include "server/store/renames.h"

typedef struct {
    ww_source_args source;
    bool kinds[WW_RENAME_KIND_COUNT];
    const char *pattern;
    bool undo;
    ww_form form;
} rename_args;

#define KIND(name, kind, text)                                                                     \
    {                                                                                              \
        name, WW_OPT_FLAG, offsetof(rename_args, kinds[kind]), .help = (text)                      \
    }

static const ww_option options[] = {
    WW_SOURCE_OPTIONS(rename_args),
    KIND("device", WW_RENAME_DEVICE, "the names are a device's"),
    KIND("program", WW_RENAME_PROGRAM, "the names are a program's, as in PROGRAM/BENCHMARK"),
    KIND("axis", WW_RENAME_AXIS, "the names are an axis's"),
    KIND("add-axis", WW_RENAME_ADDED_AXIS, "give AXIS=VALUE to the results that lack that axis"),
    {"benchmark", WW_OPT_TEXT, offsetof(rename_args, pattern), "PATTERN", 'b',
     .help = "change the axis only in these benchmarks, such as 'rle_*'"},
    {"undo", WW_OPT_FLAG, offsetof(rename_args, undo), .help = "take this rename back"},
    WW_JSON_OPTION(rename_args),
    {0},
};

static const ww_command_line command_line = {
    "warpwatch rename [options] [OLD NEW | --add-axis AXIS=VALUE]",
    "Joins the history of a benchmark, or of a device, a program or an axis, to its new name.\n"
    "Runs that arrive later with the old name follow. Without names it lists the renames.",
    options,
};

/* The caller frees `rename` either way. */
static int read_rename(const rename_args *args, const ww_strings *words, ww_rename *rename,
                       ww_err *err)
{
    int kind = WW_RENAME_BENCHMARK, chosen = 0;

    for (int i = 0; i < WW_RENAME_KIND_COUNT; i++) {
        kind = args->kinds[i] ? i : kind;
        chosen += args->kinds[i];
    }
    if (chosen > 1)
        return WW_FAIL(err, "give only one of --device, --program, --axis and --add-axis");
    if (!words->count && !chosen && !args->undo && !args->pattern)
        return 0;
    const char *equals = words->count == 1 ? strchr(words->at[0], '=') : NULL;
    if (kind == WW_RENAME_ADDED_AXIS ? !equals : words->count != 2)
        return WW_FAIL(err, "give %s; usage: %s",
                       kind == WW_RENAME_ADDED_AXIS ? "one AXIS=VALUE"
                                                    : "the old name and the new one",
                       command_line.usage);
    *rename = (ww_rename){ww_strdup(ww_rename_kind_names[kind]),
                          equals ? ww_strndup(words->at[0], (size_t)(equals - words->at[0]))
                                 : ww_strdup(words->at[0]),
                          ww_strdup(equals ? equals + 1 : words->at[1]), ww_strdup(args->pattern),
                          args->undo};
    return 0;
}

static json_t *rename_in_file(ww_db *db, const ww_rename *rename, ww_err *err)
{
    if (!rename)
        return json_pack("{so}", "renames", ww_db_list_renames(db, err));
    json_t *answer = ww_db_rename(db, rename, err);
    return ww_unless_failed(answer, answer && ww_analyse(db, err));
}

static int print_answer(const json_t *answer, const ww_rename *rename, const ww_form *form)
{
    json_int_t moved = ww_json_int(answer, "moved");
    const json_t *renames = json_object_get(answer, "renames");

    ww_print_answer(form, answer, ww_print_renames, json_array_size(renames) ? renames : NULL);
    if (rename)
        ww_say("moved %lld result%s%s", moved, ww_plural((size_t)moved),
               rename->undo ? " back" : "");
    else if (!json_array_size(renames))
        ww_say("nothing has been renamed");
    return WW_EXIT_OK;
}

static int run(const rename_args *args, const ww_rename *rename, ww_err *err)
{
    json_t *answer = NULL;
    ww_source source;

    if (!ww_source_open(&args->source, &source, err))
        answer = source.db ? rename_in_file(source.db, rename, err)
                           : ww_remote_rename(&source.remote, rename, err);
    int code = answer ? print_answer(answer, rename, &args->form) : -1;
    json_decref(answer);
    ww_source_close(&source);
    return code;
}

int ww_command_rename(int argc, char **argv, ww_err *err)
{
    rename_args args = {0};
    ww_strings words = {0};
    ww_rename rename = {0};
    int parsed = ww_options_parse(&command_line, argc, argv, &args, &words, err);
    int code = parsed ? ww_exit_after_options(parsed)
               : read_rename(&args, &words, &rename, err)
                   ? -1
                   : run(&args, rename.kind ? &rename : NULL, err);

    ww_rename_free(&rename);
    ww_strings_free(&words);
    return code;
}
