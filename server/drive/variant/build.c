#include "server/drive/variant/build.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/deadline.h"
#include "core/base/file.h"
#include "server/drive/program/child.h"
#include "server/drive/variant/macros.h"

#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

enum {
    MAX_PROGRAM_BYTES = 1 << 30
};

int ww_check_build_commands(const char *build, const ww_program *program, ww_err *err)
{
    if (!ww_has_placeholder(build, WW_HEADER_PLACEHOLDER) &&
        !ww_program_has_placeholder(program, WW_HEADER_PLACEHOLDER))
        return WW_FAIL(
            err, "--build does not use {header}, which has the macros; add '-include {header}'");
    if (!ww_has_placeholder(build, WW_PROGRAM_PLACEHOLDER))
        return WW_FAIL(err,
                       "--build must write to {program}, since variants are built side by side");
    if (!ww_program_has_placeholder(program, WW_PROGRAM_PLACEHOLDER))
        return WW_FAIL(err, "--run does not use {program}, which is what --build makes");
    return 0;
}

void ww_list_sources(const char *command, ww_strings *paths)
{
    static const char *const endings[] = {".cu", ".c", ".cc", ".cpp", ".cxx", ".hip", ".py"};
    ww_strings files = ww_files_of_command(command ? command : "", NULL);

    for (size_t i = 0; i < files.count; i++)
        for (size_t e = 0; e < WW_COUNT(endings); e++)
            if (ww_ends_with(files.at[i], endings[e]))
                ww_strings_add(paths, files.at[i]);
    ww_strings_free(&files);
}

char *ww_name_built_program(const char *command)
{
    ww_strings sources = {0};

    ww_list_sources(command, &sources);
    const char *file = sources.count ? ww_program_file_name(sources.at[0]) : "";
    size_t length = *file ? (size_t)(strrchr(file, '.') - file) : 0;
    char *name = length && *file != '.' && strspn(file, PLAIN_CHARACTERS) > length
                     ? ww_strndup(file, length)
                     : ww_strdup("program");

    ww_strings_free(&sources);
    return name;
}

int ww_build_open(const char *root, const char *file_name, const json_t *macros, ww_build *build,
                  ww_err *err)
{
    char *folder = ww_format("%s/XXXXXX", root);
    ww_buf text = {0};

    if (!mkdtemp(folder)) {
        free(folder);
        return WW_FAIL(err, "cannot create a folder in '%s': %s", root, strerror(errno));
    }
    *build = (ww_build){folder, ww_format("%s/variant.h", folder),
                        ww_format("%s/built/%s", folder, file_name)};
    ww_macros_define(macros, &text);
    bool failed = ww_file_write(build->header, text.data, text.size, err) ||
                  ww_make_parents(build->program, err);
    ww_buf_free(&text);
    return failed ? -1 : 0;
}

static ww_child child_of(const ww_build *build)
{
    return (ww_child){.out_path = ww_format("%s/stdout", build->folder),
                      .err_path = ww_format("%s/stderr", build->folder)};
}

static void free_child(ww_child *child)
{
    free((char *)child->out_path);
    free((char *)child->err_path);
}

/* The temporary files of a compiler that is killed go with the folder. */
int ww_build_start_check(ww_build *build, const char *command, ww_err *err)
{
    char *line =
        ww_fill_placeholders(command, &(ww_placeholders){NULL, build->header, build->program});
    char *temporary = ww_format("TMPDIR=%s", build->folder);
    ww_child child = child_of(build);

    child.argv = (const char *const[]){"nice", "-n", "19", "/bin/sh", "-c", line, NULL};
    child.variables = &(ww_strings){&temporary, 1};
    build->owes_program = false;
    build->began_s = ww_monotonic_seconds();
    int rc = ww_child_start(&child, &build->pid, err);
    free_child(&child);
    free(temporary);
    free(line);
    return rc;
}

int ww_build_start(ww_build *build, const char *command, ww_err *err)
{
    int rc = command ? ww_build_start_check(build, command, err) : 0;

    build->owes_program = ww_has_placeholder(command, WW_PROGRAM_PLACEHOLDER);
    return rc;
}

/* Also after a command that ended well: what it left running would disturb a measurement. */
static void end_command(ww_build *build)
{
    if (!build->pid)
        return;
    kill(-build->pid, SIGKILL);
    waitpid(build->pid, NULL, 0);
    build->pid = 0;
}

static ww_strings list_built_files(const ww_build *build)
{
    char *folder = ww_format("%s/built", build->folder);
    ww_strings names = {0}, paths = {0};

    ww_list_folder(folder, &names, &(ww_err){0});
    for (size_t i = 0; i < names.count; i++)
        *WW_PUSH(&paths) = ww_format("%s/%s", folder, names.at[i]);
    ww_strings_free(&names);
    free(folder);
    return paths;
}

static char *explain(const ww_build *build, int status)
{
    ww_strings built = list_built_files(build);
    bool is_missing = build->owes_program && !built.count;

    ww_strings_free(&built);
    if (WIFSIGNALED(status))
        return ww_format("a signal ended it: %s", strsignal(WTERMSIG(status)));
    if (!WEXITSTATUS(status))
        return is_missing ? ww_strdup("it wrote nothing to " WW_PROGRAM_PLACEHOLDER) : NULL;
    ww_child child = child_of(build);
    char *line = ww_child_complaint(&child);
    char *failure =
        ww_format("it exited with %d%s%s", WEXITSTATUS(status), *line ? ": " : "", line);

    free(line);
    free_child(&child);
    return failure;
}

bool ww_build_poll(ww_build *build, double limit_s)
{
    int status = 0;

    if (!build->pid)
        return true;
    bool has_ended = waitpid(build->pid, &status, WNOHANG) == build->pid;

    build->seconds = ww_monotonic_seconds() - build->began_s;
    if (!has_ended && build->seconds < limit_s)
        return false;
    end_command(build);
    free(build->failure);
    build->failure =
        has_ended
            ? explain(build, status)
            : ww_format("it was still running after %.0f s; --build-timeout allows more", limit_s);
    return true;
}

void ww_build_show_output(const ww_build *build, const char *title, ww_remarks *remarks)
{
    ww_child child = child_of(build);

    child.title = title;
    child.remarks = remarks;
    ww_child_show_output(&child);
    free_child(&child);
}

ww_program ww_build_program(const ww_build *build, const ww_program *program)
{
    ww_program built = *program;

    built.header = build->header;
    built.built = build->program;
    return built;
}

bool ww_build_fingerprint(const ww_build *build, char hex[WW_HASH_TEXT_SIZE])
{
    ww_strings paths = list_built_files(build);
    bool is_known = paths.count;
    ww_hash hash = {0};

    for (size_t i = 0; i < paths.count && is_known; i++) {
        ww_buf bytes = {0};

        is_known = ww_command_is_file(paths.at[i]) &&
                   !ww_file_read(paths.at[i], MAX_PROGRAM_BYTES, &bytes, &(ww_err){0});
        ww_hash_add_text(&hash, ww_program_file_name(paths.at[i]));
        ww_hash_add(&hash, ww_buf_text(&bytes), bytes.size);
        ww_buf_free(&bytes);
    }
    ww_hash_text(&hash, hex);
    ww_strings_free(&paths);
    return is_known;
}

void ww_build_close(ww_build *build)
{
    end_command(build);
    if (build->folder)
        ww_remove_tree(build->folder);
    free(build->folder);
    free(build->header);
    free(build->program);
    free(build->failure);
    *build = (ww_build){0};
}
