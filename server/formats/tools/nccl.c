/* The output of nccl-tests. A row gives two results, out of place and in place. A launcher may have
 * put a prefix such as "0:" or "[1,0]<stdout>:" before each line, and NCCL its log between them. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "server/formats/collect.h"
#include "server/formats/convert.h"

enum {
    TIME,
    ALGORITHM_BANDWIDTH,
    BUS_BANDWIDTH,
    ERRORS,
    FIGURES, /* for each placement */
    ROW_FIGURES = 2 * FIGURES,
};

typedef struct {
    ww_result_file *file;
    char *collective, *device;
    bool name_is_guessed; /* neither the log nor --name has named the collective */
    size_t ranks;
    bool in_table, has_root;
    bool counts_wrong; /* older versions give the largest error instead, which need not be 0 */
    size_t broken_rows;
    struct {
        size_t *at, count;
    } results;            /* the indexes of those that the table at hand has rows for */
    size_t older_results; /* how many the earlier tables made */
    bool found_wrong;     /* in the table at hand */
} reading;

static const char *after(const char *line, const char *marker)
{
    const char *found = strstr(line, marker);

    return found ? found + strlen(marker) : NULL;
}

static bool is_header(const char *line)
{
    return strchr(line, '#') && strstr(line, " size ") && strstr(line, " algbw ") &&
           strstr(line, " busbw ");
}

static void replace(char **text, const char *with)
{
    free(*text);
    *text = ww_trimmed(with, strlen(with));
}

/* "#  Rank  0 Group  0 Pid 112424 on host device  0 [0x00] A100-SXM4-40GB" */
static void read_rank(reading *job, const char *line)
{
    const char *model = after(line, " device ") ? after(after(line, " device "), "] ") : NULL;

    if (model && !job->ranks++)
        replace(&job->device, model);
}

/* Without a count of wrong values, only the last line says that the errors were too large. */
static void read_verdict(reading *job, const char *line)
{
    bool failed = strstr(line, "FAILED") && !job->found_wrong;

    for (size_t i = 0; failed && i < job->results.count; i++)
        ww_result_untimed(&job->file->runs.at[job->file->cursor.run].results.at[job->results.at[i]],
                          WW_STATUS_WRONG, "some values were out of bounds");
    job->in_table = false;
    job->ranks = 0;
}

/* The index of the type, which follows the size and the count; 0 if the line is no row. */
static size_t find_type(const ww_strings *words)
{
    static const char *const types[] = {"int",    "uint", "half", "float", "double",
                                        "bfloat", "char", "f8",   "fp8"};
    int64_t number;

    for (size_t i = 2; i < words->count; i++)
        for (size_t t = 0; t < WW_COUNT(types); t++)
            if (ww_starts_with(words->at[i], types[t]) && ww_parse_int(words->at[i - 2], &number) &&
                ww_parse_int(words->at[i - 1], &number))
                return i;
    return 0;
}

/* Moves `next` past the words that are axes. A collective that does not reduce has no operator. */
static json_t *read_axes(const reading *job, const ww_strings *words, size_t *next)
{
    json_t *axes = json_pack("{ssss}", "size", words->at[*next - 2], "type", words->at[*next]);

    if (++*next < words->count && isalpha((unsigned char)*words->at[*next]) &&
        strcmp(words->at[(*next)++], "none"))
        json_object_set_new(axes, "redop", json_string(words->at[*next - 1]));
    if (job->has_root && words->count - *next > ROW_FIGURES && strcmp(words->at[(*next)++], "-1"))
        json_object_set_new(axes, "root", json_string(words->at[*next - 1]));
    if (job->ranks)
        json_object_set_new(axes, "ranks", json_sprintf("%zu", job->ranks));
    return axes;
}

static bool read_figures(const ww_strings *words, size_t first, double figures[ROW_FIGURES])
{
    for (size_t i = 0; i < ROW_FIGURES; i++) {
        figures[i] = 0;
        if (first + i >= words->count)
            return false;
        const char *word = words->at[first + i];

        if (!word[ww_non_finite_length(word)])
            figures[i] = NAN;
        else if (!ww_parse_real(word, &figures[i]) && strcmp(word, "N/A"))
            return false;
    }
    return true;
}

