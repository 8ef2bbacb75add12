/* warpwatch backup */
#include "server/store/backup.h"

#include "server/cli/commands/command.h"

typedef struct {
    const char *db;
    bool force;
} backup_args;

static const ww_option options[] = {
    WW_DB_OPTION(backup_args),
    {"force", WW_OPT_FLAG, offsetof(backup_args, force), .help = "replace COPY if it exists"},
    {0},
};

static const ww_command_line command_line = {
    "warpwatch backup [--db FILE] [--force] COPY",
    "Copies the database to one file, while harnesses and servers go on using it. The copy holds\n"
    "every run that was stored when this began, and works as a database as it is.",
    options,
};

static int back_up(const backup_args *args, const ww_strings *paths, ww_err *err)
{
    if (paths->count != 1 || !*paths->at[0])
        return WW_FAIL(err, "name one file to copy to; usage: %s", command_line.usage);
    ww_db *db = ww_open_local(args->db, WW_DB_AS_IT_IS, err);
    int rc = db ? ww_db_back_up(db, paths->at[0], args->force, err) : -1;

    ww_db_close(db);
    if (rc)
        return -1;
    ww_say("copied '%s' to '%s'", args->db, paths->at[0]);
    return WW_EXIT_OK;
}

int ww_command_backup(int argc, char **argv, ww_err *err)
{
    backup_args args = {0};
    ww_strings paths = {0};
    int parsed = ww_options_parse(&command_line, argc, argv, &args, &paths, err);
    int code = parsed ? ww_exit_after_options(parsed) : back_up(&args, &paths, err);

    ww_strings_free(&paths);
    return code;
}
