#include "server/drive/program/identify.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "server/drive/program/signals.h"

enum {
    MOST_SEARCHED_BYTES = 64 << 20
};

/* Text that shows that a file can answer --help. */
static const char *const signs[] = {
    /* It has the option. */
    "--help",
    /* It passes its arguments on, in the shell or in Python. */
    "$@", "${@", "$*", "argv[1:]",
    /* It uses the library of a known kind. */
    "nvbench", "cuda.bench", "libbenchmark", "benchmark_list_tests", "google_benchmark",
    "libwarpwatch", "import warpwatch", "from warpwatch"};

/* One that is too large to search may. */
static bool file_may_answer(const char *path)
{
    ww_buf bytes = {0};
    bool may = ww_file_read(path, MOST_SEARCHED_BYTES, &bytes, &(ww_err){0});

    for (size_t i = 0; i < WW_COUNT(signs) && !may; i++)
        may = memmem(ww_buf_text(&bytes), bytes.size, signs[i], strlen(signs[i]));
    ww_buf_free(&bytes);
    return may;
}

/* A user's script that ignores its arguments would take --help for a reason to run its benchmark. A
 * command that names no file starts an installed program, and those know the option. With {out} it
 * needs no kind. */
static bool may_answer(const ww_program *program)
{
    char *line =
        ww_fill_placeholders(program->command, &(ww_placeholders){.program = program->built});
    ww_strings files = ww_files_of_command(line, program->directory);
    bool may = !files.count && !ww_has_placeholder(line, WW_RESULTS_PLACEHOLDER);

    for (size_t i = 0; i < files.count && !may; i++)
        may = file_may_answer(files.at[i]);
    ww_strings_free(&files);
    free(line);
    return may;
}

void ww_program_identify(ww_program_setting *setting, ww_program *program)
{
    if (program->kind)
        return;
    program->kind = &ww_kind_other;
    if (!may_answer(program))
        return;
    ww_signals_hold();
    char *help =
        ww_execute_query(&(ww_execution){setting, program, NULL, &(ww_strings){0}}, "--help");
    for (const ww_program_kind *const *kind = ww_known_kinds; *kind; kind++)
        if (strstr(help, (*kind)->help_text))
            program->kind = *kind;
    free(help);
    ww_signals_release();
}
