#include "bench/sweep/progress.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/base/utf8.h"
#include "kernels/runtime/host/host_device.h"

#define CLEAR_LINE "\r\033[K"

/* 0 when standard error is not a terminal that can rewrite a line. */
static int terminal_width(void)
{
    struct winsize size = {0};

    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) || ww_same_text(ww_getenv("TERM"), "dumb"))
        return 0;
    return size.ws_col ? size.ws_col : 80;
}

/* The first round also compiles and checks, so the time left is estimated from the later ones. */
static void add_time_left(ww_progress *progress, size_t done, ww_buf *line)
{
    double now = ww_host_clock_s();
    size_t all = progress->states * (size_t)progress->rounds;

    if (done == 0)
        progress->started_s = now;
    if (done == progress->states)
        progress->second_round_s = now;
    bool later = done > progress->states;
    size_t timed = later ? done - progress->states : done;
    if (!timed)
        return;
    double each_s =
        (now - (later ? progress->second_round_s : progress->started_s)) / (double)timed;
    long left_s = lround(ceil(each_s * (double)(all - done)));
    ww_buf_printf(line, ", %ld:%02ld left", left_s / 60, left_s % 60);
}

void ww_progress_show(ww_progress *progress, int round, size_t state, const ww_job *job)
{
    int width = terminal_width();
    ww_buf line = {0};

    ww_buf_printf(&line, "round %d/%d", round + 1, progress->rounds);
    if (width || round == 0)
        ww_buf_printf(&line, ", state %zu/%zu", state + 1, progress->states);
    if (width)
        add_time_left(progress, (size_t)round * progress->states + state, &line);
    if (width || round == 0) {
        ww_buf_puts(&line, ": ");
        ww_job_show(job, &line);
    }
    ww_progress_status(progress, round == 0 || state == 0, "%s", line.data);
    ww_buf_free(&line);
}

static void end_part_of_a_line(ww_progress *progress)
{
    if (progress->is_after_part_of_a_line)
        fputc('\n', stderr);
    progress->is_after_part_of_a_line = false;
}

static void clear_line(ww_progress *progress)
{
    if (progress->line_is_open)
        fputs(CLEAR_LINE, stderr);
    progress->line_is_open = false;
}

void ww_progress_status(ww_progress *progress, bool also_in_a_log, const char *format, ...)
{
    int width = terminal_width();
    ww_buf line = {0};
    va_list args;

    if (progress->quiet)
        return;
    va_start(args, format);
    ww_buf_vprintf(&line, format, args);
    va_end(args);
    char *text = ww_utf8_printable(line.data);
    end_part_of_a_line(progress);
    if (width)
        fprintf(stderr, CLEAR_LINE "%.*s", width - 1, text);
    else if (also_in_a_log)
        fprintf(stderr, "%s\n", text);
    progress->line_is_open = width;
    free(text);
    ww_buf_free(&line);
}

void ww_progress_say(ww_progress *progress, const char *format, ...)
{
    ww_buf text = {0};
    char *rest = NULL;
    va_list args;

    ww_progress_end(progress);
    va_start(args, format);
    ww_buf_vprintf(&text, format, args);
    va_end(args);
    /* A compiler's log or a traceback has several lines, whose indentation matters. */
    for (char *line = text.size ? strtok_r(text.data, "\n", &rest) : NULL; line;
         line = strtok_r(NULL, "\n", &rest)) {
        char *printable = ww_utf8_printable(line);

        fprintf(stderr, "%s%s\n", line == text.data ? "" : "    ", printable);
        free(printable);
    }
    ww_buf_free(&text);
}

bool ww_progress_rewrites(const ww_progress *progress)
{
    return !progress->quiet && terminal_width();
}

void ww_progress_pass_on(ww_progress *progress, const char *text, size_t size)
{
    clear_line(progress);
    fwrite(text, 1, size, stderr);
    progress->is_after_part_of_a_line = text[size - 1] != '\n';
}

void ww_progress_end(ww_progress *progress)
{
    clear_line(progress);
    end_part_of_a_line(progress);
}
