/* The warpwatch program: finds the command, runs it, and turns its outcome into an exit code. */
#include <errno.h>
#include <signal.h>
#include <string.h>

#include "core/base/alloc.h"
#include "server/cli/commands/command.h"
#include "server/query/worker.h"

static const struct {
    const char *name;
    ww_command *run;
    const char *summary;
} commands[] = {
    {"run", ww_command_run, "measure your benchmarks, store the results and give a verdict"},
    {"import", ww_command_import, "store result files in the database"},
    {"push", ww_command_push, "send result files to a server"},
    {"export", ww_command_export, "write stored runs as run documents or CSV"},
    {"check", ww_command_check, "judge one commit, and fail if it is a regression"},
    {"changes", ww_command_changes, "list what has changed on the main branch"},
    {"flaky", ww_command_flaky, "list the series that often jump or fail, and come back"},
    {"compare", ww_command_compare, "compare two commits or two result files"},
    {"summary", ww_command_summary, "say what changed between two revisions, for release notes"},
    {"pulls", ww_command_pulls, "list the pull requests with their verdicts"},
    {"ab", ww_command_ab, "run two builds alternately and compare them, with no database"},
    {"bisect", ww_command_bisect, "find the commit that made a change"},
    {"instructions", ww_command_instructions, "show how the machine code of a change differs"},
    {"tune", ww_command_tune, "search the compile-time parameters of your program for the fastest"},
    {"query", ww_command_query, "answer read-only SQL"},
    {"serve", ww_command_serve, "serve the dashboard and its API"},
    {"triage", ww_command_triage, "acknowledge, ignore or reopen changes"},
    {"runs", ww_command_runs, "list runs, or exclude, restore and delete them"},
    {"rename", ww_command_rename,
     "join the history of a benchmark, a device or an axis to its new name"},
    {"backup", ww_command_backup, "copy the database, also while it is in use"},
    {"prune", ww_command_prune, "drop the raw samples of old runs"},
    {"settings", ww_command_settings, "show or set the main branch, the floors and the forge"},
};

static void print_usage(FILE *out)
{
    fputs("usage: warpwatch COMMAND [options]\n\n"
          "Keeps benchmark results, and tells which commit made what slower on which GPU.\n"
          "They come from warpwatch-bench, your own benchmarks, nvbench or Google Benchmark.\n\n",
          out);
    for (size_t i = 0; i < WW_COUNT(commands); i++)
        fprintf(out, "  %-14s%s\n", commands[i].name, commands[i].summary);
    fputs("\n'warpwatch COMMAND --help' describes a command; 'warpwatch --version' prints the "
          "version.\nThe manual and the examples, with CI jobs, are installed in "
          "share/doc/warpwatch.\n",
          out);
}

static int dispatch(int argc, char **argv, ww_err *err)
{
    if (argc < 2) {
        print_usage(stderr);
        return WW_EXIT_ERROR;
    }
    bool help = !strcmp(argv[1], "help") || !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h");
    if (help && argc == 2) {
        print_usage(stdout);
        return WW_EXIT_OK;
    }
    if (!strcmp(argv[1], "--version")) {
        puts("warpwatch " WW_VERSION);
        return WW_EXIT_OK;
    }
    if (!strcmp(argv[1], WW_QUERY_WORKER))
        return ww_query_worker(argc - 1, argv + 1);
    int index = ww_find_name("command", argv[help ? 2 : 1], commands, WW_COUNT(commands),
                             sizeof *commands, err);
    if (index < 0)
        return -1;
    if (help)
        return commands[index].run(2, (char *[]){argv[2], "--help", NULL}, err);
    return commands[index].run(argc - 1, argv + 1, err);
}

int main(int argc, char **argv)
{
    ww_err err = {0};

    signal(SIGXFSZ, SIG_IGN); /* a write past `ulimit -f` then fails as on a full disk */
    int code = dispatch(argc, argv, &err);

    /* A report that did not reach its file must not pass for a good one. */
    if (code >= 0 && (fflush(stdout) || ferror(stdout)))
        code = WW_FAIL(&err, "cannot write to standard output: %s", strerror(errno));
    if (code >= 0)
        return code;
    ww_say("%s", err.message);
    return WW_EXIT_ERROR;
}
