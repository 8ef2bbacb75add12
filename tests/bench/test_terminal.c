/* The harness with a terminal for its standard error. */
#include "tests/bench/harness_runs.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define CLEARED "\r\033[K"

/* What the terminal was sent, for the caller to free. It must fit the terminal's buffer. */
static char *run_on_a_terminal(int status, const char *options)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    ww_buf sent = {0};
    char piece[256];

    if (terminal < 0 || grantpt(terminal) || unlockpt(terminal))
        skip();
    char *command = ww_format("TERM=xterm \"$WW_BIN/" FIXTURES "\" --quick --rounds 1 "
                              "--target-samples 1 --min-samples 1 %s 2>%s",
                              options, ptsname(terminal));
    RUN(status, "sh", "-c", command);
    for (ssize_t size; (size = read(terminal, piece, sizeof piece)) > 0;)
        ww_buf_add(&sent, piece, (size_t)size);
    close(terminal);
    free(command);
    return ww_buf_take(&sent);
}

TEST(what_a_benchmark_prints_replaces_the_progress_line)
{
    char *sent = run_on_a_terminal(0, "-b echo -a 'Count=[1,2]'");

    assert_contains(sent,
                    "T=F32" CLEARED "noise from the benchmark\r\n" CLEARED "round 1/1, state 2/2");
    free(sent);
}

TEST(part_of_a_line_is_not_overwritten_and_printing_does_not_hide_a_hang)
{
    char *sent = run_on_a_terminal(1, "-b chatty --kill-after 1");

    assert_contains(sent, "chatter\r\n" CLEARED "round 1/1, state 2/2");
    assert_contains(sent, ".\r\ntimeout: chatty N=2 under default");
    free(sent);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(what_a_benchmark_prints_replaces_the_progress_line),
        SANDBOXED(part_of_a_line_is_not_overwritten_and_printing_does_not_hide_a_hang),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