/* The bandwidths follow from the time, so they are not judged. */
static int add_placement(reading *job, json_t *axes, const char *placement, const double *figures,
                         ww_err *err)
{
    const ww_collected values[] = {
        {WW_TIME_METRIC, figures[TIME], "us"},
        {"algbw", figures[ALGORITHM_BANDWIDTH], "GB/s", WW_BETTER_NONE},
        {"busbw", figures[BUS_BANDWIDTH], "GB/s", WW_BETTER_NONE},
    };

    json_object_set_new(axes, "placement", json_string(placement));
    ww_result *result = ww_collect_result(job->file, job->collective, json_copy(axes), NULL);
    /* all_reduce and reduce_scatter, for example, have the same columns and sizes. */
    if (job->name_is_guessed && job->file->cursor.result < job->older_results)
        return WW_FAIL(err, "an earlier table has this row too, and neither names its collective; "
                            "give each a file of its own, or --name if they are one collective");
    *WW_PUSH(&job->results) = job->file->cursor.result;
    if (job->counts_wrong && figures[ERRORS] > 0) {
        char *message = ww_format("%.0f values were wrong", figures[ERRORS]);

        ww_result_untimed(result, WW_STATUS_WRONG, message);
        ww_collect_fact(job->file, message);
        job->found_wrong = true;
        free(message);
    }
    for (size_t i = 0; i < WW_COUNT(values); i++)
        if (ww_collect_value(job->file, values[i], err))
            return -1;
    return 0;
}

static int read_row(reading *job, const char *line, ww_err *err)
{
    ww_strings words = ww_split_words(line, " \t:");
    size_t next = find_type(&words);
    json_t *axes = next ? read_axes(job, &words, &next) : NULL;
    double figures[ROW_FIGURES];
    bool failed = false;

    if (axes && read_figures(&words, next, figures)) {
        const ww_run *run = ww_collect_run(job->file, NULL, job->device, NULL);

        if (!job->results.count)
            job->older_results = run->results.count;
        failed = add_placement(job, axes, "out-of-place", figures, err) ||
                 add_placement(job, axes, "in-place", figures + FIGURES, err);
    } else if (axes) {
        job->broken_rows++;
    }
    json_decref(axes);
    ww_strings_free(&words);
    return failed ? -1 : 0;
}

static void begin_table(reading *job, const char *header)
{
    if (!job->collective) {
        job->collective = ww_name_benchmark(job->file, "nccl-tests");
        job->name_is_guessed = !job->file->hints.name;
    }
    job->in_table = true;
    job->has_root = strstr(header, " root ");
    job->counts_wrong = strstr(header, "#wrong");
    job->found_wrong = false;
    job->results.count = 0;
}

static int read_line(reading *job, const char *line, ww_err *err)
{
    const char *collective = after(line, "# Collective test starting:");

    if (collective)
        replace(&job->collective, collective);
    else if (strstr(line, "# Using devices"))
        job->ranks = 0;
    else if (strchr(line, '#') && strstr(line, " Rank "))
        read_rank(job, line);
    else if (is_header(line))
        begin_table(job, line);
    else if (strstr(line, "# Out of bounds values"))
        read_verdict(job, line);
    else if (strstr(line, "Test NCCL failure") || strstr(line, "Test CUDA failure"))
        ww_strings_add_once(&job->file->warnings,
                            "the test failed before its end; its complete rows are kept");
    else if (job->in_table)
        return read_row(job, line, err);
    return 0;
}

static int read_text(const char *text, ww_result_file *file, ww_err *err)
{
    reading job = {file};
    int rc = 0;

    if (!strstr(text, " algbw ") || !strstr(text, " busbw "))
        return WW_OTHER_FORMAT;
    for (size_t number = 1; *text && !rc; number++) {
        char *line = ww_take_line(&text);

        if (read_line(&job, line, err))
            rc = WW_FAIL_IN(err, "line %zu", number);
        free(line);
    }
    if (job.broken_rows)
        *WW_PUSH(&file->warnings) =
            ww_format("%zu of its rows are incomplete, and are left out", job.broken_rows);
    for (size_t i = 0; i < file->runs.count; i++)
        file->runs.at[i].device.kind = ww_strdup("gpu");
    rc = job.collective ? rc : WW_OTHER_FORMAT;
    free(job.collective);
    free(job.device);
    free(job.results.at);
    return rc;
}

const ww_importer ww_importer_nccl = {"nccl-tests", "nccl-tests output", .read_text = read_text};
